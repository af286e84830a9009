#include "flow/replay.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/id.h"
#include "run/record.h"
#include "store/event_query.h"

struct step {
	const char *id; /* a run's or an event's, so that it sorts by time */
	const char *run;
	const struct event *event; /* NULL for the start of the run */
};

typedef VEC(struct step) step_list;

static int by_time(const void *x, const void *y)
{
	return strcmp(((const struct step *)x)->id, ((const struct step *)y)->id);
}

/* An agent may serve several runs, so its events end where `next`, if there is one, starts. */
static bool add_steps(const struct workspace *ws, const char *run, const char *agent,
		      const char *next, step_list *steps, struct err *e)
{
	event_list events = {0};

	vec_push(ws->arena, steps, {run, run});
	if (agent && !events_find(ws, &(struct event_filter){.author = agent}, &events, e))
		return false;
	vec_each (event, &events)
		if (strcmp(event->id, run) > 0 && (!next || strcmp(event->id, next) < 0))
			vec_push(ws->arena, steps, {event->id, run, event});
	return true;
}

static bool describe_step(const struct workspace *ws, const struct step *step, bool full,
			  struct datum *described, struct err *e)
{
	const struct event *event = step->event;
	struct str brief;

	put_text(described, "run", step->run);
	put_text(described, "time",
		 event ? event->created : clock_stamp_at(ws->arena, id_ulid_ms(step->run) / 1000));
	put_text(described, "kind", event ? event->kind : "brief");
	put_text(described, "agent", event ? event->author : record_value(ws, step->run, "child"));
	if (event) {
		put_text(described, "event", event->id);
		put_text(described, "summary", event_gist(event));
		put_text(described, "text", full ? event->body : NULL);
		return true;
	}

	struct doc outcome = record_outcome(ws, step->run);
	if (!fs_read_optional(ws->arena, record_path(ws, step->run, "brief.md"), DOC_MAX_BYTES,
			      &brief, e))
		return false;
	put_text(described, "summary",
		 str_format(ws->arena, "%zu bytes for run %s (%s)", brief.ptr ? brief.len : 0,
			    step->run, str_or(doc_get(&outcome, "outcome"), "no outcome yet")));
	put_text(described, "text", full ? brief.ptr : NULL);
	return true;
}

/* Of the runs whose invocation has `value` under `key`. */
static bool replay(const struct workspace *ws, const char *key, const char *value, bool full,
		   struct datum *described, struct err *e)
{
	struct map later_run_of = {ws->arena};
	step_list steps = {0};
	strv runs;

	if (!record_ids(ws, &runs, e))
		return false;
	vec_each (run, &runs) {
		struct doc invocation = record_read(ws, *run, "invocation.txt");
		const char *agent = doc_get(&invocation, "child");

		if (str_equal(doc_get(&invocation, key), value) &&
		    !add_steps(ws, *run, agent, map_get(&later_run_of, agent), &steps, e))
			return false;
		if (agent)
			map_put(&later_run_of, agent, (void *)*run);
	}
	vec_sort(&steps, by_time);
	vec_each (step, &steps)
		if (!describe_step(ws, step, full, push_object(described), e))
			return false;
	return true;
}

bool replay_run(const struct workspace *ws, const char *run, bool full, struct datum *steps,
		struct err *e)
{
	return replay(ws, "run", run, full, steps, e);
}

bool replay_task(const struct workspace *ws, const struct task *t, bool full, struct datum *steps,
		 struct err *e)
{
	return replay(ws, "task", t->id, full, steps, e) &&
	       (steps->len ||
		err_set(e, ERR_NOT_FOUND, "no run of %s is on record; see `dacli runs list`",
			t->file.name));
}
