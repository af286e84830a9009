#include "store/run_query.h"

#include <fcntl.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/id.h"
#include "base/map.h"
#include "base/path.h"
#include "base/stamp.h"
#include "store/doc.h"
#include "store/index.h"

enum source {
	INVOCATION,
	OUTCOME,
	USAGE,
	PROVIDER,
	SOURCES,
};

static const char *const SOURCE_FILES[SOURCES] = {"invocation.txt", "outcome.md", "usage.txt",
						  "provider-outcome.txt"};

enum {
	TEXTS = 7
};

/* A run is a folder and not a document, so this collection has no shelves. */
static const struct collection RUNS = {
	.name = "runs",
	.schema = "CREATE TABLE run(id PRIMARY KEY,stamp,facts,texts) WITHOUT ROWID",
};

static const char *text_of(const struct doc *d, const char *key)
{
	const char *text = doc_get(d, key);

	return text && *text && !str_equal(text, "-") ? text : NULL;
}

/* Words may follow the number. Clamped, so that no sum overflows. */
static long long number_of(const struct doc *d, const char *key)
{
	long long number = strtoll(str_or(doc_get(d, key), ""), NULL, 10);

	return number < 0 ? 0 : MIN(number, 1LL << 32);
}

static double cost_of(const struct doc *usage)
{
	double cost = strtod(str_or(doc_get(usage, "cost_usd"), ""), NULL);

	return cost > 0 && cost < (double)(1LL << 32) ? cost : 0;
}

static const char *outcome_of(const struct doc *d)
{
	const char *outcome = str_or(text_of(d, "ending"), text_of(d, "outcome"));

	if (!outcome || str_after(outcome, "running"))
		return NULL;

	const char *detached = strstr(outcome, " (detached)");
	return detached ? str_dup(d->arena, (struct str){outcome, (size_t)(detached - outcome)})
			: outcome;
}

static struct run_facts facts_of(const struct doc files[SOURCES])
{
	const struct doc *invocation = &files[INVOCATION];
	long long max_tokens = number_of(invocation, "max_tokens");
	struct run_facts facts = {
		.output_tokens = number_of(&files[USAGE], "output_tokens"),
		.token_limit = max_tokens ? max_tokens : number_of(invocation, "budget"),
		.cost_usd = cost_of(&files[USAGE]),
		.has_usage = text_of(&files[USAGE], "output_tokens"),
		.estimated = doc_is_true(&files[USAGE], "estimated"),
		.partial = doc_is_true(&files[USAGE], "partial"),
		.writes = str_equal(doc_get(invocation, "grant"), "rw"),
		.judges = text_of(invocation, "verify_panel_seat") ||
			  text_of(&files[OUTCOME], "review"),
	};

	if (!duration_parse_ms(str_or(doc_get(&files[OUTCOME], "elapsed"), ""), &facts.elapsed_ms))
		facts.elapsed_ms = -1;
	return facts;
}

static void learn(struct index *ix, const char *dir, const char *id, uint64_t stamp)
{
	auto_arena struct arena scratch = {0};
	struct doc files[SOURCES];
	struct err damaged;

	for (size_t i = 0; i < SOURCES; i++)
		if (!doc_load_bare(&scratch,
				   str_format(&scratch, "%s/%s/%s", dir, id, SOURCE_FILES[i]),
				   &files[i], &damaged))
			files[i] = doc_new_bare(&scratch);

	const struct doc *invocation = &files[INVOCATION];
	const struct run_facts facts = facts_of(files);
	const char *const texts[TEXTS] = {
		text_of(invocation, "task"),  text_of(invocation, "role"),
		text_of(invocation, "model"), text_of(invocation, "runtime"),
		outcome_of(&files[OUTCOME]),  text_of(&files[PROVIDER], "kind"),
		text_of(invocation, "child"),
	};
	sql_run(ix, "REPLACE INTO run VALUES(?,?,?,?)", "tlbb", id, (int64_t)stamp,
		(struct str){(const char *)&facts, sizeof(facts)},
		fields_pack(&scratch, texts, TEXTS));
}

