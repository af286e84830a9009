#include "flow/spawn.h"

#include "commands/launch_options.h"
#include "commands/proposed_call.h"
#include "flow/sizing.h"

struct spawn_args {
	struct task *task;
	struct launch_options launch;
	bool detach, advise;
};

static bool run_spawn(struct ctx *c, void *parsed, struct err *e)
{
	const struct spawn_args *args = parsed;
	auto_runner struct runner runner = runner_for(c);
	struct datum *described = datum_object(c->arena);

	runner.ends_with_call = !args->detach && c->request && c->request->reply;
	bool ok =
		runner_find_parent(&runner, c->request, e) &&
		(args->advise
			 ? sizing_describe(c->ws, c->actor, args->task, &args->launch, described, e)
			 : spawn(&runner, args->task, &args->launch, args->detach, described, e));

	if (described->len)
		c->result = described;
	if (!args->detach)
		proposals_mention(c);
	return ok;
}

COMMAND(spawn_command) = {
	.path = "spawn",
	.area = AREA_RUNS,
	.summary = "Run one confined agent on a task, without checking or landing its work",
	.example = "dacli spawn --task 1 --grant rw --claim src",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Runs an agent, and commits its change to the task's branch",
			"the tokens spent, and whatever an agent sent over the network"),
	.gate = "A sandbox, the role's limits, and a brief that is not tainted; rw needs a claim",
	OPTIONS(struct spawn_args,
		OPT_TASK(struct spawn_args, task, "task", "ref", "The task", .required = true),
		SPAWN_OPTS(struct spawn_args, launch),
		OPT_DURATION(struct spawn_args, launch.timeout_s, "timeout", "s",
			     "Its time limit; 300 seconds by default"),
		OPT_FLAG(struct spawn_args, detach, "detach",
			 "Return as soon as it has started; see `dacli wait`"),
		OPT_ADVISE(struct spawn_args),
		OPT_FLAG(struct spawn_args, launch.leaves_worktree, "worktree",
			 "Check a writer's work out in the task's worktree when it ends")),
	.run = run_spawn,
	.view = "{#plan}would launch:\n" LAUNCH_VIEW "{/}" SIZING_VIEW
		"{#detached}run {id} started as {child}\n  next:\tdacli wait {id}\n{/}"
		"{^detached}{#id}run {id}: {outcome} after {elapsed}{#node} on {node}{/}{#queued} "
		"and {queued} in the queue{/}, {events} event(s){#change}, "
		"{change}{/}\n"
		"{#reason}  the agent {reason}\n{/}{#blocker}  the agent cannot go on: "
		"{blocker}\n{/}{#saved}  saved:\t{saved}\n{/}"
		"{#branch}  branch:\t{branch}\n{/}{#worktree}  worktree:\t{worktree}\n{/}"
		"{#next}  next:\t{next}\n{/}{/}{/}",
};
