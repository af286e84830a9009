#include "commands/task_result.h"
#include "team/routing.h"

static bool run_team(struct ctx *c, UNUSED void *args, struct err *e)
{
	role_list roles;
	lease_list live;

	if (!role_load_all(c->ws, false, &roles, e) || !leases_live(c->ws, &live, e))
		return false;
	result_array(c);
	vec_each (role, &roles) {
		struct datum *row = push_object(c->result);
		int running = role_occupancy(role, &live);

		put_text(row, "role", role->name);
		put_int(row, "live", running);
		if (role->wip) {
			put_int(row, "wip", role->wip);
			put_int(row, "headroom", running < role->wip ? role->wip - running : 0);
		}
	}
	return true;
}

COMMAND(team) = {
	.path = "team",
	.area = AREA_ROLES,
	.summary = "Show each role's live runs, and its room for more",
	.example = "dacli team",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_team,
	.view = "{#.}{role}\t{live} live\t{#wip}{headroom} of {wip} free{/}{^wip}no limit{/}\n{/}"
		"{^.}no roles; define one with `dacli role add`\n{/}",
};

struct route_args {
	const char *path, *from;
};

static bool run_route(struct ctx *c, void *parsed, struct err *e)
{
	const struct route_args *args = parsed;
	struct path_route route;

	if (!route_find(c->ws, args->path, args->from, &route, e))
		return false;
	put_text(result_object(c), "path", route.path);
	put_list(c->result, "owners", route.owners.items);
	put_text(c->result, "from", args->from);
	put_list(c->result, "chain", route.chain.items);
	put_text(c->result, TEXT_ONLY "chain", str_join(c->arena, route.chain.items, " -> "));
	return true;
}

COMMAND(route) = {
	.path = "team route",
	.summary = "Find the roles that own a path, and the way to reach one",
	.example = "dacli team route src/pager.c --from builder",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct route_args,
		OPT_LINE(struct route_args, path, "path", NULL, "From the repository's root",
			 .positional = true, .required = true),
		OPT_LINE(struct route_args, from, "from", "role",
			 "Also show how this role escalates to an owner")),
	.run = run_route,
	.view = "owners of {path}: {owners}{^owners}none{/}\n"
		"{#from}escalation: {_chain}{^chain}none leads from {from} to an owner or a "
		"human{/}\n{/}",
};

struct assign_args {
	struct task *task;
	const char *kind;
};

static bool run_assign(struct ctx *c, void *parsed, struct err *e)
{
	const struct assign_args *args = parsed;
	struct assignment assignment;

	if (!route_assign(c->ws, args->task, args->kind, &assignment, e))
		return false;

	const struct role *best = assignment.fitting.items;
	describe_task(args->task, put_object(result_object(c), "task"));
	put_text(c->result, "role", best->name);
	put_text(c->result, "kind", assignment.kind);
	put_text(c->result, "kind_source", assignment.kind_source);
	put_real(c->result, "points", assignment.points);
	put_text(c->result, "runtime", best->runtime);
	put_text(c->result, "model", best->model);

	struct datum *others = put_array(c->result, "alternatives");
	for (size_t i = 1; i < assignment.fitting.len; i++)
		put_text(others, NULL, assignment.fitting.items[i].name);
	return true;
}

COMMAND(assign) = {
	.path = "team assign",
	.summary = "Name the cheapest role that fits a task; changes nothing",
	.example = "dacli team assign 7",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct assign_args, TASK_ARG(struct assign_args),
		OPT_CHOICE(struct assign_args, kind, "kind", role_kind_names,
			   "The kind of role, if not the one that the task suggests")),
	.run = run_assign,
	.view = "{#task}" TASK_NAME "{/}: {role} ({kind} by {kind_source}, {points:.1} points)\n"
		"{#alternatives}  also fits: {.}\n{/}",
};
