#include <sys/param.h>

#include "base/text.h"
#include "commands/listing.h"
#include "commands/status_result.h"
#include "plan/overview.h"
#include "plan/progress.h"
#include "plan/standup.h"

enum {
	OVERVIEW_ROWS = 5,
	EXCERPT_COLUMNS = 60,
};

struct report_args {
	struct project *project;
};

#define PROJECT_OPTION                                                                             \
	OPT_PROJECT(struct report_args, project, "project", "p", "Only this project's")
#define UNDATED_VIEW "{#_undated}done with no completion in the log: {undated}\n{/}"

static void describe_days(const struct progress *progress, struct datum *result)
{
	struct datum *rows = put_array(result, "days");

	vec_each (day, &progress->days) {
		struct datum *row = push_object(rows);

		put_text(row, "date", day->date);
		put_int(row, "completed", day->completed);
		put_real(row, "te", day->points);
	}
	put_int(result, "undated", progress->undated);
	put_bool(result, TEXT_ONLY "undated", progress->undated);
}

static bool run_burndown(struct ctx *c, void *parsed, struct err *e)
{
	const struct report_args *args = parsed;
	struct progress progress;

	if (!progress_measure(c->ws, slug_or_all(args->project), &progress, e))
		return false;
	put_real(result_object(c), "remaining", progress.remaining);
	put_real(c->result, "done", progress.done);
	put_int(c->result, "unsized", progress.unsized);
	describe_days(&progress, c->result);
	return true;
}

COMMAND(burndown) = {
	.path = "burndown",
	.area = AREA_PLANNING,
	.summary = "Sum the points that are left, and those finished on each day",
	.example = "dacli burndown",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct report_args, PROJECT_OPTION),
	.run = run_burndown,
	.view = "remaining: {remaining:.1} Te · done: {done:.1} Te · unsized tasks: {unsized}\n"
		"{#days}{date}  {te:.1} Te\n{/}" UNDATED_VIEW,
};

static bool run_velocity(struct ctx *c, void *parsed, struct err *e)
{
	const struct report_args *args = parsed;
	struct progress progress;

	if (!progress_measure(c->ws, slug_or_all(args->project), &progress, e))
		return false;
	describe_days(&progress, result_object(c));
	if (progress.days.len)
		put_real(c->result, "mean", progress.daily_mean);
	else
		put_null(c->result, "mean");
	return true;
}

COMMAND(velocity) = {
	.path = "velocity",
	.area = AREA_PLANNING,
	.summary = "Count the tasks completed on each day",
	.example = "dacli velocity",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct report_args, PROJECT_OPTION),
	.run = run_velocity,
	.view = "{#days}{date}  {completed} done\n{/}"
		"{#mean}mean: {mean:.1} a day, over the days with any\n{/}"
		"{^mean}no completions yet\n{/}" UNDATED_VIEW,
};

static void describe_entry(struct arena *a, const struct standup_entry *entry, struct datum *row)
{
	put_text(row, "agent", entry->agent);
	put_int(row, "events", entry->events);

	struct datum *lines = put_array(row, TEXT_ONLY "lines");
	for (int status = TASK_ACTIVE; status < TASK_STATUS_COUNT; status++) {
		strv names = {0};

		vec_each (t, &entry->owned[status])
			strv_push(a, &names, task_full_name(a, &(*t)->file));
		put_list(row, task_status_names[status], names.items);
		if (!names.len)
			continue;

		/* What is done only grows, whereas each of the others may need attention. */
		struct datum *line = push_object(lines);
		put_text(line, "status", task_status_names[status]);
		put_text(line, "names",
			 status == TASK_DONE ? strv_summary(a, &names)
					     : str_join(a, names.items, ", "));
	}
}

static bool run_standup(struct ctx *c, UNUSED void *args, struct err *e)
{
	standup entries;

	if (!standup_gather(c->ws, &entries, e))
		return false;
	result_array(c);
	vec_each (entry, &entries)
		describe_entry(c->arena, *entry, push_object(c->result));
	return true;
}

COMMAND(standup_command) = {
	.path = "standup",
	.area = AREA_PLANNING,
	.summary = "Show each agent's active, blocked and done tasks, and count its events",
	.example = "dacli standup",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_standup,
	.view = "{#.}{agent} (events: {events})\n{#_lines}  {status}: {names}\n{/}{/}"
		"{^.}no agent has started a task or written an event yet\n{/}",
};

static void describe_happening(struct arena *a, const struct happening *happening,
			       struct datum *row)
{
	const struct event *event = happening->event;

	put_text(row, "id", event->id);
	put_text(row, "created", event->created);
	put_text(row, "agent", event->author);
	put_text(row, "kind", event->kind);
	put_text(row, "about", happening->subject);
	put_text(row, "excerpt", text_excerpt(a, str_of(event->body), EXCERPT_COLUMNS));
}

static bool run_overview(struct ctx *c, UNUSED void *args, struct err *e)
{
	struct overview overview;
	bool qualify;

	if (!listing_spans_projects(c, NULL, &qualify, e) ||
	    !overview_gather(c->ws, OVERVIEW_ROWS, &overview, e) || !describe_status(c, e))
		return false;

	struct datum *recent = put_array(c->result, "recent");
	vec_each (happening, &overview.recent)
		describe_happening(c->arena, happening, push_object(recent));

	struct datum *ready = put_array(c->result, "ready");
	for (size_t i = 0; i < MIN(overview.ready.len, OVERVIEW_ROWS); i++)
		describe_listed_task(overview.ready.items[i].node->task, qualify,
				     push_object(ready));
	put_int(c->result, "ready_total", (long long)overview.ready.len);
	return true;
}

COMMAND(overview) = {
	.path = "overview",
	.area = AREA_PLANNING,
	.summary = "Show the projects, the latest events and the ready tasks on one screen",
	.example = "dacli overview",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | LOOKS_ONCE,
	.run = run_overview,
	.view = STATUS_VIEW "\nrecent activity:{^recent} none{/}\n"
			    "{#recent}  {created}\t{agent}\t{kind}\t{about}\t{excerpt}\n{/}"
			    "\nready tasks: {ready_total}\n"
			    "{#ready}  " LISTED_TASK "\t{priority}{^priority}-{/}\t{title}\n{/}",
};
