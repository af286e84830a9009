#include "plan/findings.h"

#include "plan/ballot.h"
#include "plan/sync.h"
#include "store/event_query.h"
#include "store/note_query.h"

struct finding {
	const char *title;
	const char *age;		 /* sorts oldest first */
	const struct note_summary *note; /* or else it is the pending */
	const char *event;
};

static void consider(struct finding *newest, const char *wanted, struct finding finding)
{
	if (finding.title &&
	    (wanted ? str_equal(finding.title, wanted) : vote_in(finding.title) == VOTE_SILENT) &&
	    (!newest->title || strcmp(finding.age, newest->age) >= 0))
		*newest = finding;
}

/* `wanted` is a title, or NULL for any. newest->title is NULL if nothing fits. */
static bool find_newest(const struct workspace *ws, const struct task *t, const char *wanted,
			struct finding *newest, struct err *e)
{
	const struct event_filter pending = {.task = t, .kind = "finding", .pending = true};
	note_summary_list notes;
	event_list events;

	*newest = (struct finding){0};
	if (!notes_find(ws, &(struct note_filter){.kind = "finding", .task = t}, &notes, e) ||
	    !events_find(ws, &pending, &events, e))
		return false;
	vec_each (note, &notes) {
		struct doc d;

		if (!note_load(ws, note, &d, e))
			return false;
		/* One sync gives many notes one time, and their events tell them apart. */
		const char *age = str_format(ws->arena, "%s %s", str_or(note->created, ""),
					     str_or(doc_get(&d, "source_event"), ""));
		consider(newest, wanted, (struct finding){note->title, age, note});
	}
	vec_each (event, &events) {
		const char *age =
			str_format(ws->arena, "%s %s", str_or(event->created, ""), event->id);

		consider(newest, wanted, (struct finding){event_gist(event), age, NULL, event->id});
	}
	return true;
}

bool finding_latest(const struct workspace *ws, const struct task *t, const char **title,
		    struct err *e)
{
	struct finding newest;

	if (!find_newest(ws, t, NULL, &newest, e))
		return false;
	*title = newest.title;
	return true;
}

bool finding_grade(struct workspace *ws, const struct actor *actor, const struct task *t,
		   const char *title, enum trust trust, const char **note, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct sync_counts counts;
	struct finding found;
	struct doc d;

	*note = NULL;
	if (!find_newest(ws, t, title, &found, e) ||
	    (found.event && !sync_event(ws, actor, found.event, &counts, e)) ||
	    !txn_begin(ws, &txn, e) || !find_newest(ws, t, title, &found, e))
		return false;
	if (found.event)
		report_warning(ws->report,
			       "the finding is still pending, so it has no trust; have the task's "
			       "owner run `dacli sync`");
	if (!found.note)
		return true;
	if (!note_load(ws, found.note, &d, e))
		return false;
	doc_set(&d, "trust", note_trust_names[trust]);
	txn_put(&txn, note_path(ws->arena, found.note), d.text);
	*note = found.note->id;
	return txn_commit(&txn, e);
}
