#include "run/run.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/id.h"
#include "base/text.h"
#include "plan/claims.h"
#include "run/control.h"
#include "run/ending.h"
#include "run/inbox.h"
#include "run/record.h"
#include "run/review.h"
#include "run/run_record.h"
#include "run/session.h"
#include "run/setup.h"
#include "run/station.h"
#include "run/supervisor.h"
#include "run/tree.h"
#include "store/event_query.h"
#include "store/exposure.h"
#include "store/lock.h"
#include "store/note_query.h"

const char *const run_outcome_names[] = {"ok",		"partial", "failed", "stalled",
					 "interrupted", "killed",  NULL};

struct worker worker_new(const struct launch *launch, const struct task *t)
{
	const char *role = launch->role ? launch->role->name : NULL;

	if (launch->options.seat)
		role = SEAT_ROLE;
	return (struct worker){
		.actor = {agent_new_id(t->doc.arena, role), launch->grant, role, t->id,
			  t->file.project, t->file.name, .seated = launch->options.seat,
			  .attempt = launch->options.attempt},
		.token = agent_new_token(t->doc.arena),
	};
}

static struct lease lease_for(const struct run_request *request, const char *run)
{
	bool writes = request->launch->grant == GRANT_RW;
	const struct lease *parent = request->runner->parent;

	return (struct lease){
		.run = run,
		.task = request->task->file.name,
		.task_id = request->task->id,
		.title = request->task->title,
		.agent = request->worker->actor.id,
		.role = request->worker->actor.role,
		.runtime = request->launch->adapter.name,
		.model = request->launch->model,
		.executor = request->launch->executor ? request->launch->executor->name : NULL,
		.branch = writes ? request->branch.name : NULL,
		.tip = request->branch.commit,
		.base = request->base,
		.claims = writes ? request->claims : (strv){0},
		.parent_run = parent ? parent->run : NULL,
		.ancestors = tree_ancestors(request->runner->ws->arena, parent),
		.depth = parent ? parent->depth + 1 : 0,
		.budget = request->launch->options.budget,
	};
}

static const struct lease *topmost(const struct lease *lease, const lease_list *live)
{
	const struct lease *top =
		lease->ancestors.len ? lease_of_run(live, lease->ancestors.items[0]) : NULL;

	return top ? top : lease;
}

/* Of two attempts at one task, at most one lands. */
static bool are_rivals(const struct lease *x, const struct lease *y)
{
	return str_equal(x->task_id, y->task_id) && !str_equal(x->branch, y->branch) &&
	       str_after(x->branch, ATTEMPT_BRANCHES) && str_after(y->branch, ATTEMPT_BRANCHES);
}

static bool fits_beside_live_runs(const struct run_request *request, const struct lease *lease,
				  struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct workspace ws = workspace_in(request->runner->ws, &scratch);
	lease_list others;

	if (!leases_live(&ws, &others, e))
		return false;
	vec_each (other, &others) {
		const char *contested = claims_overlap(&lease->claims, &other->claims);

		/* A child's claim is carved out of those above it. */
		if (contested && !strv_has(&lease->ancestors, other->run) &&
		    !are_rivals(topmost(lease, &others), topmost(other, &others)))
			return err_set(
				e, ERR_REFUSED,
				"the claim %s overlaps that of run %s on %s; wait for it to end",
				contested, other->run, other->task);
	}
	return role_has_room(request->launch->role, &others, e) &&
	       tree_has_room(&ws, lease, &others, e);
}

bool run_fits(const struct run_request *request, struct err *e)
{
	const struct lease lease = lease_for(request, NULL);

	return fits_beside_live_runs(request, &lease, e);
}

/* Under the workspace's lock, so that of two runs that conflict exactly one gets in. */
static bool admit(const struct run_request *request, const struct lease *lease, struct err *e)
{
	const struct runner *runner = request->runner;
	struct worker *worker = request->worker;
	auto_txn struct txn txn = {0};

	if (!task_begin(runner->ws, &txn, request->task, e) ||
	    !fits_beside_live_runs(request, lease, e) ||
	    !lease_write(runner->ws->arena, runner->slot.checkout.dir, lease, e))
		return false;
	if (!worker->registered) {
		agent_create(&txn, &worker->actor, runner->caller->id, worker->token);
		task_log(request->task, "claimed by %s", worker->actor.id);
		task_save(&txn, request->task);
	}
	if (!txn_commit(&txn, e))
		return false;
	worker->registered = true;
	return true;
}

