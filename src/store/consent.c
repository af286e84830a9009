#include "store/consent.h"

#include <fcntl.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/stamp.h"
#include "git/config.h"
#include "git/history.h"
#include "git/refs_stamp.h"
#include "git/tracked.h"

#define TRUSTED_KEY "dacli.trusted"
#define NOTHING_TRACKED " none"

/* What was last found in git's index. No clone can guess the stamp of that. */
struct memo {
	const char *path;
	const char *stamp;
	bool harmless, nothing_tracked; /* both false if it is out of date */
};

static struct memo memo_read(struct arena *a, const struct workspace *ws)
{
	const char *git_dir = git_own_dir_around(a, ws->root);
	uint64_t stamp = git_dir ? stamp_of(AT_FDCWD, path_join(a, git_dir, "index"), stamp_clock())
				 : STAMP_MISSING;
	struct memo memo = {path_join(a, ws->dir, "build/tracked-checked"),
			    str_format(a, "%" PRIx64, stamp)};
	const char *found =
		stamp == STAMP_UNTRUSTED ? NULL : str_after(fs_peek(a, memo.path), memo.stamp);

	memo.nothing_tracked = stamp == STAMP_MISSING || str_equal(found, NOTHING_TRACKED);
	memo.harmless = memo.nothing_tracked || str_equal(found, " harmless");
	return memo;
}

/* Whether `path` is a stranger's. If it is NULL, a remote's commit is about to bring something. */
static bool is_a_strangers(const struct workspace *ws, const char *path, bool *foreign,
			   struct err *e)
{
	auto_arena struct arena scratch = {0};
	bool came = !path || fs_exists(path_join(&scratch, ws->dir, RESTORED_MARK));
	file_change_list tracked = {0};
	git_setting_list settings;
	bool has_remote = false;
	bool trusted = false;
	struct repo repo;

	*foreign = false;
	if (!came && memo_read(&scratch, ws).nothing_tracked)
		return true;
	if (!repo_open(&scratch, ws->root, &repo, e))
		return e->kind == ERR_NOT_FOUND;
	if (!git_settings(&repo, &settings, e))
		return false;
	vec_each (setting, &settings) {
		has_remote |= str_after(setting->key, "remote.") && str_ends(setting->key, ".url");
		if (str_equal(setting->key, TRUSTED_KEY))
			trusted = str_equal(setting->value, "true");
	}
	if (trusted)
		return true;
	if (!came && has_remote && !git_tracked(&repo, ws->root, path, &tracked, e))
		return false;
	*foreign = came || tracked.len;
	return true;
}

bool consent_is_lacking_for(const struct workspace *ws, const char *file, bool *lacking,
			    struct err *e)
{
	return is_a_strangers(ws, file ? path_join(ws->arena, WORKSPACE_DIR, file) : WORKSPACE_DIR,
			      lacking, e);
}

/* `first` is what to do before consenting. */
static bool require(const struct workspace *ws, const char *path, const char *what,
		    const char *first, struct err *e)
{
	bool foreign;

	return is_a_strangers(ws, path, &foreign, e) &&
	       (!foreign ||
		err_set(e, ERR_REFUSED, "%s; %s, then run `git config " TRUSTED_KEY " true`", what,
			first));
}

bool consent_require(const struct workspace *ws, const char *what, struct err *e)
{
	return require(
		ws, WORKSPACE_DIR,
		str_format(ws->arena, "%s, and this workspace may have come with a clone", what),
		"read " WORKSPACE_DIR, e);
}

/* Why git should not have that, with a workspace at `dir`; or NULL. */
static const char *hazard_of(const struct file_change *file, const char *dir)
{
	struct str rest = str_of(file->path);
	struct str way = str_of(dir);
	struct str name;

	for (struct str step; str_next(&way, '/', &step) && str_next(&rest, '/', &name);)
		if (name.len != step.len || strncasecmp(name.ptr, step.ptr, step.len) != 0)
			return NULL;
	if (!file->new_mode)
		return NULL;
	if (!S_ISREG(file->new_mode))
		return file->new_mode == GIT_MODE_LINK ? "is a link" : "is a submodule";
	return str_next(&rest, '/', &name) && workspace_keeps_local(name) &&
			       !str_is(rest, ".gitignore")
		       ? "is in git, though only this clone should write it"
		       : NULL;
}

static const struct file_change *first_hazard(const file_change_list *files, const char *dir)
{
	vec_each (file, files)
		if (hazard_of(file, dir))
			return file;
	return NULL;
}

bool consent_require_for_pull(const struct workspace *ws, const struct repo *repo, const char *ours,
			      const char *theirs, struct err *e)
{
	struct arena *a = repo->arena;
	const char *dir = str_after(str_after(ws->dir, repo->root), "/");
	file_change_list changes;

	if (!theirs || git_contains(repo, ours, theirs))
		return true;
	if (!git_diff(repo, ours, theirs, &changes, e))
		return false;

	dir = str_or(dir, WORKSPACE_DIR);
	const struct file_change *file = first_hazard(&changes, dir);
	return !file ||
	       require(ws, NULL,
		       str_format(a, "on the remote, %s %s", file->path, hazard_of(file, dir)),
		       str_format(a, "have it removed there, or read `git diff %s %s`",
				  git_short(a, ours), git_short(a, theirs)),
		       e);
}

/* Git would heed the index and settings in it, which a clone can bring. NULL if there is none. */
static const char *posing_as_repository(struct arena *a, const char *dir)
{
	for (; dir[1] && !fs_exists(path_join(a, dir, ".git")); dir = path_dir(a, dir))
		if (fs_exists(path_join(a, dir, "HEAD")) &&
		    (fs_exists(path_join(a, dir, "objects")) ||
		     fs_exists(path_join(a, dir, "commondir"))))
			return dir;
	return NULL;
}

bool consent_require_for_tracked(const struct workspace *ws, struct err *e)
{
	auto_arena struct arena a = {0};
	const struct memo memo = memo_read(&a, ws);
	file_change_list tracked;
	struct repo repo;
	struct err ignored;

	if (memo.harmless)
		return true;

	const char *impostor = posing_as_repository(&a, ws->root);
	if (impostor)
		return err_set(e, ERR_REFUSED,
			       "%s poses as a git repository; remove its HEAD, or move the "
			       "workspace out of it",
			       impostor);
	/* Where git does not work for this user, it has checked nothing out for them. */
	if (!repo_open(&a, ws->root, &repo, &ignored))
		return true;
	if (!git_tracked(&repo, ws->root, WORKSPACE_DIR, &tracked, &ignored))
		return consent_require(ws, "git cannot list what it tracks", e);

	/* A hazard is never noted, so that consent for it can be withdrawn. */
	const struct file_change *file = first_hazard(&tracked, WORKSPACE_DIR);
	if (file)
		return require(ws, WORKSPACE_DIR,
			       str_format(&a, "%s %s, and it may have come with a clone",
					  file->path, hazard_of(file, WORKSPACE_DIR)),
			       "`git rm` it if it is not yours, or else read " WORKSPACE_DIR, e);

	const char *folder = path_dir(&a, memo.path);
	if (!ws->dry_run && fs_is_dir(folder) && !fs_readlink(&a, folder))
		fs_write(memo.path,
			 str_of(str_format(&a, "%s%s", memo.stamp,
					   tracked.len ? " harmless" : NOTHING_TRACKED)),
			 0666, &ignored);
	return true;
}
