"""Projects (boards), by the names of dacli's GraphQL operations."""

import itertools

from hub import CONTROLS, GraphError, connection, control, operation, repos

ids = itertools.count(1)
boards = CONTROLS["boards"] = []


def by_id(records, wanted):
    for record in records:
        if record["id"] == wanted:
            return record
    raise GraphError("NOT_FOUND", f"Could not resolve to a node with the global id of '{wanted}'")


def made(record):
    return {"result": {"made": record}}


def with_ids(options):
    for option in options:
        if not {"name", "color", "description"} <= option.keys():
            raise GraphError("INVALID", "an option needs a name, a color and a description")
    return [{"id": f"option{next(ids)}", **option} for option in options]


@control
def add_field(board, name, kind, options=None):
    if any(field["name"] == name for field in board["fields"]):
        raise GraphError("UNPROCESSABLE", "Name has already been taken")
    field = {"id": f"PVTF_{next(ids)}", "name": name, "dataType": kind}
    if kind == "SINGLE_SELECT":
        field["options"] = with_ids(options)
    board["fields"].append(field)
    return field


@control
def add_board(owner, title):
    number = next(ids)
    board = {"id": f"PVT_{number}", "number": number, "title": title, "owner": owner,
             "url": f"https://github.com/orgs/{owner}/projects/{number}", "public": False,
             "closed": False, "fields": [], "items": []}
    add_field(board, "Status", "SINGLE_SELECT", [{"name": name, "color": "GREEN", "description": ""}
                                                 for name in ("Todo", "In Progress", "Done")])
    boards.append(board)
    return board


def issues():
    return {issue["node_id"]: issue for repo in repos.values() for issue in repo.issues.values()}


@control
def cards(board):
    """A line for each item, as a person would see it."""
    names = {option["id"]: option["name"]
             for field in board["fields"] for option in field.get("options", ())}
    return "\n".join(" | ".join([issues()[item["content"]]["title"]] + [
        value.get("text") or names.get(value["optionId"], "lost")
        for value in item["values"].values()]) for item in board["items"])


@operation("^query Boards")
def list_boards(_, variables):
    owned = [board for board in boards if "O_" + board["owner"] == variables["owner"]]
    return {"node": {"projectsV2": connection(variables, owned)}}


@operation("^query Fields")
def list_fields(_, variables):
    return {"node": {"fields": connection(variables, by_id(boards, variables["board"])["fields"])}}


@operation("^query Items")
def list_items(_, variables):
    repo = next(repo for repo in repos.values() if f"R_{repo.id}" == variables["repo"])
    found = connection(variables, list(repo.issues.values()))
    places = {issue["node_id"]: [] for issue in found["nodes"]}
    for board in boards:
        for item in board["items"]:
            if item["content"] in places:
                places[item["content"]].append({"id": item["id"], "isArchived": item["archived"],
                                                "project": {"id": board["id"]}, **item["values"]})
    found["nodes"] = [{"id": issue["node_id"], "number": issue["number"],
                       "projectItems": {"totalCount": len(items), "nodes": items[:20]}}
                      for issue, items in zip(found["nodes"], places.values())]
    return {"node": {"issues": found}}


@operation("^mutation CreateBoard")
def create_board(_, variables):
    given = variables["input"]
    return made(add_board(given["ownerId"].removeprefix("O_"), given["title"]))


@operation("^mutation CreateField")
def create_field(_, variables):
    given = variables["input"]
    return made(add_field(by_id(boards, given["projectId"]), given["name"], given["dataType"],
                          given.get("singleSelectOptions")))


@operation("^mutation ExtendField")
def replace_options(_, variables):
    given = variables["input"]
    field = by_id([field for board in boards for field in board["fields"]], given["fieldId"])
    field["options"] = with_ids(given["singleSelectOptions"])
    return made(field)


@operation("^mutation AddItem")
def add_item(_, variables):
    given = variables["input"]
    items = by_id(boards, given["projectId"])["items"]
    if not any(item["content"] == given["contentId"] for item in items):
        items.append({"id": f"PVTI_{next(ids)}", "content": given["contentId"], "values": {},
                      "archived": False})
    return made({"id": next(item["id"] for item in items if item["content"] == given["contentId"])})


@operation("^mutation SetValue")
def set_value(_, variables):
    given = variables["input"]
    board = by_id(boards, given["projectId"])
    item, field = by_id(board["items"], given["itemId"]), by_id(board["fields"], given["fieldId"])
    item["values"][field["name"]] = given["value"] if field["dataType"] == "TEXT" else {
        "optionId": by_id(field["options"], given["value"]["singleSelectOptionId"])["id"]}
    return made({"id": item["id"]})
