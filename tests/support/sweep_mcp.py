"""The sweep's calls as MCP requests, and their results as exit codes."""

CODES = {"usage error": 2, "not found": 4, "failed": 1}
CRASHED = 128
# Valid values for what a tool needs before it looks at any other argument.
NEEDED = {"title": "Title", "kind": "finding", "words": "answer", "question": "Why?",
          "answer": "Because", "name": "tool", "queue": "release", "task": "2", "detach": False,
          "all": True}


def request(name, arguments):
    return {"method": "tools/call", "params": {"name": name, "arguments": arguments}}


def outcome(result):
    """The exit code and the output that the command line would have given."""
    text = "\n".join(block["text"] for block in result["content"])
    if not result["isError"]:
        return (3 if text.startswith('{"refused":') else 0), text
    return (CRASHED if "ended by a signal" in text or "was killed" in text
            else CODES[text.partition(":")[0]]), text


def hostile_requests(tool, own, values):
    """One request for each value in each argument that takes any text."""
    schema = tool["inputSchema"]
    known = {**NEEDED, "run": own["run"], "question_id": own["question"]}
    needed = [*schema.get("required", []), *{"detach", "all"} & schema["properties"].keys()]
    for name, kind in schema["properties"].items():
        for value in values if "enum" not in kind else []:
            shapes = {"string": [value], "array": [[value]],
                      "object": [{"x": value}, {value: "x"}]}
            for shape in shapes.get(kind["type"], []):
                others = {other: known[other] for other in needed if other != name}
                yield request(tool["name"], {**others, name: shape})