static bool count_events(const struct run_request *request, const char *started,
			 struct run_result *result, struct err *e)
{
	const struct event_filter filter = {.since = started, .author = request->worker->actor.id};
	event_list events;

	if (!events_find(request->runner->ws, &filter, &events, e))
		return false;
	vec_each (event, &events) {
		if (strcmp(event->id, result->id) < 0)
			continue;
		result->events++;
		if (event->pending && str_index(ARGV("help", "block"), event->kind) >= 0 &&
		    str_equal(event->about, request->task->id))
			result->blocker = *event->body ? event->body : "it gave no reason";
	}
	return true;
}

/* The way out for an agent that cannot run dacli. It goes into the run's record. */
static bool keep_blocked_file(const struct run_request *request, struct run_result *result,
			      struct err *e)
{
	const struct workspace *ws = request->runner->ws;

	if (!request->launch->executor)
		result->blocked_file = station_blocker(&request->runner->slot);

	struct str text = secrets_redact(ws->arena, &request->runner->slot.vault->secrets,
					 str_of(result->blocked_file));
	if (!str_trim(text).len)
		return true;
	result->blocker = text_repair(ws->arena, str_trim(text));
	return record_write(ws, result->id, "blocked.txt", text, e);
}

/* A writer's notes are filed at once, with no event. */
static bool left_a_note(const struct run_request *request, const char *started)
{
	const struct note_filter filter = {.project = request->task->file.project};
	note_summary_list notes = {0};
	struct err unreadable;

	notes_find(request->runner->ws, &filter, &notes, &unreadable);
	vec_each (note, &notes)
		if (str_equal(note->author, request->worker->actor.id) &&
		    strcmp(str_or(note->created, ""), started) >= 0)
			return true;
	return false;
}

static bool left_something(const struct run_request *request, const char *started,
			   const struct run_result *result)
{
	return result->events || result->kept.files || left_a_note(request, started);
}

/* Nobody watches a detached run, and an outcome of ok does not say whether it did anything. */
static const char *gist_of(const struct run_request *request, const char *started,
			   const struct run_result *result)
{
	if (!request->runner->detached)
		return NULL;
	if (result->blocker)
		return "blocked";
	if (result->exit.ending == ENDED_BY_TIMEOUT)
		return "timed out";
	if (result->outcome != RUN_OK)
		return NULL;
	return left_something(request, started, result) ? "done" : "no visible result";
}

static void classify(const struct run_request *request, const char *started,
		     struct run_result *result)
{
	struct arena *a = request->runner->ws->arena;
	enum sandbox_ending ending = result->exit.ending;

	if (ending == ENDED_BY_INTERRUPT)
		result->outcome = RUN_INTERRUPTED;
	else if (result->stop == STOP_KILLED)
		result->outcome = RUN_KILLED;
	else if (ending != ENDED_BY_ITSELF && result->stop != STOP_PROVIDER)
		result->outcome = RUN_STALLED;
	else if (result->kept.refusal)
		result->outcome = RUN_FAILED;
	else if (result->reason)
		result->outcome =
			left_something(request, started, result) ? RUN_PARTIAL : RUN_FAILED;
	if (result->kept.refusal && ending == ENDED_BY_ITSELF)
		result->reason =
			str_format(a, "made a change that is refused: %s", result->kept.refusal);
}

/* The lease goes last. If a step before that fails, the next user of the slot tries it again. */
static bool conclude(const struct run_request *request, const struct lease *lease,
		     const char *started, struct run_result *result, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	const struct slot *slot = &request->runner->slot;

	session_keep(request, result);
	if (!keep_blocked_file(request, result, e) || !slot_clear_home(slot, e) ||
	    (lease->branch && !lease->executor && !keep_work(slot, lease, &result->kept, e)))
		return err_wrap(e, "the agent's work is still in %s", slot->checkout.tree);
	if (lease->executor && !keep_harvest(slot, lease, &result->harvest, &result->kept, e))
		return err_wrap(e, "the agent's work is the tree %s", result->harvest.tree);
	if (!ending_await_children(ws, lease->run, e) || !count_events(request, started, result, e))
		return false;
	classify(request, started, result);
	if (!review_collect(request, result, e) ||
	    !run_record_finish(request, result, gist_of(request, started, result), e) ||
	    !vault_close(slot->vault, e))
		return false;
	if (request->hold)
		request->hold->concluded = true;
	return request->hold || lease_remove(ws->arena, slot->checkout.dir, e);
}

