#include "flow/agents.h"

#include <sys/param.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/footprint.h"
#include "base/id.h"
#include "base/text.h"
#include "flow/lifecycle.h"
#include "run/adapter.h"
#include "run/family.h"
#include "run/pulse.h"
#include "run/record.h"
#include "run/transcript_reader.h"
#include "run/whereabouts.h"
#include "store/task_query.h"

enum {
	QUIET_MS = 120 * 1000,
	TAIL_LINES = 20, /* searched for one that is not empty */
	TAIL_COLUMNS = 200,
};

struct survey {
	struct workspace *ws;
	const struct actor *actor;
	const struct agents_query *query;
	lease_list live;
	struct process_table processes;
	struct map tasks; /* from an id to its summary */
};

struct vitals {
	struct whereabouts where;
	struct footprint used;
	int64_t uptime_ms;  /* without its time in a queue */
	const char *excess; /* the limit that it is over, or NULL */
};

static struct vitals vitals_of(const struct survey *s, const char *run)
{
	const struct agents_query *query = s->query;
	struct doc proc = record_read(s->ws, run, "proc.txt");
	struct arena *a = s->ws->arena;
	int supervisor = doc_get_int(&proc, "pid");
	const struct whereabouts where = whereabouts_read(s->ws, run);
	int64_t uptime_ms = clock_wall_ms() - id_ulid_ms(run) - where.queued_ms;
	struct vitals v = {where,
			   where.executor ? where.used : footprint_below(&s->processes, supervisor),
			   MAX(uptime_ms, 1)};
	if (query->max_rss_bytes && v.used.rss_bytes > query->max_rss_bytes)
		v.excess = str_format(a, "over %s of memory", size_format(a, query->max_rss_bytes));
	else if (query->max_runtime_s && v.uptime_ms > query->max_runtime_s * 1000LL)
		v.excess = str_format(a, "running for over %s",
				      duration_format(a, query->max_runtime_s * 1000LL));
	return v;
}

static const char *last_line(const struct workspace *ws, const char *path)
{
	auto_arena struct arena scratch = {0};
	struct transcript_page page = {0};
	struct err unreadable;
	struct str last = {0};

	transcript_tail(&scratch, path, TAIL_LINES, true, &page, &unreadable);
	for (struct str line; str_next(&page.text, '\n', &line);)
		if (str_trim(line).len)
			last = line;
	return last.len ? text_excerpt(ws->arena, last, TAIL_COLUMNS) : NULL;
}

/* One that has no events may print nothing until it ends. */
static bool may_be_silent(const struct workspace *ws, const struct lease *lease)
{
	struct adapter adapter;
	struct err gone;

	return !adapter_load(ws, lease->runtime, GRANT_RO, &adapter, &gone) ||
	       !adapter.usage_format;
}

static const char *state_of(const struct survey *s, const struct lease *lease,
			    const char *transcript, const char *line)
{
	const struct task_summary *task = map_get(&s->tasks, lease->task_id);
	struct stat st;
	bool printed = stat(transcript, &st) == 0 && st.st_size > 0;
	const struct whereabouts where =
		lease->executor ? whereabouts_read(s->ws, lease->run) : (struct whereabouts){0};
	int64_t last_sign =
		printed ? st.st_mtime * 1000LL : id_ulid_ms(lease->run) + where.queued_ms;

	if (record_has_ended(s->ws, lease->run))
		return "paused";
	if (task && task->file.status == TASK_BLOCKED)
		return "blocked";
	if (lease->executor && !where.started)
		return "queued";
	if (clock_wall_ms() - last_sign > QUIET_MS)
		return !printed && may_be_silent(s->ws, lease) ? "silent" : "stalled";
	if (!printed)
		return "waiting";
	return line && str_after(line, "[tool: ") ? "acting" : "thinking";
}

static void describe_vitals(const struct survey *s, const char *run, struct datum *row)
{
	struct vitals v = vitals_of(s, run);
	struct arena *a = s->ws->arena;

	put_int(row, "uptime_ms", v.uptime_ms);
	put_int(row, "processes", v.used.processes);
	put_int(row, "rss_bytes", v.used.rss_bytes);
	put_int(row, "cpu_ms", v.used.cpu_ms);
	put_int(row, "cpu_percent", v.used.cpu_ms * 100 / v.uptime_ms);
	put_text(row, "runaway", v.excess);
	if (v.where.executor)
		put_int(row, "queued_ms", v.where.queued_ms);
	if (!datum_get(row, str_of("node")))
		put_text(row, "node", v.where.node);
	put_text(row, TEXT_ONLY "uptime",
		 duration_format(a, v.where.executor && !v.where.started ? v.where.queued_ms
									 : v.uptime_ms));
	put_text(row, TEXT_ONLY "rss", size_format(a, v.used.rss_bytes));
	if (v.used.gpu_bytes >= 0) {
		put_int(row, "gpu_bytes", v.used.gpu_bytes);
		put_text(row, TEXT_ONLY "gpu", size_format(a, v.used.gpu_bytes));
	}
}

