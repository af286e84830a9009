#include <sys/param.h>

#include "commands/listing.h"
#include "commands/spread_result.h"
#include "plan/calibration.h"
#include "plan/estimate.h"
#include "plan/next.h"
#include "plan/outline.h"

enum {
	DEFAULT_PARALLEL = 3,
	MAX_WAITING_SHOWN = 5,
	MAX_INDENTED_DEPTH = 20, /* beyond it, the text of a chain would grow with its square */
};

struct schedule_args {
	struct project *project;
	struct task *task;
	int parallel;
};

#define PROJECT_OPTION                                                                             \
	OPT_PROJECT(struct schedule_args, project, "project", "p", "Only this project's")

static void describe_suggestion(const struct advice *advice, const struct suggestion *suggestion,
				bool qualify, struct datum *row)
{
	describe_listed_task(suggestion->task->node->task, qualify, row);
	put_int(row, "rank", suggestion - advice->suggestions.items + 1);
	if (schedule_is_timed(&advice->agenda.schedule)) {
		put_real(row, "slack", suggestion->task->slack);
		put_bool(row, "critical", suggestion->task->critical);
	}

	struct datum *lessons = put_array(row, "lessons");
	vec_each (note, &suggestion->lessons) {
		struct datum *lesson = push_object(lessons);

		put_text(lesson, "project", note->project);
		put_text(lesson, "id", note->id);
		put_text(lesson, "title", note->title);
	}
}

static void describe_waiting(struct arena *a, const struct node *node, bool qualify,
			     struct datum *row)
{
	struct datum *causes =
		put_array(describe_listed_task(node->task, qualify, row), "waits_on");

	vec_each (dependency, &node->dependencies)
		if (edge_hinders(dependency->type, dependency->file))
			put_text(causes, NULL,
				 dependency->file ? task_full_name(a, dependency->file)
						  : dependency->spelling);
}

static bool run_next(struct ctx *c, void *parsed, struct err *e)
{
	const struct schedule_args *args = parsed;
	struct advice advice;
	struct err unsized;
	bool qualify;

	if (!listing_spans_projects(c, args->project, &qualify, e) ||
	    !advise_next(c->ws, slug_or_all(args->project),
			 (size_t)(args->parallel ? args->parallel : DEFAULT_PARALLEL), &advice, e))
		return false;
	const struct schedule *schedule = &advice.agenda.schedule;
	if (advice.suggestions.len && !schedule_check_sized(schedule, &unsized))
		report_step(c->report, "slack is skipped: %s",
			    schedule->unsized.len < schedule->graph.count
				    ? unsized.text
				    : "no task has an estimate");

	struct datum *ready = put_array(result_object(c), "ready");
	vec_each (suggestion, &advice.suggestions)
		describe_suggestion(&advice, suggestion, qualify, push_object(ready));

	struct datum *waiting = put_array(c->result, "waiting");
	size_t shown = MIN(advice.outranking, MAX_WAITING_SHOWN);
	for (size_t i = 0; i < shown; i++)
		describe_waiting(c->arena, advice.agenda.waiting.items[i].node, qualify,
				 push_object(waiting));
	if (advice.outranking > shown)
		put_int(c->result, "more_waiting", (long long)(advice.outranking - shown));
	return schedule_check_acyclic(schedule, e);
}

COMMAND(next) = {
	.path = "next",
	.area = AREA_TASKS,
	.summary = "Suggest the tasks to start now, by priority and then by slack",
	.example = "dacli next --parallel 2",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct schedule_args, PROJECT_OPTION,
		OPT_NUMBER(struct schedule_args, parallel, "parallel", "N",
			   "The most tasks to suggest; 3 by default")),
	.run = run_next,
	.view = "{#ready}{rank}. " LISTED_TASK "{#priority}  {priority}{/}"
		"{#slack}  · slack {slack:.1}{/}{#critical} (critical path){/}\n"
		"{#lessons}   lesson from {project}: {title} ({id})\n{/}{/}"
		"{^ready}nothing is ready\n{/}"
		"{#waiting}waiting: " LISTED_TASK "{#priority} ({priority}){/} on {waits_on}\n{/}"
		"{#more_waiting}waiting: {more_waiting} more\n{/}",
};

static bool run_critical_path(struct ctx *c, void *parsed, struct err *e)
{
	const struct schedule_args *args = parsed;
	struct timetable timetable;
	bool qualify;

	if (!listing_spans_projects(c, args->project, &qualify, e) ||
	    !timetable_build(c->ws, slug_or_all(args->project), &timetable, e))
		return false;
	put_real(result_object(c), "duration", timetable.duration);

	struct datum *rows = put_array(c->result, "tasks");
	vec_each (t, &timetable.tasks) {
		struct datum *row = describe_listed_task(t->node->task, qualify, push_object(rows));

		put_real(row, "te", t->points);
		put_real(row, "early_start", t->early_start);
		put_real(row, "early_finish", t->early_finish);
		put_real(row, "slack", t->slack);
		put_bool(row, "critical", t->critical);
	}
	return true;
}