static bool vacate_slot(struct run_hold *hold, const struct runner *runner, struct err *e)
{
	bool concluded = hold->concluded;

	hold->concluded = false;
	control_close(&hold->control);
	return !concluded || lease_remove(runner->ws->arena, runner->slot.checkout.dir, e);
}

/* The lock goes last, so that whoever waits for it finds the claim and the slot free. */
bool run_hold_release(struct run_hold *hold, struct runner *runner, struct err *e)
{
	bool vacated = vacate_slot(hold, runner, e);

	runner_close(runner);
	if (hold->run)
		fd_close(&hold->lock);
	return vacated;
}

/* Adds what the agent was told in earlier turns, and was not given then. */
static bool add_messages(const struct run_request *request, message_list *told, struct str *prompt,
			 struct err *e)
{
	const struct workspace *ws = request->runner->ws;

	vec_each (run, &request->worker->runs)
		inbox_read(ws, *run, true, told);
	if (!told->len)
		return true;
	*prompt = str_of(
		str_format(ws->arena, "%.*s\n%s", STR_ARG(*prompt), inbox_text(ws->arena, told)));
	return launch_accepts_prompt(request->launch, *prompt, e);
}

static bool hand_over_lock(const struct run_request *request, const char *run, int *alive,
			   struct err *e)
{
	struct run_hold *hold = request->hold;
	bool linked = !hold->run || record_retry(request->runner->ws, hold->run, run, e);

	if (hold->run)
		fd_close(&hold->lock);
	hold->run = run;
	hold->lock = *alive;
	*alive = -1;
	return linked;
}

static bool start_and_supervise(const struct run_request *request, const struct lease *lease,
				const struct order *order, const struct launch_plan *plan,
				struct run_result *result, struct err *e)
{
	const struct runner *runner = request->runner;

	strv_push(runner->ws->arena, &request->worker->runs, result->id);
	if (!exposure_record(&request->worker->shown, result->id, e) ||
	    !run_record_start(request, order, plan, e))
		return false;
	if (runner->on_started)
		runner->on_started(runner, result->id);
	return supervisor_run(request, lease, order, plan, result, e);
}

/* With an executor the slot holds only the lease and the sockets, and *plan is NULL. */
static bool ready_slot(const struct run_request *request, const struct order *order,
		       struct launch_plan **plan, struct err *e)
{
	const struct runner *runner = request->runner;

	*plan = NULL;
	if (order->launch.executor)
		return slot_make_home(&runner->slot, e);
	*plan = arena_new(runner->ws->arena, struct launch_plan);
	return setup_for_agent(runner, order->setup, &order->state, e) &&
	       session_restore(request, e) && station_plan(runner, order, *plan, e);
}

bool run_execute(const struct run_request *request, struct run_result *result, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	const struct actor *agent = &request->worker->actor;
	const char *started = clock_stamp(ws->arena);
	struct lease lease = lease_for(request, id_ulid(ws->arena));
	auto_close int alive = -1;
	auto_control struct control own_control = {0};
	struct control *control = request->hold ? &request->hold->control : &own_control;
	message_list told = {0};
	struct launch_plan *plan;
	struct str prompt;
	struct err failure;

	*result = (struct run_result){.id = lease.run, .resumed = session_resumes(request)};
	request->runner->control = control;
	if ((!lease.executor && !runner_require_sandbox(request->runner, e)) ||
	    !run_prepare(request, &prompt, e) || !add_messages(request, &told, &prompt, e))
		return false;

	const struct order order = order_for(request, lease.run, prompt);
	if ((request->hold && !vacate_slot(request->hold, request->runner, e)) ||
	    !ready_slot(request, &order, &plan, e) ||
	    !lock_wait(ws, run_lock_name(ws->arena, lease.run), &alive, e) ||
	    !control_open(request->runner, lease.run, control, e) || !admit(request, &lease, e))
		return false;

	report_step(ws->report, "%s: %s started as %s (run %s)", request->phase, lease.runtime,
		    agent->id, lease.run);
	if ((!request->hold || hand_over_lock(request, lease.run, &alive, &failure)) &&
	    start_and_supervise(request, &lease, &order, plan, result, &failure)) {
		bool concluded = conclude(request, &lease, started, result, e);

		if (!result->failure && !result->lost && !session_did_not_resume(result))
			inbox_mark_delivered(ws, &told);
		return concluded;
	}

	result->reason = str_format(ws->arena, "could not be launched: %s", failure.text);
	conclude(request, &lease, started, result, e);
	*e = failure;
	return false;
}
