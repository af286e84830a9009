#include "flow/loop.h"

#include <stdio.h>

#include "base/path.h"
#include "commands/job_result.h"
#include "commands/proposed_call.h"
#include "flow/profile.h"

#define CAST_VIEW                                                                                  \
	"{ref}\t{title}\t{#role}{role}{/}{^role}no role{/}{#runtime} on {runtime}{/}"              \
	"{#model} ({model}){/}: {routing_reason}\n{#sizing}  {advice}\n{/}"

#define TALLY_VIEW                                                                                 \
	"{#tally}{landed} landed, {produced_nothing} produced nothing, {stalled} stalled, "        \
	"{blocked} blocked{/}"

#define LOOP_VIEW                                                                                  \
	JOBS_VIEW "{#summary}{#unlisted}and {unlisted} more; see `dacli task list`\n{/}{/}"        \
		  "{#loop}{decision}\n{cycles} cycle(s): " TALLY_VIEW "\n{/}" SUMMARY_VIEW

// NOLINTBEGIN(bugprone-macro-parentheses): `args` is a type
#define LOOP_OPTS(args)                                                                            \
	OPT_PROJECT(args, settings.project, "project", "p", "The project, if there are several",   \
		    .required = true),                                                             \
		OPT_NUMBER(args, settings.width, "width", "N", "The most agents at once"),         \
		OPT_LIST(args, settings.options.launch.harnesses, "harness", "family",             \
			 "Use only runtimes of this family, for fallbacks and reviews too"),       \
		OPT_LINE(args, settings.options.launch.runtime, "runtime", "rt",                   \
			 "A runtime or a preset, if there are several"),                           \
		OPT_FLAG(args, settings.hybrid, "hybrid", "Allow several --harness families"),     \
		OPT_FLAG(args, settings.options.launch.allow_advisory_tokens,                      \
			 "allow-advisory-tokens",                                                  \
			 "Launch even if a task's token limit cannot be enforced"),                \
		OPT_LINE(args, halt_after, "halt-after-idle", "N",                                 \
			 "Halt after N cycles in a row without progress; 3 by default, 0 for "     \
			 "never"),                                                                 \
		OPT_EXECUTOR(args, settings.options.launch), OPT_MERGES(args, settings.options),   \
		OPT_USER_CONFIG(args, settings.options.launch),                                    \
		OPT_COOPERATIVE(args, settings.options.launch)
// NOLINTEND(bugprone-macro-parentheses)

#define LOOP_EFFECT                                                                                \
	UNDOABLE_EXCEPT("Runs agents and checks, files and closes tasks, and moves trunk",         \
			"the loop's counts, the tokens spent, and whatever an agent sent over "    \
			"the network")

#define LOOP_GATE "Those of `work`; one loop for each project; an undamaged state file"

/* A refusal that came before the loop began has nothing to show but its error. */
static bool launch(struct ctx *c, struct runner *runner, const struct loop_settings *settings,
		   struct err *e)
{
	bool ok = loop_run(runner, settings, result_object(c), e);

	proposals_mention(c);
	c->view = LOOP_VIEW;
	if (!datum_get(c->result, str_of("loop")))
		c->result = NULL;
	return ok;
}

static bool parse_halt_after(const char *given, int *cycles, struct err *e)
{
	return !given || str_to_int(str_of(given), cycles) ||
	       err_set(e, ERR_USAGE, "--halt-after-idle must be a whole number from 0 up, not '%s'",
		       given);
}

struct loop_args {
	struct loop_settings settings;
	const char *into, *halt_after;
	bool advise;
};

static bool run_loop(struct ctx *c, void *parsed, struct err *e)
{
	struct loop_args *args = parsed;
	struct loop_settings *settings = &args->settings;
	auto_runner struct runner runner = runner_for(c);
	struct datum *plan = datum_object(c->arena);

	settings->halt_after = LOOP_HALT_AFTER;
	if (!parse_halt_after(args->halt_after, &settings->halt_after, e))
		return false;
	if (settings->stop_file && *settings->stop_file != '/')
		settings->stop_file = path_join(c->arena, c->cwd, settings->stop_file);
	runner.into = args->into;
	if (!loop_settle(&runner, settings, e))
		return false;
	if (!c->ws->dry_run && !args->advise)
		return launch(c, &runner, settings, e);
	put_int(plan, "width", settings->width);
	put_int(plan, "max_cycles", settings->max_cycles);
	put_text(plan, "review_role", settings->review_role);
	return loop_plan(&runner, settings, args->advise, put_array(plan, "tasks"), e) &&
	       result_is(c, plan);
}

