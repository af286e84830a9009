/* Signs that the work is going badly, though every file is sound. */
#include "doctor/checks.h"
#include "store/agent.h"
#include "store/event_query.h"
#include "store/note.h"
#include "store/project.h"
#include "store/risk.h"

enum {
	MANY_ACTIVE = 3,
	MANY_FINDINGS = 5,
};

struct progress {
	int counts[TASK_STATUS_COUNT];
	const struct task_summary *open_must, *active_lesser;
};

bool exam_is_orphaned(const struct exam *exam, const struct task_summary *t)
{
	if (!t->owner || str_equal(t->owner, ROOT_AGENT) || str_equal(t->owner, "loop"))
		return false;
	vec_each (lease, &exam->live)
		if (str_equal(lease->agent, t->owner))
			return false;
	return true;
}

static void check_task(const struct exam *exam, const struct task_summary *t,
		       struct progress *progress)
{
	enum task_status status = t->file.status;
	bool must = str_equal(t->priority, "must");

	progress->counts[status]++;
	if (status == TASK_OPEN && must && !progress->open_must)
		progress->open_must = t;
	if (status == TASK_ACTIVE && !must && !progress->active_lesser)
		progress->active_lesser = t;
	if (status == TASK_DONE && t->claimant && !t->completed)
		complain(exam, "broken-calibration-span",
			 "%s was claimed and is done, but its log has no `completed by` line; add "
			 "one",
			 exam_task_name(exam, t));
	if (status != TASK_DONE && t->priority && str_index(task_priority_names, t->priority) < 0)
		complain(exam, "unknown-priority",
			 "%s has the priority '%s', which ranks last; make it one of %s",
			 exam_task_name(exam, t), t->priority,
			 str_join(exam->ws->arena, task_priority_names, ", "));
	if (status != TASK_DONE && exam_is_orphaned(exam, t))
		complain(exam, "orphaned-task",
			 "%s belongs to %s, which is not running; root can take it with `dacli "
			 "task takeover`",
			 exam_task_name(exam, t), t->owner);
}

/* `first` is the project's first among the exam's tasks, or NULL. */
static bool check_progress(const struct exam *exam, const char *project,
			   const struct task_summary *first, struct err *e)
{
	struct progress progress = {0};
	strv findings;

	for (const struct task_summary *t = first; t && str_equal(t->file.project, project); t++)
		if (!t->facts.broken && !t->shadowed)
			check_task(exam, t, &progress);
	if (progress.open_must && progress.active_lesser)
		complain(exam, "cart-before-the-horse",
			 "%s is active while %s, a must, is open; start that first",
			 exam_task_name(exam, progress.active_lesser),
			 exam_task_name(exam, progress.open_must));
	if (progress.counts[TASK_DONE])
		return true;
	if (progress.counts[TASK_ACTIVE] >= MANY_ACTIVE)
		complain(exam, "burning-across", "%s has %d active tasks and none done; finish one",
			 project, progress.counts[TASK_ACTIVE]);
	if (!workspace_names(exam->ws, note_folder(exam->ws->arena, project, "finding"), &findings,
			     e))
		return false;
	if (findings.len >= MANY_FINDINGS)
		complain(exam, "analysis-paralysis",
			 "%s has %zu findings and no task done; act on one", project, findings.len);
	return true;
}

static bool check_risks(const struct exam *exam, const char *project, struct err *e)
{
	risk_list risks;

	if (!risks_load(exam->ws, project, &risks, e))
		return false;
	vec_each (risk, &risks)
		if (risk->rank == 1 && !risk->action)
			complain(exam, "unmanaged-risk",
				 "%s/%s has rank 1 and no action; write one under its Action "
				 "heading",
				 project, risk->slug);
	return true;
}

bool check_process(const struct exam *exam, struct err *e)
{
	const struct event_filter open_questions = {.kind = "help", .pending = true};
	struct map first_of = {exam->ws->arena};
	int unanswered = 0;
	strv projects;

	if (!project_slugs(exam->ws, &projects, e) ||
	    !events_count(exam->ws, &open_questions, &unanswered, e))
		return false;
	vec_each (t, &exam->tasks)
		if (t == exam->tasks.items || !str_equal(t->file.project, t[-1].file.project))
			map_put(&first_of, t->file.project, t);
	vec_each (project, &projects)
		if (!check_progress(exam, *project, map_get(&first_of, *project), e) ||
		    !check_risks(exam, *project, e))
			return false;
	if (unanswered)
		complain(exam, "unanswered-questions", "%d open; see `dacli threads`", unanswered);
	return true;
}
