#include "flow/pace.h"

#include <limits.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "flow/cycle.h"
#include "run/cooldown.h"

enum {
	SHORTEST_PAUSE_MS = 1000
};

bool pace_open(struct pace *pace, const struct shift *shift, struct err *e)
{
	const char *folder = path_dir(&pace->arena, pace->settings->stop_file);

	pace->shift = shift;
	pace->pauses = pace->unsizable = (struct map){&pace->arena};
	pace->chores.review_role = pace->settings->review_role;
	pace->watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (pace->watch < 0 || inotify_add_watch(pace->watch, folder, IN_CREATE | IN_MOVED_TO) < 0)
		return err_errno(e, "cannot watch %s for the stop file", folder);
	return cycle_resume(pace, e);
}

void pace_close(struct pace *pace)
{
	fd_close(&pace->watch);
	arena_free(&pace->arena);
}

/* The folder of open tasks may not be there yet, so those above it are watched for it. */
static void renew_watch(const struct pace *pace, const struct workspace *ws)
{
	static const char *const FOLDERS[] = {"", "/tasks", "/tasks/open"};
	char events[4096];

	while (read(pace->watch, events, sizeof(events)) > 0)
		;
	for (size_t i = 0; i < COUNT_OF(FOLDERS); i++)
		inotify_add_watch(pace->watch,
				  workspace_path(ws, "projects/%s%s", pace->settings->project->slug,
						 FOLDERS[i]),
				  IN_CREATE | IN_CLOSE_WRITE | IN_MOVED_TO);
}

/* Tells the user, and `loop status`, of a decision that is not the one in force. */
static bool announce(struct pace *pace, const struct workspace *ws, const char *decision,
		     struct err *e)
{
	const char *project = pace->settings->project->slug;
	auto_close int lock = -1;
	struct governor g;

	if (!strncmp(decision, pace->decision, sizeof(pace->decision) - 1))
		return true;
	snprintf(pace->decision, sizeof(pace->decision), "%s", decision);
	if (!pace->is_over && !str_equal(decision, "working"))
		report_step(ws->report, "%s", decision);
	if (!governor_begin(ws, project, &g, &lock, e))
		return false;
	g.decision = text_inert(ws->arena, str_of(decision), TEXT_ONE_LINE);
	return governor_save(ws, project, &g, e);
}

bool pace_look(struct pace *pace, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct workspace ws = workspace_in(pace->shift->runner->ws, &scratch);
	struct governor g;

	renew_watch(pace, &ws);
	pace->is_stopping |= pace->shift->tally->halted || pace->fault.kind ||
			     fs_exists(pace->settings->stop_file);
	while (pace->ended >= pace->settings->width)
		if (!cycle_close(pace, e))
			return false;
	if (pace->idle_until_ms && clock_wall_ms() >= pace->idle_until_ms) {
		pace->idle_until_ms = 0;
		pace->idle_rounds++;
		pace->cycles++;
		pace->reviewed = false;
		backlog_forgive(pace->shift->backlog);
	}
	if (!governor_load(&ws, pace->settings->project->slug, &g, e))
		return false;
	pace->zero_streak = g.zero_streak;
	pace->window_spent = g.window_spent;
	pace->window_end_ms = governor_window_end_ms(&g);
	return true;
}

/* Some runtimes tell what they spent only at the end, so each run is taken at its limit. */
bool pace_has_tokens(const struct pace *pace, int working)
{
	const struct loop_settings *s = pace->settings;
	long long promised =
		(long long)working * MAX(s->options.attempts, 1) * s->options.launch.max_tokens;

	return !s->window_tokens || pace->window_spent + promised < s->window_tokens;
}

static bool is_at_limit(const struct pace *pace)
{
	const struct loop_settings *s = pace->settings;

	return s->max_cycles && pace->cycles + pace->taken / s->width >= s->max_cycles;
}