/* One stamp for each run, of all the files that its row is read from. */
static uint64_t *stamp_runs(struct arena *a, const char *dir, const strv *ids)
{
	auto_close int fd = open(dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
	uint64_t *combined = arena_alloc(a, ids->len, sizeof(*combined));
	strv paths = {0};

	vec_each (id, ids)
		for (size_t i = 0; i < SOURCES; i++)
			strv_push(a, &paths, path_join(a, *id, SOURCE_FILES[i]));

	const uint64_t *stamps = stamps_of(a, fd, &paths, stamp_clock());
	for (size_t run = 0; run < ids->len; run++, stamps += SOURCES) {
		combined[run] = hash_bytes(HASH_START, stamps, SOURCES * sizeof(*stamps));
		for (size_t i = 0; i < SOURCES; i++)
			if (stamps[i] == STAMP_UNTRUSTED)
				combined[run] = STAMP_UNTRUSTED;
	}
	return combined;
}

/* Walks the rows and the folders together: both are sorted. */
static void refresh(struct index *ix, const char *dir, const strv *ids, const uint64_t *stamps)
{
	auto_arena struct arena scratch = {0};
	bool *current = arena_alloc(&scratch, ids->len, sizeof(*current));
	strv gone = {0};
	size_t at = 0;

	for (struct query q = sql_query(ix, "SELECT id,stamp FROM run ORDER BY id", "");
	     sql_next(&q);) {
		const char *id = str_dup(&scratch, sql_bytes(&q, 0));

		while (at < ids->len && strcmp(ids->items[at], id) < 0)
			at++;
		if (at < ids->len && str_equal(ids->items[at], id))
			current[at] = stamp_proves_same((uint64_t)sql_int(&q, 1), stamps[at]);
		else
			strv_push(&scratch, &gone, id);
	}
	vec_each (id, &gone)
		sql_run(ix, "DELETE FROM run WHERE id=?", "t", *id);
	for (size_t i = 0; i < ids->len; i++)
		if (!current[i])
			learn(ix, dir, ids->items[i], stamps[i]);
}

static struct run_summary summary_of(const struct query *q, struct arena *a)
{
	struct str facts = sql_bytes(q, 1);
	const char *texts[TEXTS] = {0};

	fields_unpack(a, sql_bytes(q, 2), texts, TEXTS);

	struct run_summary run = {sql_text(q, 0, a), texts[0], texts[1], texts[2],
				  texts[3],	     texts[4], texts[5], texts[6]};
	if (facts.len == sizeof(run.facts))
		memcpy(&run.facts, facts.ptr, facts.len);
	return run;
}

bool run_summaries(const struct workspace *ws, run_summary_list *runs, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const char *dir = workspace_path(ws, "runs");
	struct index *ix = index_of(ws, &RUNS);
	strv ids = {0};
	strv names;

	if (!fs_list(&scratch, dir, "", &names, e))
		return false;
	vec_each (name, &names)
		if (id_is_ulid(str_of(*name)))
			strv_push(&scratch, &ids, *name);

	const uint64_t *stamps = stamp_runs(&scratch, dir, &ids);
	while (index_attempt(ix)) {
		*runs = (run_summary_list){0};
		refresh(ix, dir, &ids, stamps);
		for (struct query q =
			     sql_query(ix, "SELECT id,facts,texts FROM run ORDER BY id", "");
		     sql_next(&q);) {
			struct run_summary run = summary_of(&q, ws->arena);

			if (run.runtime)
				vec_push(ws->arena, runs, run);
		}
	}
	return index_result(ix, e);
}

bool run_succeeded(const struct run_summary *run)
{
	return str_equal(run->outcome, "ok") || (run->outcome && str_after(run->outcome, "done"));
}