COMMAND(loop_command) = {
	.path = "loop",
	.area = AREA_WORK,
	.summary = "Work through a project's backlog, review it and go on, within limits",
	.example = "dacli loop --width 4 --max-cycles 10 --window-tokens 500000",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	LOOP_EFFECT,
	.gate = LOOP_GATE,
	OPTIONS(struct loop_args, LOOP_OPTS(struct loop_args),
		OPT_LINE(struct loop_args, settings.options.launch.role, "impl-role", "r",
			 "The role for every task; the cheapest capable one by default"),
		OPT_LINE(struct loop_args, settings.review_role, "review-role", "r",
			 "The role that files new tasks after each cycle"),
		OPT_REVIEW(struct loop_args, settings.options),
		OPT_NUMBER(struct loop_args, settings.options.attempts, "attempts", "N",
			   "Race N agents at each task"),
		OPT_NUMBER(struct loop_args, settings.max_cycles, "max-cycles", "N",
			   "Halt after N cycles, each of --width tasks; 1 by default"),
		OPT_FLAG(struct loop_args, settings.endless, "yolo",
			 "Have no limit on cycles, and wait for work"),
		OPT_NUMBER(struct loop_args, settings.options.max_turns, "max-turns", "N",
			   "Agent turns per task; 3 by default"),
		OPT_NUMBER(struct loop_args, settings.options.launch.max_tokens, "max-tokens", "N",
			   "End a task's agent at N output tokens"),
		OPT_NUMBER(struct loop_args, settings.window_tokens, "window-tokens", "N",
			   "Start no agent once N output tokens are spent in the window"),
		OPT_DURATION(struct loop_args, settings.window_s, "token-window", "duration",
			     "How long that window is; 24h by default"),
		OPT_DURATION(struct loop_args, settings.window_s, "budget-window", "duration",
			     "The same as --token-window"),
		OPT_NUMBER(struct loop_args, settings.options.launch.brief_tokens, "brief-tokens",
			   "N", "Limit each brief to N tokens"),
		OPT_DURATION(struct loop_args, settings.options.turn_timeout_s, "worker-timeout",
			     "s", "Time limit for each turn; by default 5m for each point of Te"),
		OPT_DURATION(struct loop_args, settings.idle_s, "idle", "duration",
			     "Sleep this long when nothing is ready; 30m with --yolo"),
		OPT_LINE(struct loop_args, halt_after, "no-progress-halt", "N",
			 "The same as --halt-after-idle"),
		OPT_LINE(struct loop_args, into, "into", "branch", "Land on this instead of trunk"),
		OPT_BY_PR(struct loop_args, settings.options),
		OPT_FLAG(struct loop_args, settings.options.lands_locally, "no-pr",
			 "Land here even if the project lands by pull request"),
		OPT_LINE(struct loop_args, settings.stop_file, "stop-file", "path",
			 "Halt once this exists; .dacli/STOP by default"),
		OPT_ADVISE(struct loop_args)),
	.run = run_loop,
	.view = "{#tasks}" CAST_VIEW "{/}{^tasks}nothing is ready\n{/}"
		"{#review_role}then a review by {review_role}\n{/}",
};

struct status_args {
	struct project *project;
};

static bool run_status(struct ctx *c, void *parsed, struct err *e)
{
	const struct status_args *args = parsed;
	struct datum *status = datum_object(c->arena);

	return loop_status(c->ws, args->project->slug, status, e) && result_is(c, status);
}

COMMAND(status_command) = {
	.path = "loop status",
	.summary = "Show where a project's loop stands",
	.example = "dacli loop status",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | LOOKS_ONCE,
	OPTIONS(struct status_args,
		OPT_PROJECT(struct status_args, project, "project", "p",
			    "The project, if there are several", .required = true)),
	.run = run_status,
	.view = "loop:\t{^running}not {/}running\n"
		"cycle:\t{cycle}{#_idling} ({zero_streak} in a row without progress){/}\n"
		"{#trunk_marker}trunk marker:\t{trunk_marker:short}\n{/}"
		"window:\t{window_spent}{#_limited} of {window_tokens}{/} output tokens"
		"{#window_resets}, until {window_resets}{/}\n"
		"{#backlog}backlog:\t{ready} ready, {waiting} waiting, {active} active, {blocked} "
		"blocked\n{/}"
		"tally:\t" TALLY_VIEW "\n{#decision}last decision:\t{decision}\n{/}",
};

