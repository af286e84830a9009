#include "flow/loop.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "flow/casting.h"
#include "flow/forge.h"
#include "flow/loop_journal.h"
#include "flow/pace.h"
#include "flow/pull_round.h"
#include "flow/race.h"
#include "flow/reviewer.h"
#include "flow/sizing.h"
#include "flow/upstream.h"
#include "plan/claims.h"
#include "plan/ready.h"
#include "run/harness.h"
#include "store/lock.h"

static const char *lock_name(const struct workspace *ws, const char *project)
{
	return str_format(ws->arena, "loop/%s", project);
}

static void fill_in_defaults(const struct workspace *ws, struct loop_settings *s)
{
	s->width = MAX((s->width ? s->width : LOOP_WIDTH) / MAX(s->options.attempts, 1), 1);
	s->window_s = s->window_s ? s->window_s : LOOP_WINDOW_S;
	s->max_cycles = s->max_cycles ? s->max_cycles : !s->endless;
	s->idle_s = s->idle_s || !s->endless ? s->idle_s : LOOP_IDLE_S;
	s->stop_file = str_or(s->stop_file, workspace_path(ws, "STOP"));
	s->review_role = s->review_role ? s->review_role : errand_default_reviewer(ws);
	s->options.launch.patient = true;
	s->options.launch.grant = grant_names[GRANT_RW];
	s->options.stop_file = s->stop_file;
	s->options.no_land = !s->options.lands_locally && !s->options.by_pr &&
			     project_lands_by_pr(s->project) && !project_is_linked(s->project);
}

/* What would refuse every task is said once, before any is taken. */
static bool vet_launch(const struct runner *runner, const struct loop_settings *s, struct err *e)
{
	const struct launch_options *launch = &s->options.launch;
	const struct workspace *ws = runner->ws;
	const struct executor *executor;
	struct adapter adapter;
	enum grant grant;
	struct role role;

	return harness_vet(ws, &launch->harnesses, s->hybrid, e) &&
	       launch_find_executor(ws, launch, &executor, e) &&
	       (!s->review_role || role_load(ws, s->review_role, &role, e)) &&
	       (!launch->role ||
		(role_load(ws, launch->role, &role, e) &&
		 role_resolve_grant(&role, launch->grant, runner->caller, &grant, e))) &&
	       (!launch->runtime || (adapter_load(ws, launch->runtime, GRANT_RW, &adapter, e) &&
				     harness_permits(&launch->harnesses, &adapter, e)));
}

bool loop_settle(struct runner *runner, struct loop_settings *settings, struct err *e)
{
	const struct workspace *ws = runner->ws;
	struct governor governor;
	struct branch trunk;

	if (!settings->max_cycles && !settings->halt_after && !settings->endless)
		return err_set(e, ERR_USAGE,
			       "nothing would end this loop; give --max-cycles, or add --yolo");
	if (settings->options.by_pr && settings->options.lands_locally)
		return err_set(e, ERR_USAGE, "give --pr or --no-pr, not both");
	if (!scheduler_vet_width(settings->width, e) ||
	    !race_vet_size(settings->options.attempts, settings->width, e))
		return false;
	fill_in_defaults(ws, settings);
	if (!fs_is_dir(path_dir(ws->arena, settings->stop_file)))
		return err_set(e, ERR_USAGE, "the folder of the stop file %s is missing; make it",
			       settings->stop_file);
	return vet_launch(runner, settings, e) && loop_journal_read(ws, settings, e) &&
	       governor_load(ws, settings->project->slug, &governor, e) &&
	       runner_open_for(runner, &settings->options.launch, e) &&
	       runner_find_trunk(runner, settings->project, &trunk, e) &&
	       (!settings->options.by_pr ||
		forge_open(runner, settings->project, &(struct forge){0}, e)) &&
	       reviewer_vet(runner, settings->options.review, &settings->options.launch, e);
}

static void describe_yields(const long long *yields, struct datum *parent)
{
	struct datum *tally = put_object(parent, "tally");

	for (enum yield yield = 0; yield < YIELD_COUNT; yield++)
		put_int(tally, yield_names[yield], yields[yield]);
}

static bool conclude(const struct pace *pace, struct tally *tally, struct err *e)
{
	struct datum *described = put_object(tally->result, "loop");

	put_int(described, "cycles", pace->cycles);
	put_text(described, "decision", pace->decision);
	describe_yields(pace->yields, described);
	tally_close(tally);
	if (interrupt_requested())
		return err_set(e, ERR_INTERRUPTED, INTERRUPTED_TEXT);
	*e = pace->fault.kind ? pace->fault : pace->mishap;
	return !e->kind;
}

bool loop_run(struct runner *runner, const struct loop_settings *settings, struct datum *result,
	      struct err *e)
{
	const char *project = settings->project->slug;
	struct workspace *ws = runner->ws;
	struct tally tally = tally_start(ws, result);
	struct backlog backlog = {runner, project, .is_standing = true};
	auto_pace struct pace pace = {.settings = settings, .watch = -1};
	const struct shift shift = {runner,	     &backlog, &settings->options,
				    settings->width, &tally,   &pace};
	auto_close int lock = -1;

