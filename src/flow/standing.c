#include "flow/standing.h"

#include "base/text.h"
#include "flow/forge.h"
#include "flow/job.h"
#include "flow/stage.h"
#include "flow/terms.h"
#include "plan/depend.h"
#include "plan/proposal.h"
#include "run/record.h"
#include "store/event_query.h"
#include "store/task_history.h"

struct task_standing {
	const struct task *task;
	struct project project;
	blocker_list blockers;
	struct branch branch;
	bool unlanded;
	const struct lease *lease; /* or NULL */
	bool locked;
	event_list proposals;
	const char *answer; /* the command for its open question, or NULL */
};

const char *standing_answer_command(struct arena *a, const char *question)
{
	return str_format(a, "dacli answer %s '<answer>'", question);
}

const char *standing_answer(const struct workspace *ws, const struct task *t)
{
	const struct event_filter open = {.task = t, .kind = "help", .pending = true, .newest = 1};
	event_list questions;
	struct err only_a_hint;

	return events_find(ws, &open, &questions, &only_a_hint) && questions.len
		       ? standing_answer_command(ws->arena, questions.items->id)
		       : NULL;
}

static const char *next_for_blocker(const struct task *t, const struct blocker *blocker)
{
	struct arena *a = t->doc.arena;

	if (blocker->on)
		return str_format(a, "dacli task status %s", task_file_ref(a, blocker->on));
	return str_format(a, "dacli task depend %s --remove %s", task_ref(t),
			  text_shell_word(a, blocker->spelling));
}

static const char *next_for_done(const struct task_standing *s, const char *missing_check)
{
	const struct task *t = s->task;

	if (!s->unlanded)
		return NULL;
	if (stage_of(t) == STAGE_HELD)
		return str_format(t->doc.arena, "dacli approve %s", task_ref(t));
	return str_format(t->doc.arena, "dacli merge --task %s%s", task_ref(t), missing_check);
}

/* What the engine blocked goes on as the engine said, and what a person did, at their word. */
static const char *next_for_blocked(const struct task_standing *s, const char *work)
{
	const struct task *t = s->task;
	enum work_stage stage = stage_of(t);

	if (s->answer)
		return s->answer;
	if (stage == STAGE_FAILED || (stage == STAGE_RUNNING && task_history(t).needs_only_answers))
		return work;
	return str_format(t->doc.arena, "dacli task unblock %s", task_ref(t));
}

static const char *next_command(const struct task_standing *s)
{
	const struct task *t = s->task;
	struct arena *a = t->doc.arena;
	const char *ref = task_ref(t);
	checkbox_list criteria = task_criteria(t);
	enum work_stage stage = stage_of(t);
	bool by_pull_request = task_lands_by_pr(t, &s->project);
	bool is_linked = project_is_linked(&s->project);
	const char *missing_check =
		stored_checks(t, &s->project).len ? "" : " --verify '<test command>'";
	const char *work = str_format(a, "dacli work --task %s%s", ref,
				      by_pull_request && !is_linked ? " --no-land" : "");

	if (s->lease)
		return str_format(a, "dacli logs %s", s->lease->run);
	if (s->locked)
		return "dacli runs list";
	if (s->unlanded && by_pull_request &&
	    (stage == STAGE_VERIFIED || t->file.status == TASK_DONE))
		return str_format(a, "dacli %s --task %s", is_linked ? "pr land" : "push", ref);
	if (stage == STAGE_IN_REVIEW && t->file.status == TASK_ACTIVE)
		return str_format(a, "dacli pr status --task %s", ref);
	if (t->file.status == TASK_DONE)
		return next_for_done(s, missing_check);
	if (s->blockers.len)
		return next_for_blocker(t, s->blockers.items);
	if (t->file.status == TASK_BLOCKED)
		return next_for_blocked(s, work);
	if (stage == STAGE_HELD)
		return str_format(a, "dacli approve %s", ref);
	for (size_t i = s->unlanded ? 0 : s->proposals.len; i-- > 0;) {
		const char *id = proposal_endorsement_id(a, &s->proposals.items[i]);

		if (id)
			return proposal_endorsement_command(t, id);
	}
	if (task_is_milestone(t) ||
	    (!s->unlanded && criteria.len && criteria_ticked(&criteria) == criteria.len))
		return str_format(a, "dacli task done %s", ref);
	return str_format(a, "%s%s", work, stage == STAGE_UNCHECKED ? missing_check : "");
}

