#include "run/whereabouts.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/id.h"
#include "run/keep.h"
#include "run/record.h"

#define FILE_NAME "placement.txt"

void whereabouts_write(const struct workspace *ws, const char *run, const struct whereabouts *w)
{
	auto_arena struct arena scratch = {0};
	const struct workspace passing = workspace_in(ws, &scratch);
	struct doc d = doc_new_bare(&scratch);
	struct err unwritable;

	doc_set(&d, "executor", w->executor);
	doc_set(&d, "node", w->node);
	doc_set(&d, "cache", w->cache);
	if (w->started) {
		doc_set_int(&d, "queued_ms", w->queued_ms);
		doc_set_int(&d, "processes", w->used.processes);
		doc_set_int(&d, "rss_bytes", w->used.rss_bytes);
		doc_set_int(&d, "cpu_ms", w->used.cpu_ms);
	}
	if (w->started && w->used.gpu_bytes >= 0)
		doc_set_int(&d, "gpu_bytes", w->used.gpu_bytes);
	record_rewrite(&passing, run, FILE_NAME, d.text, &unwritable);
}

static int64_t number_of(const struct doc *d, const char *key, int64_t fallback)
{
	return doc_get(d, key) ? strtoll(doc_get(d, key), NULL, 10) : fallback;
}

struct whereabouts whereabouts_read(const struct workspace *ws, const char *run)
{
	struct doc d = record_read(ws, run, FILE_NAME);

	if (!doc_get(&d, "executor"))
		return (struct whereabouts){0};
	return (struct whereabouts){
		doc_get(&d, "executor"),
		doc_get(&d, "node"),
		doc_get(&d, "queued_ms") != NULL,
		number_of(&d, "queued_ms", MAX(clock_wall_ms() - id_ulid_ms(run), 0)),
		{(int)number_of(&d, "processes", 0), number_of(&d, "rss_bytes", 0),
		 number_of(&d, "cpu_ms", 0), number_of(&d, "gpu_bytes", -1)},
		doc_get(&d, "cache"),
	};
}

const char *whereabouts_of_files(struct arena *a, const struct whereabouts *w, const char *run)
{
	if (!w->cache)
		return NULL;
	return str_format(
		a,
		"any files that it changed are still on node %s, in the repository %s: at " RUN_REFS
		"/%s, or in a checkout there until that node's next run",
		w->node, w->cache, run);
}