	if (!lock_try(ws, lock_name(ws, project), &lock, e))
		return false;
	if (lock < 0)
		return err_set(e, ERR_REFUSED,
			       "project %s has a loop running; see `dacli loop status`", project);
	tally.is_endless = true;
	runner->loop = project;
	if (!loop_journal_take_over(runner, settings->project, e))
		return false;
	if (!fs_exists(settings->stop_file))
		upstream_follow(runner, project);
	pull_round(runner, project, &settings->options);
	if (!backlog_open(&backlog, e) || !pace_open(&pace, &shift, e))
		return false;
	if (!fs_exists(settings->stop_file))
		errand_advance_stages(ws, runner->caller, project);
	if (!scheduler_run(&shift, e) && !pace.fault.kind)
		pace.fault = *e;
	backlog_mention_waiting(&backlog);
	backlog_forgive(&backlog);
	return conclude(&pace, &tally, e);
}

static void describe_cast(const struct runner *runner, const struct scheduled_task *ready,
			  const struct task *t, const struct cast *cast, struct datum *row)
{
	struct launch launch;
	struct err refusal;

	put_text(row, "ref", task_ref(t));
	put_text(row, "title", t->title);
	put_text(row, "priority", task_priority(t));
	if (ready->points > 0)
		put_real(row, "slack", ready->slack);
	if (cast->reach.len)
		put_list(row, "claims", cast->reach.items);
	put_text(row, "role", cast->options.launch.role);
	if (launch_resolve(runner->ws, runner->caller, &cast->options.launch, &launch, &refusal)) {
		put_text(row, "runtime", launch.adapter.name);
		put_text(row, "model", launch.model);
	} else {
		report_warning(runner->ws->report, "%s would be refused: %s", t->file.name,
			       refusal.text);
	}
	put_text(row, "routing_reason", cast->reason);
}

bool loop_plan(const struct runner *runner, const struct loop_settings *settings, bool advises,
	       struct datum *tasks, struct err *e)
{
	const struct workspace *ws = runner->ws;
	struct agenda agenda;
	strv taken = {0};

	if (!agenda_build(ws, settings->project->slug, BACKLOG_STATUSES, &agenda, e))
		return false;
	for (const struct scheduled_task *ready;
	     (int)tasks->len < settings->width && (ready = agenda_take(&agenda));) {
		struct task t;

		if (!task_load(ws, &ready->node->task->file, &t, e))
			return false;

		const struct cast cast = cast_by_routing(runner, &settings->options, &t);
		if (!backlog_wants(runner->caller, &t) || claims_overlap(&cast.reach, &taken))
			continue;

		struct datum *row = push_object(tasks);
		strv_extend(ws->arena, &taken, cast.reach.items);
		describe_cast(runner, ready, &t, &cast, row);
		if (advises &&
		    !sizing_describe(ws, runner->caller, &t, &cast.options.launch, row, e))
			return false;
	}
	return true;
}

const char *loop_decision(const struct workspace *ws, const char *project)
{
	struct err damaged;
	struct governor g;

	if (!lock_is_held(ws, lock_name(ws, project)))
		return NULL;
	return governor_load(ws, project, &g, &damaged) ? str_or(g.decision, "working") : "working";
}

bool loop_status(const struct workspace *ws, const char *project, struct datum *status,
		 struct err *e)
{
	int counts[TASK_STATUS_COUNT];
	struct agenda agenda;
	struct governor g;

	if (!governor_load(ws, project, &g, e) || !task_counts(ws, project, counts, e) ||
	    !agenda_build(ws, project, TASK_IN(TASK_OPEN), &agenda, e))
		return false;
	put_text(status, "project", project);
	put_bool(status, "running", lock_is_held(ws, lock_name(ws, project)));
	put_int(status, "cycle", g.cycle);
	put_int(status, "zero_streak", g.zero_streak);
	put_text(status, "trunk_marker", g.trunk_marker);
	put_int(status, "window_spent", g.window_spent);
	put_int(status, "window_tokens", g.window_tokens);
	put_bool(status, TEXT_ONLY "idling", g.zero_streak);
	put_bool(status, TEXT_ONLY "limited", g.window_tokens);
	if (g.window_s)
		put_text(status, "window_resets",
			 clock_stamp_at(ws->arena, governor_window_end_ms(&g) / 1000));
	describe_yields(g.yields, status);
	put_text(status, "decision", g.decision);

	struct datum *backlog = put_object(status, "backlog");
	put_int(backlog, "ready", (long long)agenda.unhindered.len);
	put_int(backlog, "waiting", (long long)agenda.waiting.len);
	put_int(backlog, "active", counts[TASK_ACTIVE]);
	put_int(backlog, "blocked", counts[TASK_BLOCKED]);
	return true;
}
