#include "plan/next.h"

#include <limits.h>

#include "prose/wording.h"
#include "store/project.h"

enum {
	MAX_LESSONS = 3
};

/* A lesson comes from another project, so notes are only looked at if a suggestion lies outside. */
static bool add_lessons(const struct workspace *ws, const char *project, struct advice *advice,
			struct err *e)
{
	struct arena *a = ws->arena;
	note_summary_list notes = {0};
	bool wanted = false;

	vec_each (suggestion, &advice->suggestions)
		wanted |= !str_equal(suggestion->task->node->task->file.project, project);
	if (wanted &&
	    !notes_find(ws, &(struct note_filter){project, .scope = "workspace"}, &notes, e))
		return false;

	strv *subjects = arena_alloc(a, notes.len, sizeof(*subjects));
	for (size_t i = 0; i < notes.len; i++)
		if (notes.items[i].title && !str_equal(notes.items[i].kind, "metric"))
			subjects[i] = wording_stems(a, notes.items[i].title);
	vec_each (suggestion, &advice->suggestions) {
		const struct task_summary *t = suggestion->task->node->task;
		strv subject = wording_stems(a, t->title);

		for (size_t i = 0; i < notes.len && suggestion->lessons.len < MAX_LESSONS; i++)
			if (!str_equal(notes.items[i].project, t->file.project) &&
			    wording_is_related(&subject, &subjects[i]))
				vec_push(a, &suggestion->lessons, notes.items[i]);
	}
	return true;
}

bool advise_next(const struct workspace *ws, const char *project, size_t limit,
		 struct advice *advice, struct err *e)
{
	struct agenda *agenda = &advice->agenda;
	int urgency = INT_MAX;
	strv projects;

	*advice = (struct advice){0};
	if (!agenda_build(ws, project, TASK_IN(TASK_OPEN), agenda, e) ||
	    !project_slugs(ws, &projects, e))
		return false;
	graph_report_unresolved(&agenda->schedule.graph);
	while (advice->suggestions.len < limit) {
		const struct scheduled_task *next = agenda_take(agenda);

		if (!next || next->urgency > urgency)
			break;
		urgency = next->urgency;
		vec_push(ws->arena, &advice->suggestions, {next});
	}
	vec_each (waiting, &agenda->waiting)
		advice->outranking += waiting->urgency < urgency;

	vec_each (source, &projects)
		if (!add_lessons(ws, *source, advice, e))
			return false;
	return true;
}
