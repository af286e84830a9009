#include "commands/command.h"
#include "run/identity.h"
#include "store/event_query.h"

enum {
	RECENT_EVENTS = 5
};

struct agent_args {
	const char *id, *role, *grant;
};

#define AGENT_ARG                                                                                  \
	OPT_LINE(struct agent_args, id, "id", NULL, "The agent", .positional = true,               \
		 .required = true)
#define AGENT_LINE "{id} ({grant}{#role}, {role}{/}{#live}, live{/}{#retired}, retired{/})\n"

static void describe_actor(const struct actor *actor, struct datum *row)
{
	put_text(row, "id", actor->id);
	put_text(row, "grant", grant_names[actor->grant]);
	put_text(row, "role", actor->role);
	put_text(row, "task", actor->task_id);
}

static void describe(const struct identity *identity, struct datum *row)
{
	describe_actor(&identity->agent.actor, row);
	put_text(row, "parent", identity->agent.parent);
	put_text(row, "created", identity->agent.created);
	put_int(row, "depth", identity->depth);
	put_bool(row, "live", identity->live);
	put_bool(row, "retired", identity->agent.retired);
}

static bool run_spawn(struct ctx *c, void *parsed, struct err *e)
{
	const struct agent_args *args = parsed;
	struct actor agent;
	const char *token;

	if (!identity_create(c->ws, c->actor, args->role, args->grant, &agent, &token, e))
		return false;
	describe_actor(&agent, result_object(c));
	if (c->ws->dry_run)
		return true;
	put_text(c->result, "token", token);
	report_step(c->report,
		    "%s created (%s); set DACLI_AGENT to its token, which is shown only now",
		    agent.id, grant_names[agent.grant]);
	return true;
}

COMMAND(spawn) = {
	.path = "agent spawn",
	.area = AREA_ROLES,
	.summary = "Make an identity for an agent that you start yourself, and print its token",
	.example = "dacli agent spawn --grant ro",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Adds an identity"),
	.gate = "No wider grant than the caller's or the role's",
	OPTIONS(struct agent_args, OPT_LINE(struct agent_args, role, "role", "r", "Its role"),
		OPT_CHOICE(struct agent_args, grant, "grant", grant_names,
			   "By default the role's, or else ro")),
	.run = run_spawn,
	.view = "{#token}{token}\n{/}",
};

static bool run_tree(struct ctx *c, UNUSED void *args, struct err *e)
{
	identity_list tree;

	if (!identity_tree(c->ws, &tree, e))
		return false;
	result_array(c);
	vec_each (identity, &tree) {
		struct datum *row = push_object(c->result);

		describe(*identity, row);
		put_text(row, TEXT_ONLY "indent",
			 str_format(c->arena, "%*s", 2 * (*identity)->depth, ""));
	}
	return true;
}

COMMAND(tree) = {
	.path = "agent tree",
	.summary = "List the identities, each under the one that made it",
	.example = "dacli agent tree",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_tree,
	.view = "{#.}{_indent}" AGENT_LINE "{/}",
};

static void put_lineage(const struct identity *identity, struct datum *lineage)
{
	if (identity->parent)
		put_lineage(identity->parent, lineage);
	put_text(lineage, NULL, identity->agent.actor.id);
}

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct agent_args *args = parsed;
	const struct event_filter recent = {.author = args->id, .newest = RECENT_EVENTS};
	const struct identity *identity;
	event_list events;

	if (!identity_find(c->ws, args->id, &identity, e) ||
	    !events_find(c->ws, &recent, &events, e))
		return false;
	describe(identity, result_object(c));
	put_lineage(identity, put_array(c->result, "lineage"));

	struct datum *rows = put_array(c->result, "events");
	vec_each (event, &events) {
		struct datum *row = push_object(rows);

		put_text(row, "id", event->id);
		put_text(row, "kind", event->kind);
		put_text(row, "created", event->created);
		put_text(row, "about", event->about);
	}
	return identity_runs(c->ws, args->id, put_array(c->result, "runs"), e);
}

COMMAND(show) = {
	.path = "agent show",
	.summary = "Show an identity's lineage, runs and latest events",
	.example = "dacli agent show a-root",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct agent_args, AGENT_ARG),
	.run = run_show,
	.view = AGENT_LINE
	"lineage: {lineage}\n{#runs}run\t{id}\t{outcome}\t{task_name}{^task_name}{task}{/}\n{/}"
	"{#events}event\t{id}\t{kind}\t{created}\n{/}",
};

static bool run_retire(struct ctx *c, void *parsed, struct err *e)
{
	const struct agent_args *args = parsed;

	if (!identity_retire(c->ws, args->id, e))
		return false;
	put_text(result_object(c), "id", args->id);
	return true;
}

COMMAND(retire) = {
	.path = "agent retire",
	.summary = "End an identity's token; its history stays",
	.example = "dacli agent retire a-builder-h4pmgy",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Marks an identity as retired",
			"the end of its token, or of a running agent's access"),
	OPTIONS(struct agent_args, AGENT_ARG),
	.run = run_retire,
	.view = "{^dry_run}{id} retired\n{/}",
};
