#include "flow/preflight.h"

#include "commands/launch_options.h"

struct preflight_args {
	struct task *task;
	struct launch_options launch;
};

static bool run_preflight(struct ctx *c, void *parsed, struct err *e)
{
	const struct preflight_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	bool ok = preflight(c->ws, c->actor, &args->launch, args->task, described, e);

	if (described->len)
		c->result = described;
	return ok;
}

COMMAND(preflight_command) = {
	.path = "preflight",
	.area = AREA_RUNTIMES,
	.summary = "Report what would refuse a launch, or else the launch's fingerprint",
	.example = "dacli preflight --runtime bot --grant rw --cooperative",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct preflight_args,
		OPT_LINE(struct preflight_args, launch.runtime, "runtime", "rt",
			 "A runtime or a preset"),
		OPT_LINE(struct preflight_args, launch.role, "role", "r", "A role to launch"),
		OPT_CHOICE(struct preflight_args, launch.grant, "grant", grant_names,
			   "Whether it may write; the role's, or ro"),
		OPT_LINE(struct preflight_args, launch.model, "model", "m", "The model to ask for"),
		OPT_TASK(struct preflight_args, task, "task", "ref",
			 "Also check that it could take this task"),
		OPT_FLAG(struct preflight_args, launch.allow_user_config, "allow-user-config",
			 "As if the agent were shown your own configuration"),
		OPT_FLAG(struct preflight_args, launch.structured_review,
			 "structured-review-result", "As if it were to return a structured review"),
		OPT_EXECUTOR(struct preflight_args, launch),
		OPT_COOPERATIVE(struct preflight_args, launch)),
	.run = run_preflight,
	.view = "runtime:\t{runtime} ({grant})\n{#launch}probe:\t{state}: {detail}\n{/}"
		"{#user_sources}{#user_sources_shown}shown{/}{^user_sources_shown}kept out{/}:"
		"\t{.}\n{/}"
		"{#taint}" TAINT_VIEW "{/}"
		"{#outward_reach}warning:\t{outward_reach}\n{/}"
		"{#problems}problem:\t{.}\n{/}{#contract}fingerprint:\t{fingerprint}\n{/}",
};
