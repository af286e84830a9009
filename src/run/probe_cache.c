#include "run/probe_cache.h"

#include "base/clock.h"
#include "base/fs.h"
#include "run/contract.h"

struct probe {
	const char *name;
	struct probe_verdict (*run)(const struct workspace *ws, const struct launch *launch);
	const char *(*key)(const struct launch *launch);
	int lifetime_s; /* 0 for as long as the key holds */
};

static const struct probe ARGUMENTS = {"arguments", probe_arguments, contract_installation};
static const struct probe STARTUP = {"startup", probe_startup, contract_fingerprint, 5 * 60};

static const char *path_of(const struct workspace *ws, const struct launch *launch,
			   const struct probe *probe)
{
	return workspace_path(ws, "build/runtime-probes/%s.%s.%s", launch->adapter.name,
			      grant_names[launch->grant], probe->name);
}

static struct probe_verdict recall(const struct workspace *ws, const struct launch *launch,
				   const struct probe *probe)
{
	struct err damaged;
	struct doc d;

	if (!doc_load_bare(ws->arena, path_of(ws, launch, probe), &d, &damaged) ||
	    !doc_get(&d, "key") || !str_equal(doc_get(&d, "key"), probe->key(launch)))
		return (struct probe_verdict){0};

	int state = str_index(probe_state_names, doc_get(&d, "state"));
	int64_t time_s = strtoll(str_or(doc_get(&d, "time_s"), "0"), NULL, 10);
	int64_t now = clock_wall_ms() / 1000;
	if (state < 0 || (probe->lifetime_s && (time_s > now || time_s < now - probe->lifetime_s)))
		return (struct probe_verdict){0};
	return (struct probe_verdict){(enum probe_state)state, doc_get(&d, "layer"),
				      str_or(doc_get(&d, "detail"), ""), time_s};
}

/* A verdict that cannot be kept only costs another probe. */
static void remember(const struct workspace *ws, const struct launch *launch,
		     const struct probe *probe, const struct probe_verdict *verdict)
{
	struct doc d = doc_new_bare(ws->arena);
	struct err unwritable;

	if (ws->dry_run || !ws->exists || verdict->state == PROBE_TRANSIENT)
		return;
	doc_set(&d, "key", probe->key(launch));
	doc_set(&d, "state", probe_state_names[verdict->state]);
	doc_set(&d, "layer", verdict->layer);
	doc_set(&d, "detail", verdict->detail);
	doc_set_int(&d, "time_s", verdict->time_s);
	fs_replace(path_of(ws, launch, probe), d.text, 0666, &unwritable);
}

static struct probe_verdict consult(const struct workspace *ws, const struct launch *launch,
				    const struct probe *probe, enum probe_effort effort)
{
	struct probe_verdict verdict = recall(ws, launch, probe);

	if (effort == PROBE_AFRESH || verdict.state != PROBE_COMPATIBLE) {
		verdict = probe->run(ws, launch);
		remember(ws, launch, probe, &verdict);
	}
	return verdict;
}

struct probe_verdict probe_launch(const struct workspace *ws, const struct launch *launch,
				  enum probe_effort effort)
{
	struct probe_verdict verdict = effort == PROBE_FOR_LAUNCH
					       ? recall(ws, launch, &ARGUMENTS)
					       : consult(ws, launch, &ARGUMENTS, effort);

	if (verdict.state == PROBE_INCOMPATIBLE ||
	    !doc_get(&launch->adapter.doc, "behavioral_preflight"))
		return verdict;
	return consult(ws, launch, &STARTUP, effort);
}

bool probe_require(const struct launch *launch, struct probe_verdict verdict, struct err *e)
{
	return verdict.state == PROBE_COMPATIBLE || verdict.state == PROBE_UNSUPPORTED ||
	       err_set(e, ERR_REFUSED,
		       "runtime %s failed its probe (%s); correct its file or update its CLI, then "
		       "run `dacli runtime doctor --runtime %s --grant %s`",
		       launch->adapter.name, verdict.detail, launch->adapter.name,
		       grant_names[launch->grant]);
}
