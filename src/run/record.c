#include "run/record.h"

#include <strings.h>

#include "base/fs.h"
#include "base/id.h"
#include "run/unawaited.h"
#include "store/agent.h"
#include "store/event.h"
#include "store/exposure.h"
#include "store/lease.h"
#include "store/task_finder.h"

#define DETACHED " (detached)"
#define RUNNING "running" DETACHED
#define NOT_ENDED "-"

const char *record_path(const struct workspace *ws, const char *run, const char *file)
{
	/* That one is read just to find a run, and holds no agent's words. */
	if (!str_equal(file, "invocation.txt"))
		exposure_see_run(run);
	return workspace_path(ws, "runs/%s/%s", run, file);
}

bool record_write(const struct workspace *ws, const char *run, const char *file, struct str content,
		  struct err *e)
{
	return fs_write(record_path(ws, run, file), content, 0666, e);
}

bool record_rewrite(const struct workspace *ws, const char *run, const char *file,
		    struct str content, struct err *e)
{
	const char *aside = record_path(ws, run, str_format(ws->arena, ".%s", file));
	const char *path = record_path(ws, run, file);

	return fs_write(aside, content, 0666, e) &&
	       (rename(aside, path) == 0 || err_errno(e, "cannot replace %s", path));
}

struct doc record_read(const struct workspace *ws, const char *run, const char *file)
{
	struct err damaged;
	struct doc d = {0};

	if (!doc_load_bare(ws->arena, record_path(ws, run, file), &d, &damaged) && !d.arena)
		return doc_new_bare(ws->arena);
	return d;
}

const char *record_value(const struct workspace *ws, const char *run, const char *key)
{
	auto_arena struct arena scratch = {0};
	const struct workspace passing = workspace_in(ws, &scratch);
	struct doc invocation = record_read(&passing, run, "invocation.txt");
	const char *value = doc_get(&invocation, key);

	return value ? str_dup(ws->arena, str_of(value)) : NULL;
}

struct doc record_outcome(const struct workspace *ws, const char *run)
{
	struct doc outcome = record_read(ws, run, "outcome.md");
	const char *ending = doc_get(&outcome, "ending");

	/* Not by `ending`, which the record of an earlier dacli lacks. */
	if (str_equal(doc_get(&outcome, "outcome"), RUNNING))
		doc_set(&outcome, "outcome", NULL);
	else if (ending)
		doc_set(&outcome, "outcome", ending);
	return outcome;
}

bool record_begin_detached(const struct workspace *ws, const char *run, struct err *e)
{
	return record_rewrite(ws, run, "outcome.md",
			      str_of("outcome: " RUNNING "\nending: " NOT_ENDED "\n"), e);
}

/* Format 0's word for how a detached run ended. */
static const char *gist_of(const struct doc *outcome)
{
	return str_or(doc_get(outcome, "result"), str_or(doc_get(outcome, "outcome"), "unknown"));
}

bool record_end(const struct workspace *ws, const char *run, struct doc *outcome, struct err *e)
{
	struct doc proc = record_read(ws, run, "proc.txt");
	const char *ending = doc_get(outcome, "outcome");

	doc_set(&proc, "claims", NULL);
	doc_set(&proc, "outcome", ending);
	if (record_value(ws, run, "detached")) {
		doc_set(outcome, "outcome", str_format(ws->arena, "%s" DETACHED, gist_of(outcome)));
		doc_set(outcome, "ending", ending);
	}
	return fs_replace(record_path(ws, run, "outcome.md"), outcome->text, 0666, e) &&
	       record_write(ws, run, "proc.txt", proc.text, e);
}

bool record_retry(const struct workspace *ws, const char *run, const char *next, struct err *e)
{
	unawaited_pass_on(ws, run, next);
	return record_write(ws, run, "retried-as.txt", str_of(str_format(ws->arena, "%s\n", next)),
			    e);
}

const char *record_next_attempt(const struct workspace *ws, const char *run)
{
	const char *next = fs_peek(ws->arena, record_path(ws, run, "retried-as.txt"));

	return next && strcmp(next, run) > 0 ? next : NULL;
}

const char *record_last_attempt(const struct workspace *ws, const char *run)
{
	for (const char *next; (next = record_next_attempt(ws, run));)
		run = next;
	return run;
}

bool record_has_ended(const struct workspace *ws, const char *run)
{
	if (!fs_exists(record_path(ws, run, "outcome.md")))
		return false;

	auto_arena struct arena scratch = {0};
	const struct workspace passing = workspace_in(ws, &scratch);
	struct doc outcome = record_read(&passing, run, "outcome.md");
	return !str_equal(doc_get(&outcome, "ending"), NOT_ENDED);
}

static void log_exit(struct txn *txn, const char *run, const struct doc *invocation)
{
	struct doc outcome = record_outcome(txn->ws, run);
	const char *elapsed = doc_get(&outcome, "elapsed");
	struct event exit = {
		.kind = "exit",
		.author = doc_get(invocation, "child"),
		.about = doc_get(invocation, "task"),
		.origin = "run",
		.body = str_format(txn->ws->arena, "run %s ended: %s%s%s", run, gist_of(&outcome),
				   elapsed ? " after " : "", str_or(elapsed, "")),
	};

	event_append(txn, &exit);
}

