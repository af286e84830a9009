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

/* An ignored workspace is only ever on its record branch, which spares a walk of all history. */
static bool ask_git(const struct workspace *ws, const char *project, const char *record,
		    int *highest, struct err *e)
{
	struct arena *a = ws->arena;
	struct err no_repo;
	struct repo repo;
	strv paths;

	*highest = 0;
	if (!repo_open(a, ws->root, &repo, &no_repo))
		return true;
	/* A record branch has the workspace at its top, wherever that is in the checkout. */
	if (!git_paths_ever(&repo, record, record ? NULL : ws->root,
			    str_format(a, WORKSPACE_DIR "/projects/%s/tasks", project), &paths, e))
		return false;
	*highest = highest_among(&paths);
	return true;
}

/* Remembered for as long as no ref moves. */
static bool highest_in_history(const struct workspace *ws, const char *project, int *highest,
			       struct err *e)
{
	static const struct collection HISTORY = {
		"history", "CREATE TABLE memo(question PRIMARY KEY,refs,highest)"};
	const char *record = config_text(ws, CONFIG_RECORD_BRANCH);
	const char *question = path_join(ws->arena, project, str_or(record, ""));
	int64_t refs = (int64_t)refs_stamp(ws->arena, ws->root);
	struct index *ix = index_of(ws, &HISTORY);

	*highest = -1;
	while (refs != STAMP_UNTRUSTED && index_attempt(ix))
		*highest =
			(int)sql_run(ix, "SELECT highest+1 FROM memo WHERE question=? AND refs=?",
				     "tl", question, refs) -
			1;
	if (*highest >= 0)
		return true;
	if (!ask_git(ws, project, record, highest, e))
		return false;
	while (refs != STAMP_UNTRUSTED && index_attempt(ix))
		sql_run(ix, "REPLACE INTO memo VALUES(?,?,?)", "tli", question, refs, *highest);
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
