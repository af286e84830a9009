#include "plan/board.h"

#include "plan/ready.h"

const char *const board_column_names[] = {"waiting", "ready", "active", "blocked", "done", NULL};

struct dealer {
	struct arena *arena;
	struct board *board;
	struct agenda agenda;
	strv words;
	bool *dealt; /* parallel to the agenda's graph */
};

static bool matches(const struct task_summary *t, const strv *words)
{
	vec_each (word, words)
		if (!strcasestr(t->title, *word) && !strcasestr(t->file.name, *word))
			return false;
	return true;
}

static void deal(struct dealer *d, enum board_column column, const struct task_summary *t,
		 bool critical)
{
	bool running = t->id && strv_has(&d->agenda.running, t->id);

	if (running && column < BOARD_ACTIVE)
		column = BOARD_ACTIVE;
	if (matches(t, &d->words))
		vec_push(d->arena, &d->board->columns[column], {t, critical});
}

static void deal_scheduled(struct dealer *d, enum board_column column, struct scheduled_task entry)
{
	const struct task_summary *t = entry.node->task;
	bool *dealt = &d->dealt[graph_index(&d->agenda.schedule.graph, entry.node)];

	if (!*dealt)
		deal(d, t->file.status == TASK_ACTIVE ? BOARD_ACTIVE : column, t, entry.critical);
	*dealt = true;
}

static int compare_completions(const void *x, const void *y)
{
	const struct task_summary *first = ((const struct card *)x)->task;
	const struct task_summary *second = ((const struct card *)y)->task;
	int order = strcmp(str_or(second->completed, ""), str_or(first->completed, ""));

	return order ? order : (first < second) - (first > second);
}

bool board_build(const struct workspace *ws, const char *project, const char *words,
		 struct board *board, struct err *e)
{
	struct dealer d = {ws->arena, board,
			   .words = strv_split(ws->arena, str_or(words, ""), ' ')};
	const struct schedule *schedule = &d.agenda.schedule;
	task_summary_list settled;

	*board = (struct board){0};
	if (!agenda_build(ws, project, TASK_IN(TASK_OPEN), &d.agenda, e) ||
	    !task_summaries(ws, project, TASK_IN(TASK_BLOCKED) | TASK_IN(TASK_DONE), &settled, e))
		return false;
	d.dealt = arena_alloc(ws->arena, schedule->graph.count, sizeof(*d.dealt));
	vec_each (entry, &d.agenda.unhindered)
		deal_scheduled(&d, BOARD_READY, *entry);
	vec_each (entry, &d.agenda.waiting)
		deal_scheduled(&d, BOARD_WAITING, *entry);
	for (size_t i = 0; i < schedule->graph.count; i++)
		deal_scheduled(&d, BOARD_WAITING,
			       schedule_entry(schedule, &schedule->graph.nodes[i]));
	vec_each (t, &settled)
		deal(&d, t->file.status == TASK_DONE ? BOARD_DONE : BOARD_BLOCKED, t, false);
	vec_sort(&board->columns[BOARD_DONE], compare_completions);
	return true;
}
