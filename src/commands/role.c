#include <math.h>

#include "commands/command.h"
#include "run/identity.h"
#include "team/role_edit.h"

#define ROLE_ARG                                                                                   \
	OPT_LINE(struct role, name, "name", NULL, "The role", .positional = true, .required = true)

static void put_if_set(struct datum *row, const char *key, int number)
{
	if (number)
		put_int(row, key, number);
}

static void describe(const struct role *role, struct datum *row)
{
	put_text(row, "name", role->name);
	put_text(row, "version", role->version);
	put_text(row, "summary", role->summary);
	put_text(row, "kind", role->kind);
	put_text(row, "grant", role->grant);
	put_text(row, "runtime", role->runtime);
	put_text(row, "model", role->model);
	put_if_set(row, "cost_tier", role->cost_tier);
	put_if_set(row, "wip", role->wip);
	put_if_set(row, "context_limit", role->context_limit);
	if (role->max_points > 0)
		put_real(row, "max_points", role->max_points);
	put_list(row, "skills", role->skills.items);
	put_list(row, "scope", role->scope.items);
	put_list(row, "out_of_scope", role->out_of_scope.items);
	put_list(row, "shortcuts", role->shortcuts.items);
	put_list(row, "escalate_to", role->escalate_to.items);
	put_list(row, "capability_tags", role->capability_tags.items);
	if (role->runtimes.len > 1)
		put_list(row, "runtimes", role->runtimes.items);
	put_list(row, "fallback", role->fallback.items);
	put_list(row, "fallback_to", role->fallback_to.items);
	put_if_set(row, "max_turns", role->max_turns);
	put_if_set(row, "budget", role->budget);
	put_text(row, "executor", role->executor);
	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		put_text(row, resource_keys[r], role->resources.of[r]);
}

struct add_args {
	struct role role;
	const char *points;
};

static bool parse_points(const char *text, double *points, struct err *e)
{
	char *end;

	*points = strtod(text, &end);
	return (!*end && isfinite(*points) && *points > 0) ||
	       err_set(e, ERR_USAGE, "--max-points must be a number above 0, not '%s'", text);
}

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	struct add_args *args = parsed;

	args->role.version = "v1";
	if ((args->points && !parse_points(args->points, &args->role.max_points, e)) ||
	    !role_add(c->ws, c->actor, &args->role, e))
		return false;
	describe(&args->role, result_object(c));
	return true;
}

COMMAND(add) = {
	.path = "role add",
	.area = AREA_ROLES,
	.summary = "Define a role: what an agent in it gets, and what it may take on",
	.example = "dacli role add builder --kind implementer --grant rw --scope 'src/**' --wip 2",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Adds a role"),
	OPTIONS(struct add_args,
		OPT_LINE(struct add_args, role.name, "name", NULL, "What --role will call it",
			 .positional = true, .required = true),
		OPT_LINE(struct add_args, role.summary, "summary", "s", "What it is for"),
		OPT_TEXT(struct add_args, role.prompt, "prompt", "text",
			 "What its agents are told"),
		OPT_CHOICE(struct add_args, role.kind, "kind", role_kind_names,
			   "The sort of work that it does"),
		OPT_CHOICE(struct add_args, role.grant, "grant", grant_names,
			   "Its agents' grant, and the most that they may have"),
		OPT_LINE(struct add_args, role.runtime, "runtime", "rt",
			 "The runtime that launches it, or several in order of preference"),
		OPT_LIST(struct add_args, role.fallback, "fallback", "rt",
			 "A runtime to use when its own is paused or missing"),
		OPT_LIST(struct add_args, role.fallback_to, "fallback-to", "role",
			 "A role to use when all its runtimes are"),
		OPT_NUMBER(struct add_args, role.max_turns, "max-turns", "N",
			   "The agent turns that it gets for a task"),
		OPT_NUMBER(struct add_args, role.budget, "budget", "N",
			   "The --budget of each of its runs"),
		OPT_LINE(struct add_args, role.executor, "executor", "ex", "Where its agents run"),
		OPT_LINE(struct add_args, role.resources.of[RESOURCE_PARTITION], "partition", "p",
			 "The cluster's partition for them"),
		OPT_LINE(struct add_args, role.resources.of[RESOURCE_CPUS], "cpus", "N",
			 "The CPUs to ask a cluster for"),
		OPT_LINE(struct add_args, role.resources.of[RESOURCE_MEMORY], "memory", "size",
			 "The memory to ask a cluster for, such as 4G"),
		OPT_LINE(struct add_args, role.resources.of[RESOURCE_TIME], "time-limit",
			 "duration", "The time to ask a cluster for"),
		OPT_LINE(struct add_args, role.model, "model", "m", "The model to ask for"),
		OPT_LINE(struct add_args, role.model, "model-id", "m", "The same as --model"),
		OPT_NUMBER(struct add_args, role.cost_tier, "cost-tier", "N",
			   "From 1 to 98; `team assign` prefers the lowest"),
		OPT_LINE(struct add_args, points, "max-points", "N",
			 "The largest estimate that it takes"),
		OPT_LINE(struct add_args, points, "max-task-points", "N",
			 "The same as --max-points"),
		OPT_NUMBER(struct add_args, role.context_limit, "context-limit", "N",
			   "Its model's context in tokens, for the record"),
		OPT_NUMBER(struct add_args, role.wip, "wip", "N",
			   "The most runs at once; 0 for any number", .allows_zero = true),
		OPT_LIST(struct add_args, role.skills, "skill", "s", "A skill that its agents get"),
		OPT_LIST(struct add_args, role.scope, "scope", "glob", "Paths that it owns"),
		OPT_LIST(struct add_args, role.out_of_scope, "out-of-scope", "glob",
			 "Paths that it does not own, whatever its scope"),
		OPT_LIST(struct add_args, role.shortcuts, "shortcut", "s",
			 "A shortcut that its briefs list first"),
		OPT_LIST(struct add_args, role.escalate_to, "escalate-to", "role",
			 "The role that it turns to, or human"),
		OPT_LIST(struct add_args, role.capability_tags, "capability-tag", "t",
			 "A word that draws tasks to it")),
	.run = run_add,
	.view = "{^dry_run}role {name} added\n{/}",
};

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	role_list roles;

	if (!role_load_all(c->ws, false, &roles, e))
		return false;
	result_array(c);
	vec_each (role, &roles)
		describe(role, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "role list",
	.summary = "List the roles",
	.example = "dacli role list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_list,
	.view = "{#.}{name}\t{version}\t{kind}{^kind}-{/}\t{grant}{^grant}-{/}\t{summary}\n{/}",
};

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct role *args = parsed;
	struct role role;

	if (!role_load(c->ws, args->name, &role, e))
		return false;
	describe(&role, result_object(c));
	put_text(c->result, "prompt", role.prompt);
	/* For an agent, git would run outside its sandbox. */
	put_list(c->result, "history",
		 c->actor->task_id ? NULL : role_history(c->ws, role.name).items);
	put_bool(c->result, TEXT_ONLY "has_history",
		 datum_first(datum_get(c->result, str_of("history"))));
	return true;
}

