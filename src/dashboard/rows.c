#include "dashboard/rows.h"

#include "base/clock.h"
#include "base/id.h"
#include "run/record.h"

void describe_run(const struct workspace *ws, const char *run, struct task_finder *finder,
		  struct datum *row)
{
	int64_t elapsed_ms;

	record_summarize(ws, run, row);
	put_int(row, "started_ms", id_ulid_ms(run));
	if (duration_parse_ms(str_or(datum_text(row, "elapsed"), ""), &elapsed_ms))
		put_int(row, "elapsed_ms", elapsed_ms);

	const struct task *t = finder ? task_finder_get(finder, datum_text(row, "task")) : NULL;
	if (t) {
		put_text(row, "ref", task_ref(t));
		put_text(row, "title", t->title);
	}
}

void describe_steps(const struct steps *steps, struct datum *result)
{
	put_int(result, "start_ms", steps->start_ms);
	put_int(result, "step_ms", steps->width_ms);
	put_int(result, "steps", (long long)steps->count);
}