bool record_finalise(struct workspace *ws, const char *run, const char *agent, struct err *e)
{
	struct doc invocation = record_read(ws, run, "invocation.txt");
	auto_txn struct txn txn = {0};

	if (!txn_begin(ws, &txn, e) || !agent_retire(&txn, agent, e))
		return false;
	if (doc_is_true(&invocation, "detached"))
		log_exit(&txn, run, &invocation);
	return txn_commit(&txn, e);
}

bool record_brief(const struct workspace *ws, const struct task *t, const char *brief,
		  const char **run, struct err *e)
{
	struct doc invocation = doc_new_bare(ws->arena);

	*run = id_ulid(ws->arena);
	doc_set(&invocation, "run", *run);
	doc_set(&invocation, "task", t->id);
	doc_set(&invocation, "task_name", t->file.name);
	return record_write(ws, *run, "invocation.txt", invocation.text, e) &&
	       record_write(ws, *run, "brief.md", str_of(brief), e) &&
	       record_write(ws, *run, "outcome.md", str_of("outcome: brief only\n"), e);
}

bool record_ids(const struct workspace *ws, strv *runs, struct err *e)
{
	strv names;

	*runs = (strv){0};
	if (!fs_list(ws->arena, workspace_path(ws, "runs"), "", &names, e))
		return false;
	for (size_t i = names.len; i-- > 0;)
		if (id_is_ulid(str_of(names.items[i])))
			strv_push(ws->arena, runs, names.items[i]);
	return true;
}

const char *record_latest(const struct workspace *ws, const strv *runs, const struct task *t)
{
	vec_each (run, runs)
		if (t->id && str_equal(record_value(ws, *run, "task"), t->id))
			return *run;
	return NULL;
}

static bool find_by_task(const struct workspace *ws, const strv *runs, const char *ref,
			 const char **run, struct err *e)
{
	struct task t;

	if (!task_find(ws, ref, NULL, &t, e))
		return err_set(e, ERR_NOT_FOUND, "there is no run '%s'; see `dacli runs list`",
			       ref);
	*run = record_latest(ws, runs, &t);
	return *run || err_set(e, ERR_NOT_FOUND, "there is no run of %s; see `dacli runs list`",
			       t.file.name);
}

bool record_find(const struct workspace *ws, const char *ref, const char **run, struct err *e)
{
	strv matches = {0};
	strv runs;

	if (!record_ids(ws, &runs, e))
		return false;
	vec_each (id, &runs) {
		if (strncasecmp(*id, ref, strlen(ref)) == 0)
			strv_push(ws->arena, &matches, *id);
		if (!matches.len && str_after(ref, "a-") &&
		    str_equal(record_value(ws, *id, "child"), ref))
			strv_push(ws->arena, &matches, *id);
	}
	if (!matches.len)
		return find_by_task(ws, &runs, ref, run, e);
	if (matches.len > 1)
		return err_set(e, ERR_FAILED, "'%s' names several runs; give one of %s", ref,
			       strv_summary(ws->arena, &matches));
	*run = matches.items[0];
	return true;
}

static void copy_keys(const struct doc *d, const char *const *keys, struct datum *summary)
{
	for (; *keys; keys++)
		if (!str_equal(doc_get(d, *keys), "-"))
			put_text(summary, *keys, doc_get(d, *keys));
}

void record_summarize(const struct workspace *ws, const char *run, struct datum *summary)
{
	auto_arena struct arena scratch = {0};
	const struct workspace passing = workspace_in(ws, &scratch);
	struct doc invocation = record_read(&passing, run, "invocation.txt");
	struct doc outcome = record_outcome(&passing, run);
	struct doc usage = record_read(&passing, run, "usage.txt");
	const char *tokens = doc_get(&usage, "output_tokens");

	put_text(summary, "id", run);
	copy_keys(&invocation,
		  ARGV("task", "task_name", "child", "role", "grant", "runtime", "model",
		       "parent_run", "executor"),
		  summary);
	if (!doc_get(&outcome, "outcome") && run_is_live(&passing, run))
		put_text(summary, "outcome", "running");
	else
		put_text(summary, "outcome", str_or(doc_get(&outcome, "outcome"), "unknown"));
	copy_keys(
		&outcome,
		ARGV("result", "reason", "review", "change", "saved", "blocker", "node", "queued"),
		summary);
	put_text(summary, "elapsed",
		 str_or(doc_get(&outcome, "elapsed"), doc_get(&outcome, "elapsed_since_start")));
	if (tokens)
		put_int(summary, "output_tokens", strtoll(tokens, NULL, 10));
	if (doc_is_true(&usage, "estimated") || doc_is_true(&usage, "partial"))
		put_text(summary, "tokens_are",
			 doc_is_true(&usage, "estimated") ? "estimated" : "partial");
}
