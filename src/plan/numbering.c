#include "plan/numbering.h"

#include <sys/param.h>

#include "base/path.h"
#include "base/stamp.h"
#include "git/history.h"
#include "git/refs_stamp.h"
#include "store/config.h"
#include "store/index.h"
#include "store/task_query.h"

enum {
	MAX_SEQ = 1000 * 1000 * 1000
};

static int highest_among(const strv *paths)
{
	struct task_file file;
	int highest = 0;

	vec_each (path, paths)
		if (task_file_parse(path_base(*path), &file))
			highest = MAX(highest, file.seq);
	return highest;
}

/* What history said when it was last asked. */
struct memo {
	int64_t refs; /* their stamp */
	const char *basis;
	strv tips;
	int highest;
};

struct question {
	struct repo repo;
	const char *cwd, *folder;
};

static bool highest_beyond(const struct question *q, const strv *tips, const strv *others,
			   int *highest, struct err *e)
{
	strv revisions = git_revisions_beyond(q->repo.arena, tips, others);
	strv paths;

	if (!git_paths_ever(&q->repo, &revisions, q->cwd, q->folder, &paths, e))
		return false;
	*highest = highest_among(&paths);
	return true;
}

/* It does unless its highest number went with commits that are gone. Reads those that are new. */
static bool still_holds(const struct question *q, const struct memo *old, struct memo *now)
{
	struct err pruned;
	int dropped;

	return str_equal(old->basis, now->basis) &&
	       highest_beyond(q, &now->tips, &old->tips, &now->highest, &pruned) &&
	       (now->highest >= old->highest ||
		(highest_beyond(q, &old->tips, &now->tips, &dropped, &pruned) &&
		 dropped < old->highest));
}

/* An ignored workspace is only ever on its record branch, which spares a walk of all history. */
static bool update(const struct workspace *ws, const char *project, const char *record,
		   struct memo *memo, struct err *e)
{
	struct arena *a = ws->arena;
	/* A record branch has the workspace at its top, wherever that is in the checkout. */
	struct question q = {.cwd = record ? NULL : ws->root,
			     .folder = str_format(a, WORKSPACE_DIR "/projects/%s/tasks", project)};
	struct memo old = *memo;
	struct err absent;

	*memo = (struct memo){0};
	if (!repo_open(a, ws->root, &q.repo, &absent))
		return true;
	if (!git_history_basis(&q.repo, &memo->basis, e) ||
	    !git_tips(&q.repo, record, &memo->tips, e))
		return false;
	if (!still_holds(&q, &old, memo))
		return highest_beyond(&q, &memo->tips, &(strv){0}, &memo->highest, e);
	memo->highest = MAX(memo->highest, old.highest);
	return true;
}

/* Git is not asked while no ref moves, and then only about the commits that have come or gone. */
static bool highest_in_history(const struct workspace *ws, const char *project, int *highest,
			       struct err *e)
{
	static const struct collection HISTORY = {
		"history", "CREATE TABLE memo(question PRIMARY KEY,refs,highest,basis,tips)"};
	struct arena *a = ws->arena;
	const char *record = config_text(ws, CONFIG_RECORD_BRANCH);
	const char *question = path_join(a, project, str_or(record, ""));
	uint64_t refs = refs_stamp(a, ws->root);
	struct index *ix = index_of(ws, &HISTORY);
	struct memo memo = {0};

	while (index_attempt(ix)) {
		struct query q =
			sql_query(ix, "SELECT refs,basis,tips,highest FROM memo WHERE question=?",
				  "t", question);

		memo = sql_next(&q) ? (struct memo){sql_int(&q, 0), sql_text(&q, 1, a),
						    strv_split(a, sql_text(&q, 2, a), ' '),
						    (int)sql_int(&q, 3)}
				    : (struct memo){0};
	}

	bool is_current = stamp_proves_same((uint64_t)memo.refs, refs);
	if (!is_current && !update(ws, project, record, &memo, e))
		return false;
	while (!is_current && !ws->dry_run && index_attempt(ix))
		sql_run(ix, "REPLACE INTO memo VALUES(?,?,?,?,?)", "tlitt", question, (int64_t)refs,
			memo.highest, memo.basis, str_join(a, memo.tips.items, " "));
	*highest = memo.highest;
	return true;
}

bool task_next_seq(const struct workspace *ws, const char *project, int *seq, struct err *e)
{
	int in_folders;
	int in_history;
	strv tombstones;

	if (!task_highest_seq(ws, project, &in_folders, e) ||
	    !highest_in_history(ws, project, &in_history, e) ||
	    !workspace_names(ws, str_format(ws->arena, "projects/%s/tasks/removed", project),
			     &tombstones, e))
		return false;

	int removed = highest_among(&tombstones);
	int highest = MAX(MAX(in_folders, in_history), removed);
	if (highest >= MAX_SEQ)
		return err_set(e, ERR_FAILED, "task number %d is over the limit; renumber it",
			       highest);
	*seq = highest + 1;
	return true;
}