static bool is_fruitless(const struct pace *pace)
{
	int limit = pace->settings->halt_after;

	return limit && !pace->gained && pace->zero_streak + pace->idle_rounds >= limit;
}

bool pace_takes_tasks(const struct pace *pace)
{
	return !pace->is_stopping && !is_at_limit(pace) && !is_fruitless(pace) &&
	       pace_has_tokens(pace, 0);
}

bool pace_is_paused(const struct pace *pace, const char *role)
{
	const int64_t *until_ms = map_get(&pace->pauses, str_or(role, ""));

	return until_ms && *until_ms;
}

/* Ends those that are over, and gives the end of the next, or 0. */
static int64_t review_pauses(struct pace *pace, bool *any_ended)
{
	int64_t now = clock_wall_ms();
	int64_t next = 0;

	for (size_t i = 0; i < pace->pauses.cap; i++) {
		int64_t *until_ms = pace->pauses.entries[i].value;

		if (until_ms && *until_ms && *until_ms <= now) {
			*until_ms = 0;
			*any_ended = true;
		}
		if (until_ms && *until_ms && (!next || *until_ms < next))
			next = *until_ms;
	}
	return next;
}

static void pause_role(struct pace *pace, const char *role, int64_t ms)
{
	int64_t *until_ms = map_get(&pace->pauses, role);

	if (!until_ms) {
		until_ms = arena_new(&pace->arena, int64_t);
		map_put(&pace->pauses, str_dup(&pace->arena, str_of(role)), until_ms);
	}
	*until_ms = clock_wall_ms() + MAX(ms, SHORTEST_PAUSE_MS);
}

bool pace_wants_sized(const struct pace *pace, const struct task *t)
{
	struct workspace ws = workspace_in(pace->shift->runner->ws, t->doc.arena);
	struct estimate estimate;
	struct err none;

	return !task_estimate(t, &estimate) && !map_get(&pace->unsizable, t->id) &&
	       role_exists(&ws, ESTIMATOR_ROLE, &none);
}

void pace_note_unsizable(struct pace *pace, const char *task_id)
{
	map_put(&pace->unsizable, str_dup(&pace->arena, str_of(task_id)), pace);
}

void pace_note_taken(struct pace *pace)
{
	pace->taken++;
	pace->reviewed = false;
	pace->idle_until_ms = 0;
}

bool pace_note_ended(struct pace *pace, const struct task_file *file, const char *role,
		     const struct job_score *score, const char *reason)
{
	bool by_provider = score->ending == JOB_PROVIDER_FAILED;
	bool is_paused = score->paused_ms || (by_provider && failure_pauses(score->failure));
	/* An outage has no known end, so it counts against the loop's limits. */
	bool is_put_off = is_paused && (!by_provider || score->failure == FAILURE_QUOTA_EXHAUSTED);

	if (is_paused)
		pause_role(pace, str_or(role, ""), score->paused_ms);
	else if (by_provider || score->ending == JOB_STOPPED || score->ending == JOB_WAITING ||
		 score->ending == JOB_INTERRUPTED)
		backlog_set_aside(pace->shift->backlog, file);
	if (by_provider && score->failure == FAILURE_AUTHENTICATION)
		err_format(&pace->fault, ERR_FAILED, "%s", str_or(reason, "not logged in"));
	if (score->ending == JOB_STOPPED && score->error.kind == ERR_FAILED)
		err_format(&pace->mishap, ERR_FAILED, "%s was stopped: %s", file->name,
			   str_or(reason, "by an error"));
	if (is_put_off || score->ending == JOB_INTERRUPTED || pace->fault.kind ||
	    (score->was_merged && score->reached_goal))
		pace->taken--;
	else
		cycle_count(pace, score);
	pace->gained |= score->was_merged && score->reached_goal;
	return !is_put_off;
}

