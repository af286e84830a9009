#include "plan/progress.h"

#include <time.h>

#include "plan/estimate.h"
#include "plan/graph.h"

/* NULL unless `stamp` starts with a date. */
static const char *date_of(struct arena *a, const char *stamp)
{
	struct tm parts = {0};
	const char *end = stamp ? strptime(stamp, "%Y-%m-%d", &parts) : NULL;
	size_t len = strlen("YYYY-MM-DD");

	return end && (size_t)(end - stamp) == len ? str_dup(a, (struct str){stamp, len}) : NULL;
}

static int compare_dates(const void *x, const void *y)
{
	return strcmp(((const struct progress_day *)x)->date,
		      ((const struct progress_day *)y)->date);
}

/* Makes one entry of each day's, of which there is one for every completion so far. */
static void merge_days(struct progress *progress)
{
	size_t completions = progress->days.len;
	size_t kept = 0;

	vec_sort(&progress->days, compare_dates);
	vec_each (day, &progress->days) {
		struct progress_day *last = kept ? &progress->days.items[kept - 1] : NULL;

		if (last && str_equal(last->date, day->date)) {
			last->completed++;
			last->points += day->points;
		} else {
			progress->days.items[kept++] = *day;
		}
	}
	progress->days.len = kept;
	progress->daily_mean = kept ? (double)completions / (double)kept : 0;
}

bool progress_measure(const struct workspace *ws, const char *project, struct progress *progress,
		      struct err *e)
{
	task_summary_list tasks;

	*progress = (struct progress){0};
	if (!task_summaries(ws, project, TASK_ANY, &tasks, e))
		return false;
	vec_each (t, &tasks) {
		double points = task_points(t);

		if (!task_is_work(t))
			continue;
		progress->unsized += !points;
		if (t->file.status != TASK_DONE) {
			progress->remaining += points;
			continue;
		}

		const char *date = date_of(ws->arena, t->completed);
		progress->done += points;
		progress->undated += !date;
		if (date)
			vec_push(ws->arena, &progress->days, {date, 1, points});
	}
	merge_days(progress);
	return true;
}
