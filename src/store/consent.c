#include "store/consent.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/stamp.h"
#include "git/config.h"
#include "git/history.h"
#include "git/refs_stamp.h"
#include "git/tracked.h"

#define TRUSTED_KEY "dacli.trusted"

/* `pulled` says that a remote's commit is about to bring some of it. */
static bool is_a_strangers(const struct workspace *ws, bool pulled, bool *foreign, struct err *e)
{
	auto_arena struct arena scratch = {0};
	file_change_list tracked = {0};
	git_setting_list settings;
	bool has_remote = false;
	bool trusted = false;
	struct repo repo;

	*foreign = false;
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
	*foreign = pulled || fs_exists(workspace_path(ws, RESTORED_MARK));
	if (!*foreign && has_remote && !git_tracked(&repo, ws->root, WORKSPACE_DIR, &tracked, e))
		return false;
	*foreign |= tracked.len > 0;
	return true;
}

static bool refuse(const char *what, struct err *e)
{
	return err_set(e, ERR_REFUSED,
		       "%s, and this workspace may have come with a clone; read " WORKSPACE_DIR
		       ", then run `git config " TRUSTED_KEY " true`",
		       what);
}

bool consent_require(const struct workspace *ws, const char *what, struct err *e)
{
	static bool given; /* a process serves one workspace, and a launch asks several times */
	bool foreign = false;

	if (!given && !is_a_strangers(ws, false, &foreign, e))
		return false;
	given = !foreign;
	return given || refuse(what, e);
}

/* Why git should not have put that in a workspace, or NULL. */
static const char *hazard_of(const struct file_change *file)
{
	struct str rest = str_of(file->path);
	struct str name;

	if (!file->new_mode)
		return NULL;
	do
		if (!str_next(&rest, '/', &name))
			return NULL;
	while (!str_is_nocase(name, WORKSPACE_DIR));
	if (!S_ISREG(file->new_mode))
		return file->new_mode == GIT_MODE_LINK ? "is a link" : "is a submodule";
	return str_next(&rest, '/', &name) && workspace_keeps_local(name) &&
			       !str_is(rest, ".gitignore")
		       ? "is in git, though only this clone should write it"
		       : NULL;
}

static const char *first_hazard(struct arena *a, const file_change_list *files)
{
	vec_each (file, files)
		if (hazard_of(file))
			return str_format(a, "%s %s", file->path, hazard_of(file));
	return NULL;
}

bool consent_require_for_pull(const struct workspace *ws, const struct repo *repo, const char *ours,
			      const char *theirs, struct err *e)
{
	file_change_list changes;
	bool foreign = false;

	if (!theirs || git_contains(repo, ours, theirs))
		return true;
	if (!git_diff(repo, ours, theirs, &changes, e))
		return false;

	const char *hazard = first_hazard(repo->arena, &changes);
	return !hazard ||
	       (is_a_strangers(ws, true, &foreign, e) &&
		(!foreign || refuse(str_format(repo->arena, "on the remote, %s", hazard), e)));
}

/* Git is asked only when its index has changed. No clone can guess the stamp of that. */
bool consent_require_for_tracked(const struct workspace *ws, struct err *e)
{
	auto_arena struct arena a = {0};
	const char *git_dir = git_dir_around(&a, ws->root);
	uint64_t stamp =
		git_dir ? stamp_of(AT_FDCWD, path_join(&a, git_dir, "index"), stamp_clock())
			: STAMP_MISSING;
	const char *seen = str_format(&a, "%" PRIx64, stamp);
	const char *memo = workspace_path(ws, "build/tracked-checked");
	file_change_list tracked;
	struct repo repo;
	struct err ignored;

	if (stamp == STAMP_MISSING ||
	    (stamp != STAMP_UNTRUSTED && str_equal(fs_peek(&a, memo), seen)))
		return true;
	/* Where git does not work for this user, it has checked nothing out for them. */
	if (!repo_open(&a, ws->root, &repo, &ignored))
		return true;

	const char *hazard = git_tracked(&repo, ws->root, WORKSPACE_DIR, &tracked, &ignored)
				     ? first_hazard(&a, &tracked)
				     : "git cannot list what it tracks";
	if (hazard && !consent_require(ws, hazard, e))
		return false;
	if (!ws->dry_run && fs_is_dir(path_dir(&a, memo)) && !fs_readlink(&a, path_dir(&a, memo)))
		fs_write(memo, str_of(seen), 0666, &ignored);
	return true;
}