/* Why it must halt once the work under way has ended, or NULL. */
static const char *reason_to_halt(const struct pace *pace, const struct workspace *ws)
{
	const struct loop_settings *s = pace->settings;

	if (interrupt_requested())
		return "interrupted";
	if (pace->fault.kind)
		return pace->fault.text;
	if (pace->is_stopping)
		return str_format(ws->arena, "the stop file %s is there; remove it to go on",
				  s->stop_file);
	if (is_at_limit(pace))
		return str_format(ws->arena, "it has had its %d cycle%s", s->max_cycles,
				  text_plural((size_t)s->max_cycles));
	if (!is_fruitless(pace))
		return NULL;
	if (pace->idle_rounds && !pace->zero_streak)
		return str_format(ws->arena,
				  "it had no task to take for %d cycle%s; to wait longer, raise "
				  "--idle or --halt-after-idle",
				  s->halt_after, text_plural((size_t)s->halt_after));
	return str_format(ws->arena,
			  "%lld cycles in a row made no progress on trunk; to go on, mend the "
			  "cause and raise --halt-after-idle",
			  pace->zero_streak + pace->idle_rounds);
}

static const char *sleep_until(struct pace *pace, struct arena *a, int64_t ms, const char *why)
{
	pace->wake_ms = ms;
	return str_format(a, "sleeping until %s: %s", clock_stamp_at(a, (ms + 999) / 1000), why);
}

/* With no work anywhere: a review, which may file some, and then a sleep. NULL to halt. */
static const char *idle(struct pace *pace, struct arena *a, const char *why, bool *again)
{
	if (!pace->reviewed) {
		*again = pace->chores_due = pace->reviewed = true;
		return "working";
	}
	if (!pace->settings->idle_s)
		return NULL;
	if (!pace->idle_until_ms)
		pace->idle_until_ms = clock_wall_ms() + pace->settings->idle_s * 1000LL;
	return sleep_until(pace, a, pace->idle_until_ms, why);
}

static const char *decision_for(struct pace *pace, const struct workspace *ws, struct lull lull,
				bool *again)
{
	const char *halt = reason_to_halt(pace, ws);
	int64_t resumes_ms = review_pauses(pace, again);
	bool is_busy = lull.has_tasks || lull.has_errands;
	struct arena *a = ws->arena;

	pace->wake_ms = resumes_ms;
	if (!pace->is_stopping && !pace_has_tokens(pace, 0) &&
	    (lull.has_tasks || (!halt && (lull.has_ready || pace->settings->idle_s))))
		return sleep_until(pace, a, pace->window_end_ms, "the token window is spent");
	if (is_busy && pace->is_stopping)
		return str_format(a, "halting once the agents have finished: %s", halt);
	if (is_busy || *again)
		return "working";
	if (!halt && lull.has_ready) {
		*again = !resumes_ms; /* it has only just become ready */
		return *again ? "working"
			      : sleep_until(pace, a, resumes_ms,
					    "the provider is out of quota or down");
	}

	const char *why_idle = lull.is_crowded_out
				       ? "the ready tasks wait for other runs; see `dacli agents`"
				       : "nothing is ready";
	const char *decision = halt ? NULL : idle(pace, a, why_idle, again);
	pace->is_over = !decision;
	return decision ? decision : str_format(a, "halted: %s", str_or(halt, why_idle));
}

bool pace_decide(struct pace *pace, struct lull lull, bool *again, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct workspace ws = workspace_in(pace->shift->runner->ws, &scratch);
	bool has_run_dry = !lull.has_tasks && (!lull.has_ready || reason_to_halt(pace, &ws));

	*again = pace->ended && has_run_dry;
	return *again ? cycle_close(pace, e)
		      : announce(pace, &ws, decision_for(pace, &ws, lull, again), e);
}

int pace_timeout_ms(const struct pace *pace)
{
	return pace->wake_ms ? (int)MIN(MAX(pace->wake_ms - clock_wall_ms(), 0), INT_MAX) : -1;
}
