#include <sys/param.h>

#include "commands/task_result.h"
#include "dashboard/api.h"
#include "dashboard/layout.h"
#include "dashboard/rows.h"
#include "flow/standing.h"
#include "land/check.h"
#include "plan/board.h"
#include "plan/estimate.h"
#include "run/record.h"
#include "store/run_query.h"

enum {
	TASK_RUNS_SHOWN = 50
};

static void describe_card(struct arena *a, const struct task_summary *t, bool critical,
			  struct datum *row)
{
	describe_task_summary(t, row);
	put_text(row, "ref", task_file_ref(a, &t->file));
	put_bool(row, "critical", critical);
	if (task_points(t))
		put_real(row, "te", task_points(t));
}

bool api_board(const struct request *request, struct datum *result, struct err *e)
{
	struct datum *columns = put_array(result, "columns");
	struct board board;

	if (!board_build(request->ws, request->project, request->words, &board, e))
		return false;
	for (size_t i = 0; i < BOARD_COLUMNS; i++) {
		const card_list *cards = &board.columns[i];
		struct datum *column = push_object(columns);
		struct datum *rows = put_array(column, "tasks");

		put_text(column, "name", board_column_names[i]);
		put_int(column, "total", (long long)cards->len);
		for (size_t n = 0; n < MIN(cards->len, (size_t)request->limit); n++) {
			const struct card *card = &cards->items[n];
			describe_card(request->ws->arena, card->task, card->critical,
				      push_object(rows));
		}
	}
	return true;
}

static void describe_diagram(struct arena *a, const struct diagram *diagram, struct datum *result)
{
	const struct schedule *schedule = &diagram->schedule;
	struct datum *tasks = put_array(result, "tasks");
	struct datum *arrows = put_array(result, "arrows");
	struct err untimed;

	vec_each (entry, &diagram->tasks) {
		const struct task_file *behind = diagram_blocked_dependency(entry->node);
		struct datum *row = push_object(tasks);

		describe_card(a, entry->node->task, entry->critical, row);
		put_text(row, "behind", behind ? task_file_ref(a, behind) : NULL);
		if (schedule_is_timed(schedule))
			put_real(row, "slack", entry->slack);
	}
	vec_each (arrow, &diagram->arrows) {
		struct datum *row = push_object(arrows);

		put_int(row, "from", (long long)arrow->from);
		put_int(row, "to", (long long)arrow->to);
		put_text(row, "type", edge_type_names[arrow->type]);
		put_bool(row, "critical", arrow->critical);
	}
	put_int(result, "unlinked", (long long)diagram->unlinked);
	put_int(result, "tasks_left_out", (long long)diagram->tasks_left_out);
	put_int(result, "arrows_left_out", (long long)diagram->arrows_left_out);
	if (schedule_check_acyclic(schedule, &untimed) && schedule_check_sized(schedule, &untimed))
		put_real(result, "duration", schedule_duration(schedule));
	else
		put_text(result, "untimed", untimed.text);
}

bool api_graph(const struct request *request, struct datum *result, struct err *e)
{
	struct arena *a = request->ws->arena;
	struct diagram diagram;

	if (!diagram_build(request->ws, request->project, &diagram, e))
		return false;
	graph_report_unresolved(&diagram.schedule.graph);
	describe_diagram(a, &diagram, result);
	return !diagram.tasks.len || layout_diagram(a, &diagram, put_object(result, "layout"), e);
}

bool api_burndown(const struct request *request, struct datum *result, struct err *e)
{
	struct datum *points = put_array(result, "points");
	struct datum *tasks = put_array(result, "tasks");
	struct burndown burndown;

	if (!burndown_trace(request->ws, request->project, &burndown, e))
		return false;
	describe_steps(&burndown.steps, result);
	put_int(result, "unsized", burndown.unsized);
	for (size_t i = 0; i <= burndown.steps.count; i++) {
		put_real(points, NULL, burndown.left[i].points);
		put_int(tasks, NULL, burndown.left[i].tasks);
	}
	return true;
}

static bool describe_runs_of(const struct workspace *ws, const struct task *t, struct datum *rows,
			     struct err *e)
{
	run_summary_list runs;

	if (!run_summaries(ws, &runs, e))
		return false;
	for (size_t i = runs.len; i-- > 0 && rows->len < TASK_RUNS_SHOWN;)
		if (t->id && str_equal(runs.items[i].task, t->id))
			describe_run(ws, runs.items[i].id, NULL, push_object(rows));
	return true;
}

bool api_task(const struct request *request, struct datum *result, struct err *e)
{
	const struct workspace *ws = request->ws;
	struct task t;

	if (!task_find(ws, request->ref, NULL, &t, e))
		return false;

	const struct task_summary summary = task_summarize(&t);
	describe_card(ws->arena, &summary, false, result);
	describe_criteria(&t, put_array(result, "acceptance"));
	put_text(result, "description", task_description(&t));
	put_text(result, "log", doc_section(&t.doc, "Log"));
	evidence_describe(&t, put_array(result, "evidence"));
	return standing_describe(ws, &t, result, e) &&
	       describe_runs_of(ws, &t, put_array(result, "runs"), e);
}