const char *standing_next(const struct task *t, const struct project *project,
			  const char *unlanded_branch)
{
	return next_command(&(struct task_standing){t, *project, .branch.name = unlanded_branch,
						    .unlanded = unlanded_branch != NULL});
}

static void describe_blockers(const struct task_standing *s, struct datum *rows)
{
	vec_each (blocker, &s->blockers) {
		struct datum *row = push_object(rows);
		const struct task_file *on = blocker->on;

		put_text(row, "task",
			 on ? str_format(s->task->doc.arena, "%s/%s", on->project, on->name)
			    : blocker->spelling);
		put_text(row, "status", on ? task_status_names[on->status] : "unresolved");
	}
}

static const char *pull_request_in(struct arena *a, const char *entry)
{
	const char *url = strstr(entry, "https://");

	url = url ? str_dup(a, (struct str){url, strcspn(url, " )>")}) : "";
	return strstr(url, "/pull/") ? url : NULL;
}

/* What only the log knows. The last line of each kind counts, and a reopening forgets them. */
static void describe_history(const struct task *t, struct datum *described)
{
	strv entries = task_log_entries(t);
	const char *blocked = NULL;
	const char *verified = NULL;
	const char *pull_request = NULL;

	vec_each (entry, &entries) {
		if (str_after(*entry, "reopened by "))
			verified = pull_request = NULL;
		if (str_after(*entry, "blocked"))
			blocked = str_or(str_after(*entry, "blocked: "), *entry);
		verified = str_or(str_after(*entry, "verified by "), verified);
		pull_request = str_or(pull_request_in(t->doc.arena, *entry), pull_request);
	}
	put_text(described, "blocked", t->file.status == TASK_BLOCKED ? blocked : NULL);
	put_text(described, "stopped", stage_stopped_by(t));
	put_text(described, "verified", verified);
	put_text(described, "pr", pull_request);
}

static bool describe_last_run(const struct workspace *ws, const struct task *t,
			      struct datum *described, struct err *e)
{
	strv runs;

	if (!record_ids(ws, &runs, e))
		return false;

	const char *run = record_latest(ws, &runs, t);
	if (run)
		record_summarize(ws, run, put_object(described, "run"));
	return true;
}

static void describe_proposals(const struct task_standing *s, struct datum *rows)
{
	vec_each (event, &s->proposals) {
		struct datum *row = push_object(rows);

		put_text(row, "id", event->id);
		put_text(row, "kind", event->kind);
		put_text(row, "author", event->author);
		put_text(row, "proposal", proposal_endorsement_id(s->task->doc.arena, event));
	}
}

/* A stage is stored so as to resume from it, and may outlast what it names. */
static const char *stage_shown(const struct task_standing *s)
{
	enum work_stage stage = stage_of(s->task);

	if (s->lease || s->locked || (stage != STAGE_RUNNING && stage != STAGE_CHECKING))
		return stage_name(stage);
	return s->task->file.status == TASK_BLOCKED || stage_stopped_by(s->task) ? NULL
										 : "cut short";
}

bool standing_describe(const struct workspace *ws, const struct task *t, struct datum *described,
		       struct err *e)
{
	struct task_finder finder = task_finder_for(ws);
	struct task_standing s = {t, .locked = task_is_locked(ws, t)};
	lease_list live;

	if (!project_load(ws, t->file.project, &s.project, e) || !leases_live(ws, &live, e) ||
	    !task_branch_read(ws, t, &s.branch, &s.unlanded, e) ||
	    !events_find(ws, &(struct event_filter){.task = t, .pending = true}, &s.proposals, e) ||
	    !describe_last_run(ws, t, described, e))
		return false;
	s.lease = task_lease(&live, t);
	if (t->file.status != TASK_DONE)
		s.blockers = depend_blockers(&finder, t);
	if (t->file.status == TASK_BLOCKED && task_history(t).needs_only_answers)
		s.answer = standing_answer(ws, t);

	put_text(described, "owner", task_owner(t));
	put_bool(described, "aggregate", task_is_milestone(t));
	put_text(described, "stage", stage_name(stage_of(t)));
	put_text(described, TEXT_ONLY "stage", stage_shown(&s));
	put_bool(described, "busy", s.lease || s.locked);
	describe_blockers(&s, put_array(described, "blockers"));
	put_text(described, "branch", s.branch.commit ? s.branch.name : NULL);
	put_bool(described, "unlanded", s.unlanded);
	put_list(described, "checks", stored_checks(t, &s.project).items);
	describe_history(t, described);
	describe_proposals(&s, put_array(described, "proposals"));
	put_text(described, "next", next_command(&s));
	return true;
}