static void describe_pulse(struct arena *a, const struct lease *lease, struct datum *row)
{
	struct pulse pulse = pulse_read(a, lease);

	/* A spawned run's progress goes by its task's name. */
	if (*pulse.phase && !str_starts(str_of(lease->task), pulse.phase))
		put_text(row, "phase", pulse.phase);
	if (*pulse.tool)
		put_text(row, "tool", text_repair(a, str_of(pulse.tool)));
	if (!datum_get(row, str_of("output_tokens")))
		put_int(row, "output_tokens", pulse.tokens);
}

static void describe(const struct survey *s, const char *run, struct datum *row)
{
	const char *transcript = record_path(s->ws, run, "transcript.log");
	const struct lease *lease = lease_of_run(&s->live, run);
	const char *line = lease || s->query->tail ? last_line(s->ws, transcript) : NULL;

	record_summarize(s->ws, run, row);
	put_text(row, "state", lease ? state_of(s, lease, transcript, line) : "ended");
	put_text(row, "last_line", s->query->tail ? line : NULL);
	if (lease) {
		describe_pulse(s->ws->arena, lease, row);
		describe_vitals(s, run, row);
	}
}

static bool is_selected(const struct survey *s, const char *run)
{
	auto_arena struct arena scratch = {0};
	const struct workspace ws = workspace_in(s->ws, &scratch);
	struct doc invocation = record_read(&ws, run, "invocation.txt");

	return doc_get(&invocation, "child") && family_may_reach(&ws, s->actor, run) &&
	       (!s->query->project || map_get(&s->tasks, doc_get(&invocation, "task")));
}

static bool gather(struct survey *s, strv *runs, struct err *e)
{
	const struct project *project = s->query->project;
	task_summary_list tasks = {0};

	if (!family_live(s->ws, s->actor, &s->live, e) ||
	    (s->query->history && !record_ids(s->ws, runs, e)) ||
	    !task_summaries(s->ws, project ? project->slug : NULL,
			    project ? TASK_ANY : TASK_IN(TASK_BLOCKED), &tasks, e))
		return false;
	vec_each (task, &tasks)
		if (task->id)
			map_put(&s->tasks, task->id, task);
	vec_each (lease, &s->live)
		strv_push_unique(s->ws->arena, runs, lease->run);
	strv_sort(runs);
	if (s->live.len)
		s->processes = process_table_read(s->ws->arena, !s->query->skips_gpu);
	return true;
}

static bool reap(const struct survey *s, struct datum *reaped, struct err *e)
{
	kill_order_list orders = {0};

	vec_each (lease, &s->live) {
		const char *excess = vitals_of(s, lease->run).excess;

		if (excess && is_selected(s, lease->run))
			vec_push(s->ws->arena, &orders, {lease, excess});
	}
	return runs_kill_each(s->ws, s->actor, &orders, KILL_GRACE_S, reaped, e);
}

bool agents_survey(struct workspace *ws, const struct actor *actor,
		   const struct agents_query *query, struct datum *page, struct err *e)
{
	struct survey s = {ws, actor, query, .tasks = {ws->arena}};
	const char *last = NULL;
	strv runs = {0};

	if (query->cursor && !id_is_ulid(str_of(query->cursor)))
		return err_set(e, ERR_USAGE,
			       "'%s' is not a cursor; give the last page's next_cursor",
			       query->cursor);
	if (!gather(&s, &runs, e))
		return false;

	struct datum *rows = put_array(page, "agents");
	vec_each (run, &runs) {
		if (strcmp(*run, str_or(query->cursor, "")) <= 0 || !is_selected(&s, *run))
			continue;
		if (query->limit && rows->len == (uint32_t)query->limit) {
			put_text(page, "next_cursor", last);
			break;
		}
		describe(&s, *run, push_object(rows));
		last = *run;
	}
	return !query->reap || reap(&s, put_array(page, "reaped"), e);
}