#define FIELD(key) "{#" key "}" key ":\t{" key "}\n{/}"

#define LIST(key) key ":\t{" key "}{^" key "}-{/}\n"

COMMAND(show) = {
	.path = "role show",
	.summary = "Show a role, and the commits that changed it",
	.example = "dacli role show builder",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct role, ROLE_ARG),
	.run = run_show,
	/* clang-format off */
	.view = "{name} {version}{#summary}: {summary}{/}\n"
		FIELD("kind") FIELD("grant") FIELD("runtime") FIELD("model") FIELD("cost_tier")
		FIELD("max_points") FIELD("context_limit") FIELD("wip") FIELD("max_turns")
		FIELD("budget") FIELD("executor") FIELD("partition") FIELD("cpus") FIELD("memory")
		FIELD("time_limit") LIST("runtimes") LIST("fallback") LIST("fallback_to")
		LIST("skills") LIST("scope") LIST("out_of_scope") LIST("shortcuts")
		LIST("escalate_to") LIST("capability_tags")
		"{#prompt}\n{prompt:text}{/}"
		"{#_has_history}\nHistory:\n{/}{#history}  {.}\n{/}",
	/* clang-format on */
};

static bool run_bump(struct ctx *c, void *parsed, struct err *e)
{
	struct role *role = parsed;

	if (!role_bump(c->ws, role->name, role->runtime, &role->version, e))
		return false;
	put_text(result_object(c), "name", role->name);
	put_text(c->result, "version", role->version);
	return true;
}

COMMAND(bump) = {
	.path = "role bump",
	.summary = "Raise a role's version, after an edit",
	.example = "dacli role bump builder",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Changes a role's version, and with --runtime its runtime"),
	OPTIONS(struct role, ROLE_ARG,
		OPT_LINE(struct role, runtime, "runtime", "rt", "Also make this its runtime")),
	.run = run_bump,
	.view = "{^dry_run}role {name} is now {version}\n{/}",
};

static bool run_rm(struct ctx *c, void *parsed, struct err *e)
{
	const struct role *role = parsed;

	if (!role_remove(c->ws, role->name, e))
		return false;
	put_text(result_object(c), "name", role->name);
	return true;
}

COMMAND(rm) = {
	.path = "role rm",
	.summary = "Remove a role that no agent holds",
	.example = "dacli role rm builder",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Deletes a role"),
	.gate = "No agent holds it",
	OPTIONS(struct role, ROLE_ARG),
	.run = run_rm,
	.view = "{^dry_run}role {name} removed\n{/}",
};