struct start_args {
	struct loop_settings settings;
	const char *profile, *halt_after;
	bool configure, show;
};

static bool ask_for_profile(const struct ctx *c, struct profile *profile, struct err *e)
{
	const char *choices = str_join(c->arena, profile_names, ", ");
	char line[64] = "";

	if (!c->output.is_json) {
		report_step(c->report, "which profile? (%s)", choices);
		if (!fgets(line, sizeof(line), stdin))
			*line = '\0';
	}

	const char *answer = str_dup(c->arena, str_trim(str_of(line)));
	if (str_index(profile_names, answer) < 0)
		return err_set(e, ERR_USAGE, "no profile is chosen; give --profile, one of %s",
			       choices);
	*profile = profile_named(answer);
	return true;
}

static bool choose_profile(const struct ctx *c, const struct start_args *args,
			   struct profile *profile, struct err *e)
{
	const struct loop_settings *given = &args->settings;

	if (!profile_load(c->ws, given->project->slug, profile, e))
		return false;
	if (args->profile)
		profile_switch(profile, args->profile);
	if (!profile->name && args->show)
		return err_set(e, ERR_NOT_FOUND,
			       "project %s has no profile; run `dacli start --profile <name> "
			       "--configure`",
			       given->project->slug);
	if (!profile->name && !ask_for_profile(c, profile, e))
		return false;
	profile->width = given->width ? given->width : profile->width;
	if (given->options.launch.harnesses.len || given->hybrid) {
		profile->harnesses = given->options.launch.harnesses;
		profile->hybrid = given->hybrid;
	}
	return parse_halt_after(args->halt_after, &profile->halt_after, e);
}

static bool run_start(struct ctx *c, void *parsed, struct err *e)
{
	struct start_args *args = parsed;
	struct loop_settings *settings = &args->settings;
	auto_runner struct runner runner = runner_for(c);
	struct datum *plan = datum_object(c->arena);
	struct datum *policy = put_object(plan, "policy");
	struct profile profile;

	if (!choose_profile(c, args, &profile, e))
		return false;
	profile_apply(&profile, settings);
	profile_describe(&profile, settings->project, policy);

	bool inspects = str_equal(profile.name, PROFILE_INSPECT);
	bool saves = !args->show && (args->configure || !inspects);
	if (!loop_settle(&runner, settings, e) ||
	    !loop_plan(&runner, settings, false, put_array(plan, "tasks"), e) ||
	    (saves && !profile_save(c->ws, settings->project->slug, policy, e)))
		return false;
	if (!saves || args->configure || c->ws->dry_run || c->output.is_json)
		return result_is(c, plan);
	c->output.show(c->output.context, plan);
	return launch(c, &runner, settings, e);
}

COMMAND(start_command) = {
	.path = "start",
	.area = AREA_WORK,
	.summary = "Save a profile for a project's loop, print its plan and run it",
	.example = "dacli start --profile wave --configure",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	LOOP_EFFECT,
	.gate = LOOP_GATE,
	OPTIONS(struct start_args, LOOP_OPTS(struct start_args),
		OPT_CHOICE(struct start_args, profile, "profile", profile_names,
			   "How much to do; the saved one by default"),
		OPT_FLAG(struct start_args, configure, "configure", "Only save the profile"),
		OPT_FLAG(struct start_args, show, "show", "Only print the profile and its plan")),
	.run = run_start,
	.view = "{#policy}{#execution}profile:\t{profile}\ncycles:\t{^_runs}none{/}"
		"{#_runs}{cycles}, up to {invocations} time(s){/}\n{/}"
		"{#scheduling}width:\t{width}\n{/}"
		"{#budgets}output tokens:\t{task_tokens} a task, {window_tokens} in {_window}\n{/}"
		"{#routing}{#hybrid}hybrid:\tyes\n{/}{#harnesses}harness:\t{.}\n{/}{/}{/}\n"
		"{#tasks}" CAST_VIEW "{/}{^tasks}nothing is ready\n{/}",
};
