#include "store/workspace.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "store/consent.h"
#include "store/lock.h"
#include "store/txn.h"

const char *const workspace_local_folders[] = {"runs", "build", "worktrees", JOURNAL_DIR, NULL};

bool workspace_keeps_local(struct str folder)
{
	for (const char *const *local = workspace_local_folders; *local; local++)
		if (str_is_nocase(folder, *local))
			return true;
	return false;
}

const char *workspace_path(const struct workspace *ws, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *relative = str_vformat(ws->arena, format, args);
	va_end(args);
	return path_join(ws->arena, ws->dir, relative);
}

bool workspace_open_at(struct workspace *ws, const char *root, struct err *e)
{
	if (!ws->indexes) {
		ws->indexes = arena_new(ws->arena, struct index_set);
		ws->indexes->arena = ws->arena;
	}
	ws->root = root;
	ws->dir = path_join(ws->arena, root, WORKSPACE_DIR);
	ws->inner_repo = NULL;
	if (!txn_recover(ws, e))
		return false;
	/* Only now, since what was rolled back may have been the workspace's creation. */
	ws->exists = fs_exists(workspace_path(ws, "config.yml"));
	if (!doc_load_bare(ws->arena, workspace_path(ws, "config.yml"), &ws->config, e))
		return false;

	const char *format = str_or(doc_get(&ws->config, "format"), "0");
	return str_equal(format, "0") ||
	       err_set(e, ERR_FAILED,
		       "%s has format %s and this dacli reads format 0; upgrade dacli", ws->dir,
		       format);
}

bool workspace_enter_inner_repo(struct workspace *ws, struct err *e)
{
	return !ws->inner_repo ||
	       (workspace_open_at(ws, ws->inner_repo, e) && consent_require_for_tracked(ws, e));
}

static bool holds_workspace(struct arena *a, const char *dir)
{
	return fs_exists(path_join(a, dir, WORKSPACE_DIR "/config.yml"));
}

static const char *resolve_from(struct arena *a, const char *dir, const char *path)
{
	return path ? fs_realpath(a, path[0] == '/' ? path : path_join(a, dir, path)) : NULL;
}

/* The main checkout, if `dir` is a linked worktree. Read from git's files, to spare a process. */
static const char *main_checkout_of(struct arena *a, const char *dir)
{
	const char *link = str_after(fs_peek(a, path_join(a, dir, ".git")), "gitdir: ");
	const char *git_dir = resolve_from(a, dir, link);
	const char *common =
		git_dir ? resolve_from(a, git_dir, fs_peek(a, path_join(a, git_dir, "commondir")))
			: NULL;

	return common && str_ends(common, "/.git") ? path_dir(a, common) : NULL;
}

/* A worktree may hold a stale, tracked copy of the workspace, so the search leaves it first. */
static const char *start_of_search(struct arena *a, const char *cwd, const char **repo_root)
{
	const char *marker = strstr(cwd, "/" WORKSPACE_DIR "/worktrees/");
	const char *start = marker ? str_dup(a, (struct str){cwd, (size_t)(marker - cwd)}) : cwd;

	for (const char *dir = start; dir[0] && dir[1]; dir = path_dir(a, dir)) {
		if (!fs_exists(path_join(a, dir, ".git")))
			continue;
		*repo_root = str_or(main_checkout_of(a, dir), dir);
		return str_format(a, "%s%s", *repo_root, start + strlen(dir));
	}
	return start[0] ? start : "/";
}

bool workspace_find(struct arena *a, struct reporter *report, const char *cwd, struct workspace *ws,
		    struct err *e)
{
	const char *repo_root = NULL;
	const char *dir = start_of_search(a, cwd, &repo_root);

	*ws = (struct workspace){.arena = a, .report = report};
	while (!holds_workspace(a, dir) && dir[1])
		dir = path_dir(a, dir);
	if (!holds_workspace(a, dir))
		dir = holds_workspace(a, cwd) ? cwd : str_or(repo_root, cwd);
	if (!workspace_open_at(ws, dir, e))
		return false;
	if (repo_root && !str_equal(dir, repo_root) && path_within(repo_root, dir))
		ws->inner_repo = repo_root;
	return true;
}

bool workspace_names(const struct workspace *ws, const char *folder, strv *names, struct err *e)
{
	if (!fs_list(ws->arena, workspace_path(ws, "%s", folder), ".md", names, e))
		return false;
	vec_each (name, names)
		*name = path_stem(ws->arena, *name);
	strv_sort(names);
	return true;
}

bool workspace_docs(const struct workspace *ws, const char *folder, named_doc_list *docs,
		    struct err *e)
{
	strv names;

	*docs = (named_doc_list){0};
	if (!workspace_names(ws, folder, &names, e))
		return false;
	vec_each (name, &names) {
		struct named_doc loaded = {*name};
		struct err broken;

		if (doc_load(ws->arena, workspace_path(ws, "%s/%s.md", folder, *name), &loaded.doc,
			     &broken))
			vec_push(ws->arena, docs, loaded);
		else if (broken.kind != ERR_NOT_FOUND)
			report_warning(ws->report, "skipped %s", broken.text);
	}
	return true;
}

bool err_unknown(struct err *e, const char *noun, const char *name, const strv *known,
		 const char *next_step)
{
	const char *closest = text_closest(name, known->items);

	if (closest)
		return err_set(e, ERR_NOT_FOUND, "there is no %s '%s'; did you mean '%s'?", noun,
			       name, closest);
	return err_set(e, ERR_NOT_FOUND, "there is no %s '%s'; %s", noun, name, next_step);
}
