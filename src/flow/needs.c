#include "flow/needs.h"

#include "base/json.h"
#include "flow/stage.h"
#include "flow/standing.h"
#include "plan/proposal.h"
#include "plan/task_work.h"
#include "store/event_query.h"
#include "store/task_finder.h"
#include "store/task_history.h"

/* A reviewer's proposal is one pending comment among many. */
enum {
	COMMENTS_SEARCHED = 500
};

const char *const need_kind_names[] = {"question", "approval", "proposal", "parked", NULL};

struct search {
	const struct workspace *ws;
	const project_list *projects;
	struct needs *needs;
	struct task_finder finder;
	struct map asked; /* the subjects of open questions */
};

static bool has_room(const struct search *s, enum need_kind kind)
{
	return s->needs->listed[kind].len < NEEDS_LISTED;
}

static void add(struct search *s, enum need_kind kind, struct need need)
{
	if (has_room(s, kind))
		vec_push(s->ws->arena, &s->needs->listed[kind], need);
	s->needs->totals[kind]++;
}

static void add_event(struct search *s, enum need_kind kind, const struct event *event,
		      const char *text, const char *command)
{
	add(s, kind,
	    (struct need){task_finder_get(&s->finder, event->about), event->id, event->author, text,
			  command});
}

/* Loads the newest that are pending, and enters the rest in the total of `kind`. */
static bool find_pending(struct search *s, const char *event_kind, enum need_kind kind,
			 event_list *events, struct err *e)
{
	struct event_filter filter = {.kind = event_kind, .pending = true, .newest = NEEDS_LISTED};
	int count = 0;

	if (!events_find(s->ws, &filter, events, e) ||
	    (events->len == NEEDS_LISTED && !events_count(s->ws, &filter, &count, e)))
		return false;
	s->needs->totals[kind] += count > NEEDS_LISTED ? count - NEEDS_LISTED : 0;
	return true;
}

static bool add_questions(struct search *s, struct err *e)
{
	const struct event_filter open = {.kind = "help", .pending = true};
	event_list questions;

	if (!find_pending(s, open.kind, NEED_QUESTION, &questions, e))
		return false;
	vec_each (question, &questions)
		add_event(s, NEED_QUESTION, question, question->body,
			  standing_answer_command(s->ws->arena, question->id));
	return !questions.len || events_tally(s->ws, &open, EVENTS_BY_SUBJECT, &s->asked, e);
}

static bool add_definitions(struct search *s, struct err *e)
{
	struct arena *a = s->ws->arena;
	event_list proposals;

	if (!find_pending(s, PROPOSAL_EVENT, NEED_PROPOSAL, &proposals, e))
		return false;
	vec_each (proposal, &proposals) {
		json_auto_t *call = js_parse_object(str_of(proposal->body));

		add_event(s, NEED_PROPOSAL, proposal,
			  str_format(a, "`%s` is proposed; read it first with `dacli proposals`",
				     str_or(js_get(call, "command"), "?")),
			  str_format(a, "dacli events apply %s", proposal->id));
	}
	return true;
}

static bool add_endorsements(struct search *s, struct err *e)
{
	const struct event_filter pending = {
		.kind = "comment", .pending = true, .newest = COMMENTS_SEARCHED};
	event_list comments;

	if (!events_find(s->ws, &pending, &comments, e))
		return false;
	vec_each (comment, &comments) {
		const char *id = proposal_endorsement_id(s->ws->arena, comment);
		const struct task *t = id ? task_finder_get(&s->finder, comment->about) : NULL;

		if (t && t->file.status != TASK_DONE)
			add_event(s, NEED_PROPOSAL, comment, "a reviewer proposes to accept it",
				  proposal_endorsement_command(t, id));
	}
	return true;
}

/* The last line of its log that starts with `start`, or else `otherwise`. */
static const char *logged(const struct task *t, const char *start, const char *otherwise)
{
	strv entries = task_log_entries(t);

	for (size_t i = entries.len; i-- > 0;)
		if (str_after(entries.items[i], start))
			return entries.items[i];
	return otherwise;
}

static const char *why_parked(const struct task *t)
{
	if (t->file.status == TASK_BLOCKED)
		return logged(t, "blocked", "blocked");
	if (t->file.status == TASK_OPEN)
		return logged(t, STAGE_STOPPED_ENTRY, STAGE_STOPPED_ENTRY);
	switch (stage_of(t)) {
	case STAGE_HELD:
		return logged(t, "waiting for approval", "waiting for approval");
	case STAGE_WAITING:
		return logged(t, "waiting to land", "waiting to land");
	case STAGE_UNCHECKED:
		return logged(t, "stopped at its branch", "stopped at its branch");
	case STAGE_VERIFIED:
		return "verified, and not landed";
	case STAGE_IN_REVIEW:
		return "its pull request is open";
	default:
		return "the dacli that worked on it has gone";
	}
}

static void add_task(struct search *s, enum need_kind kind, const struct task *t)
{
	const char *branch = stage_is_finished(stage_of(t)) ? t->file.name : NULL;

	vec_each (project, s->projects)
		if (str_equal(project->slug, t->file.project))
			add(s, kind,
			    (struct need){t, .text = why_parked(t),
					  .command = standing_next(t, project, branch)});
}

/* NULL if it has just been removed or broken, which the next picture will know. */
static const struct task *load(const struct search *s, const struct task_summary *summary)
{
	struct task *t = arena_new(s->ws->arena, struct task);
	struct err gone;

	return task_load(s->ws, &summary->file, t, &gone) ? t : NULL;
}

static void add_staged(struct search *s, const struct task_summary *summary)
{
	/* In this order, a job that ends meanwhile is not taken for one that died. */
	bool locked = task_id_is_locked(s->ws, summary->id);
	const struct task *t = load(s, summary);

	if (!t || !stage_of(t) || t->file.status == TASK_BLOCKED)
		return;
	if (locked)
		vec_push(s->ws->arena, &s->needs->in_hand, *t);
	else if (stage_of(t) == STAGE_HELD &&
		 (t->file.status != TASK_DONE || doc_get(&t->doc, HELD_INTO_KEY)))
		add_task(s, NEED_APPROVAL, t);
	else if (t->file.status == TASK_ACTIVE || stage_stopped_by(t))
		add_task(s, NEED_PARKED, t);
}

/* One that an answer would unblock is there already, as its question. */
static void add_blocked(struct search *s, const struct task_summary *summary)
{
	bool is_asked = map_get(&s->asked, summary->id);

	if (!is_asked && !has_room(s, NEED_PARKED)) {
		s->needs->totals[NEED_PARKED]++;
		return;
	}

	const struct task *t = load(s, summary);
	if (t && t->file.status == TASK_BLOCKED &&
	    !(is_asked && task_history(t).needs_only_answers))
		add_task(s, NEED_PARKED, t);
}

bool needs_gather(const struct workspace *ws, const project_list *projects, struct needs *needs,
		  struct err *e)
{
	struct search s = {ws, projects, needs, task_finder_for(ws), {ws->arena}};
	task_summary_list staged;
	task_summary_list blocked;

	*needs = (struct needs){0};
	if (!add_questions(&s, e) || !add_definitions(&s, e) || !add_endorsements(&s, e) ||
	    !task_summaries_staged(ws, &staged, e) ||
	    !task_summaries(ws, NULL, TASK_IN(TASK_BLOCKED), &blocked, e))
		return false;
	vec_each (summary, &staged)
		add_staged(&s, summary);
	vec_each (summary, &blocked)
		add_blocked(&s, summary);
	return true;
}
