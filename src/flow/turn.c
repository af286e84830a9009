#include "flow/turn.h"

#include "land/criteria.h"
#include "plan/sync.h"
#include "run/attempts.h"
#include "store/event_query.h"

/* A task that needs this many turns is probably several tasks. */
enum {
	TURN_TO_SUGGEST_SPLIT = 3
};

static bool hold_run(struct job *job, struct run_request *request, struct run_result *run,
		     struct err *e)
{
	struct attempts attempts;

	if (!attempts_run(request, &job->launch, &attempts, e))
		return false;
	job_add_cost(job, &attempts.cost);
	job->spent = request->spent;
	*run = attempts.last;
	return true;
}

/* A script has no session to miss, and pays for no brief. */
static void announce_delivery(const struct run_request *request)
{
	const struct adapter *adapter = &request->launch->adapter;
	struct reporter *report = request->runner->ws->report;

	if (session_resumes(request))
		report_step(report, "%s: resuming the session, with only the correction",
			    request->phase);
	else if (request->turn > 1 && (adapter->usage_format || session_is_supported(adapter)))
		report_step(report, "%s: %s %s, so the whole brief is sent again", request->phase,
			    adapter->name,
			    session_is_supported(adapter) ? "left no session" : "cannot resume");
}

/* A turn follows a question only once it is answered, and only a brief holds the answer. */
static bool asked_in_session(const struct job *job, bool *asked, struct err *e)
{
	const struct event_filter latest = {
		.task = &job->task, .kind = "help", .author = job->session.agent, .newest = 1};
	event_list questions;

	if (!events_outline(job->runner->ws, &latest, &questions, e))
		return false;
	*asked = questions.len && strcmp(questions.items[0].id, job->session.run) > 0;
	return true;
}

static bool deliver(struct job *job, struct run_request *request, struct run_result *run,
		    struct err *e)
{
	bool asked = false;

	if (session_resumes(request) && !asked_in_session(job, &asked, e))
		return false;
	if (asked) {
		report_step(job->runner->ws->report,
			    "%s: the whole brief is sent again, with the answer", request->phase);
		session_forget(&job->session, &job->runner->slot);
	} else {
		announce_delivery(request);
	}
	if (!hold_run(job, request, run, e))
		return false;
	if (!session_did_not_resume(run))
		return true;
	report_step(
		job->runner->ws->report,
		"%s: the session did not resume (the agent %s), so the whole brief is sent again",
		request->phase, run->reason);
	session_forget(&job->session, &job->runner->slot);
	return hold_run(job, request, run, e);
}

/* A complaint names only the first fault, and a supervised agent hears all that is still open. */
static bool add_unmet_criteria(struct job *job, struct run_request *request, struct err *e)
{
	const struct workspace *ws = job->runner->ws;
	struct arena *a = ws->arena;
	strv open;

	if (!request->correction)
		return true;
	if (!criteria_unattested(ws, &job->task, NULL, &request->checks, &open, e))
		return false;
	if (open.len)
		request->correction =
			str_format(a, "%s\n\nUnmet criteria:\n\n%s", request->correction,
				   markdown_quote(a, str_join(a, open.items, "\n")));
	return true;
}

bool turn_take(struct job *job, struct run_request *request, struct run_result *run, struct err *e)
{
	struct workspace *ws = job->runner->ws;
	struct sync_counts synced;

	request->session = &job->session;
	request->spent = job->spent;
	request->quoted = job->reviews;
	if (!job->options->supervised)
		return deliver(job, request, run, e);
	if (request->turn == TURN_TO_SUGGEST_SPLIT)
		report_step(ws->report,
			    "%s: this task should be decomposed; see `dacli task decompose %s`",
			    request->phase, task_ref(&job->task));
	return add_unmet_criteria(job, request, e) && deliver(job, request, run, e) &&
	       sync_events(ws, job->runner->caller, &synced, e);
}
