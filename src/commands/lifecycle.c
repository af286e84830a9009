#include "flow/lifecycle.h"

#include "commands/proposed_call.h"
#include "commands/run_options.h"

enum {
	WAIT_TIMEOUT_S = 3600
};

struct wait_args {
	strv refs;
	int timeout_s, interval_s;
};

static bool run_wait(struct ctx *c, void *parsed, struct err *e)
{
	const struct wait_args *args = parsed;
	struct datum *ended = datum_array(c->arena);
	bool ok = runs_wait(c->ws, c->actor, &args->refs,
			    args->timeout_s ? args->timeout_s : WAIT_TIMEOUT_S, ended, e);

	if (ok || ended->len)
		c->result = ended;
	proposals_mention(c);
	return ok;
}

COMMAND(wait_command) = {
	.path = "wait",
	.area = AREA_RUNS,
	.summary = "Wait for runs to end, and show how they did",
	.example = "dacli wait --timeout 10m",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | OPEN_TO_RUNS,
	IRREVERSIBLE("Finalises the runs whose supervisor has died",
		     "it only records what has happened"),
	OPTIONS(struct wait_args,
		OPT_LINES(struct wait_args, refs, "run", NULL,
			  "The runs; by default, the live ones and those not yet waited for",
			  .positional = true),
		OPT_DURATION(struct wait_args, timeout_s, "timeout", "s",
			     "Fail if they take longer; an hour by default"),
		OPT_DURATION(struct wait_args, interval_s, "interval", "s",
			     "Has no effect, since nothing is polled")),
	.run = run_wait,
	.view = ENDED_RUNS_VIEW "{^.}no agent is running\n{/}",
};

struct kill_args {
	const char *ref;
	bool all;
	int grace_s;
};

static bool run_kill(struct ctx *c, void *parsed, struct err *e)
{
	const struct kill_args *args = parsed;
	struct datum *ended = datum_array(c->arena);

	if (!args->ref == !args->all)
		return err_set(e, ERR_USAGE, "name one run, or give --all");
	return runs_kill(c->ws, c->actor, args->ref, args->grace_s ? args->grace_s : KILL_GRACE_S,
			 ended, e) &&
	       result_is(c, ended);
}

COMMAND(kill_command) = {
	.path = "kill",
	.area = AREA_RUNS,
	.summary = "End a run and everything that it started, keeping its work",
	.example = "dacli kill --all --grace 10",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | OPEN_TO_RUNS | HAS_DRY_RUN,
	IRREVERSIBLE("Ends a run's processes",
		     "a process cannot be brought back; its work is saved"),
	.gate = "An agent in a run reaches only the runs below it",
	OPTIONS(struct kill_args, OPT_RUN(struct kill_args, ref, .required = false),
		OPT_LINE(struct kill_args, ref, "run", "id", "The run, as a flag"),
		OPT_LINE(struct kill_args, ref, "child", "id", "The run of this agent"),
		OPT_FLAG(struct kill_args, all, "all", "Every live run"),
		OPT_DURATION(struct kill_args, grace_s, "grace", "s",
			     "The time between SIGTERM and SIGKILL; 3 seconds by default")),
	.run = run_kill,
	.view = ENDED_RUNS_VIEW "{^.}no agent is running\n{/}",
};

struct tell_args {
	const char *ref, *text;
	int wait_s;
};

static bool run_tell_command(struct ctx *c, void *parsed, struct err *e)
{
	const struct tell_args *args = parsed;
	struct datum *messages = datum_array(c->arena);

	return run_tell(c->ws, c->actor, args->ref, args->text, args->wait_s, messages, e) &&
	       result_is(c, messages);
}

COMMAND(tell) = {
	.path = "tell",
	.area = AREA_RUNS,
	.summary = "Send a running agent a message, or see which ones it has been given",
	.example = "dacli tell 01MBBKKFGT \"Leave the parser as it is\" --wait 30",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | OPEN_TO_RUNS | HAS_DRY_RUN,
	IRREVERSIBLE("Queues a message for a run", "the agent may have read it"),
	.gate = "An agent in a run reaches only the runs below it",
	OPTIONS(struct tell_args, OPT_RUN(struct tell_args, ref, .required = true),
		OPT_TEXT(struct tell_args, text, "text", NULL,
			 "The message; without one, the run's messages are listed",
			 .positional = true, .joins_rest = true),
		OPT_DURATION(struct tell_args, wait_s, "wait", "s",
			     "Wait this long for it to be delivered")),
	.run = run_tell_command,
	.view = "{#.}{state}: {text}\n{/}{^.}no messages\n{/}",
};
