#include "commands/propose.h"

#include "commands/proposed_call.h"

static bool is_overridden(const struct call *call, const struct given *given)
{
	const struct given *end = call->given.items + call->given.len;

	for (const struct given *later = given + 1; later < end; later++)
		if (later->opt->offset == given->opt->offset)
			return !opt_is_repeatable(given->opt);
	return false;
}

static const struct task *task_in(void *args, const struct opt *opt)
{
	return opt->type == TYPE_TASK ? *(struct task **)opt_member(args, opt) : NULL;
}

static const struct project *project_in(void *args, const struct opt *opt)
{
	return opt->type == TYPE_PROJECT ? *(struct project **)opt_member(args, opt) : NULL;
}

/*
 * The call as it must be read by someone else, later: with its tasks and projects named in full,
 * even those that the agent left to default, and without the values that lost to a later one.
 */
static struct call pinned(struct arena *a, const struct call *call, void *args)
{
	struct call full = {call->command};

	for (const struct opt *opt = call->command->options; opt && opt->name; opt++) {
		const struct project *project = project_in(args, opt);
		const struct task *t = task_in(args, opt);

		if (project || t) {
			vec_push(a, &full.given,
				 {opt, t ? str_format(a, "%s/%s", t->file.project, t->file.name)
					 : project->slug});
			continue;
		}
		vec_each (given, &call->given)
			if (given->opt == opt && !is_overridden(call, given))
				vec_push(a, &full.given, *given);
	}
	return full;
}

/* A dry run as the owner. The agent is told only why it fails: a warning may be about a file. */
static bool rehearse(const struct ctx *c, const struct call *call, void *args, struct err *e)
{
	struct actor owner = {ROOT_AGENT, GRANT_RW};
	struct workspace ws = *c->ws;
	struct ctx rehearsal = {
		.arena = c->arena, .report = &report_nowhere, .cwd = ws.root, .ws = &ws};

	for (const struct opt *opt = call->command->options; opt && opt->name; opt++)
		if (task_in(args, opt))
			owner.id = str_or(task_owner(task_in(args, opt)), ROOT_AGENT);
	ws.report = &report_nowhere;
	ws.dry_run = ws.for_later = true;
	rehearsal.actor = &owner;
	return call->command->run(&rehearsal, args, e);
}

bool propose_call(struct ctx *c, const struct call *call, void *args, struct err *e)
{
	const struct call full = pinned(c->arena, call, args);
	const char *id;

	if (!call_names_no_path(c->arena, &full, e) || !rehearse(c, &full, args, e) ||
	    !proposal_store(c->ws, c->actor, &full, &id, e))
		return false;
	put_text(result_object(c), "proposal", id);
	put_text(c->result, "command", call_command_line(c->arena, &full));
	c->view = "{^dry_run}proposed as event {proposal}; nothing changes unless the operator "
		  "applies it\n{/}";
	return true;
}