COMMAND(critical_path) = {
	.path = "critical-path",
	.area = AREA_PLANNING,
	.summary = "Schedule the open and active tasks, and star those with no slack",
	.example = "dacli critical-path",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct schedule_args, PROJECT_OPTION),
	.run = run_critical_path,
	.view = "project duration: {duration:.1} (Te units)\n"
		"{#tasks}{#critical}★{/}{^critical} {/} " LISTED_TASK "\tTe {te:.1}\t"
		"ES {early_start:.1}\tEF {early_finish:.1}\tslack {slack:.1}\n{/}",
};

static void put_range(struct datum *parent, const char *key, struct range range)
{
	struct datum *bounds = put_object(parent, key);

	put_real(bounds, "low", range.low);
	put_real(bounds, "high", range.high);
}

static void put_empirical(struct datum *parent, const struct outlook *outlook)
{
	if (!outlook->hours.calibrated)
		return;

	struct datum *empirical = put_object(parent, "empirical");
	put_text(empirical, "band", outlook->band);
	put_spread(empirical, "hours", &outlook->hours);
	if (outlook->tokens.calibrated)
		put_spread(empirical, "output_tokens", &outlook->tokens);
}

static bool run_estimate(struct ctx *c, void *parsed, struct err *e)
{
	const struct schedule_args *args = parsed;
	struct forecast forecast;
	struct outlook outlook;

	if (!task_forecast(c->ws, args->task, &forecast, e) ||
	    !calibration_outlook(c->ws, args->task, NULL, &outlook, e))
		return false;
	describe_task(args->task, result_object(c));
	put_real(c->result, "optimistic", forecast.points.optimistic);
	put_real(c->result, "probable", forecast.points.probable);
	put_real(c->result, "pessimistic", forecast.points.pessimistic);
	put_real(c->result, "te", forecast.expected);
	put_real(c->result, "sigma", forecast.deviation);
	put_range(c->result, "range", forecast.likely);
	put_text(c->result, "stage", forecast.stage);
	put_range(c->result, "cone", forecast.cone);
	put_empirical(c->result, &outlook);
	return true;
}

#define TOKENS_VIEW "{#output_tokens}    " SPREAD_VIEW(".0", "output tokens") "\n{/}"
#define HOURS_VIEW "{#hours}    " SPREAD_VIEW(".2", "hours") "\n{/}"

COMMAND(estimate) = {
	.path = "estimate",
	.area = AREA_PLANNING,
	.summary = "Show a task's expected size, and how far off that may be",
	.example = "dacli estimate 1",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct schedule_args, TASK_ARG(struct schedule_args)),
	.run = run_estimate,
	.view = TASK_NAME
	"\n  three-point: {optimistic} / {probable} / {pessimistic}\n"
	"  Te {te:.1} · σ {sigma:.1} · 1σ range {#range}{low:.1}–{high:.1}{/}\n"
	"  cone ({stage}): {#cone}{low:.1}–{high:.1}{/}\n"
	"{#empirical}  empirical band ({band}), which outweighs the above:\n" TOKENS_VIEW HOURS_VIEW
	"{/}",
};

static const char *indent_for(struct arena *a, size_t depth)
{
	if (depth <= MAX_INDENTED_DEPTH)
		return str_format(a, "%*s", 2 * (int)depth, "");
	return str_format(a, "%*s(depth %zu) ", 2 * MAX_INDENTED_DEPTH, "", depth);
}

static bool run_wbs(struct ctx *c, void *parsed, struct err *e)
{
	const struct schedule_args *args = parsed;
	outline rows;
	bool qualify;

	if (!listing_spans_projects(c, args->project, &qualify, e) ||
	    !outline_build(c->ws, slug_or_all(args->project), &rows, e))
		return false;
	result_array(c);
	vec_each (line, &rows) {
		const struct node *node = line->node;
		struct datum *row =
			describe_listed_task(node->task, qualify, push_object(c->result));

		put_int(row, "depth", (long long)line->depth);
		put_text(row, TEXT_ONLY "indent", indent_for(c->arena, line->depth));
		put_text(row, "parent", node->parent ? node->parent->task->id : NULL);
		if (task_points(node->task))
			put_real(row, "te", task_points(node->task));
	}
	return true;
}

COMMAND(wbs) = {
	.path = "wbs",
	.area = AREA_PLANNING,
	.summary = "Show the tasks as a tree, each below its parent",
	.example = "dacli wbs",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct schedule_args, PROJECT_OPTION),
	.run = run_wbs,
	.view = "{#.}{" TEXT_ONLY "indent}" LISTED_TASK " [{status}]{#te}  Te {te:.1}{/}\n{/}",
};
