#include "flow/escalation.h"

#include "plan/questions.h"
#include "store/event_query.h"

#define SUBJECT "supervision "

bool escalation_file(const struct job *job, struct err *e)
{
	struct workspace *ws = job->runner->ws;
	struct event question;

	return !str_after(job->reason, STALLED) ||
	       question_escalate(ws, job->runner->caller, &job->task,
				 str_format(ws->arena, SUBJECT "%s", job->reason), &question, e);
}

static bool has_stalled(const struct task *t)
{
	strv entries = task_log_entries(t);

	vec_each (entry, &entries)
		if (str_after(*entry, "blocked: " STALLED))
			return true;
	return false;
}

bool escalation_withdraw(const struct job *job, struct txn *txn, struct err *e)
{
	const char *caller = job->runner->caller->id;
	const struct event_filter own = {
		.task = &job->task, .kind = "help", .author = caller, .pending = true};
	event_list questions = {0};

	if (has_stalled(&job->task) && !events_find(txn->ws, &own, &questions, e))
		return false;
	vec_each (question, &questions)
		if (question_is_escalation(question) && strstr(question->body, SUBJECT STALLED))
			event_append(txn, &(struct event){.kind = "dismissal",
							  .author = caller,
							  .about = question->id,
							  .body = "the task was taken up again"});
	return true;
}
