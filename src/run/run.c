#include "run/run.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/id.h"
#include "run/admission.h"
#include "run/conclusion.h"
#include "run/control.h"
#include "run/inbox.h"
#include "run/record.h"
#include "run/run_record.h"
#include "run/session.h"
#include "run/setup.h"
#include "run/station.h"
#include "run/supervisor.h"
#include "store/exposure.h"
#include "store/lock.h"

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
	struct lease lease = run_lease(request, id_ulid(ws->arena));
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

	const struct order order = order_for(request, &lease, prompt);
	if ((request->hold && !vacate_slot(request->hold, request->runner, e)) ||
	    !ready_slot(request, &order, &plan, e) ||
	    !lock_wait(ws, run_lock_name(ws->arena, lease.run), &alive, e) ||
	    !control_open(request->runner, lease.run, control, e) || !run_admit(request, &lease, e))
		return false;

	report_step(ws->report, "%s: %s started as %s (run %s)", request->phase, lease.runtime,
		    agent->id, lease.run);
	if ((!request->hold || hand_over_lock(request, lease.run, &alive, &failure)) &&
	    start_and_supervise(request, &lease, &order, plan, result, &failure)) {
		bool concluded = run_conclude(request, &lease, started, result, e);

		if (!result->failure && !result->lost && !session_did_not_resume(result))
			inbox_mark_delivered(ws, &told);
		return concluded;
	}

	result->reason = str_format(ws->arena, "could not be launched: %s", failure.text);
	run_conclude(request, &lease, started, result, e);
	*e = failure;
	return false;
}
