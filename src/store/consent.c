#include "store/consent.h"

#include <fcntl.h>
#include <inttypes.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/stamp.h"
#include "git/config.h"
#include "git/refs_stamp.h"
#include "git/tracked.h"

#define TRUSTED_KEY "dacli.trusted"

static bool is_a_strangers(const struct workspace *ws, bool *foreign, struct err *e)
{
	auto_arena struct arena scratch = {0};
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
	*foreign = fs_exists(workspace_path(ws, RESTORED_MARK));
	return *foreign || !has_remote || git_tracks(&repo, ws->root, WORKSPACE_DIR, foreign, e);
}

bool consent_require(const struct workspace *ws, const char *what, struct err *e)
{
	static bool given; /* a process serves one workspace, and a launch asks several times */
	bool foreign = false;

	if (!given && !is_a_strangers(ws, &foreign, e))
		return false;
	given = !foreign;
	return given ||
	       err_set(e, ERR_REFUSED,
		       "%s, and this workspace may have come with a clone; read " WORKSPACE_DIR
		       ", then run `git config " TRUSTED_KEY " true`",
		       what);
}

/* Git is asked only when its index has changed. No clone can guess the stamp of that. */
bool consent_require_for_links(const struct workspace *ws, struct err *e)
{
	auto_arena struct arena a = {0};
	const char *git_dir = git_dir_around(&a, ws->root);
	uint64_t stamp =
		git_dir ? stamp_of(AT_FDCWD, path_join(&a, git_dir, "index"), stamp_clock())
			: STAMP_MISSING;
	const char *seen = str_format(&a, "%" PRIx64, stamp);
	const char *memo = workspace_path(ws, "build/links-checked");
	const char *link;
	struct repo repo;
	struct err ignored;

	if (stamp == STAMP_MISSING ||
	    (stamp != STAMP_UNTRUSTED && str_equal(fs_peek(&a, memo), seen)))
		return true;
	/* Where git does not work for this user, it has checked nothing out for them. */
	if (!repo_open(&a, ws->root, &repo, &ignored) ||
	    !git_tracked_link(&repo, ws->root, WORKSPACE_DIR, &link, &ignored))
		return true;
	if (link && !consent_require(ws, str_format(&a, "%s is a link", link), e))
		return false;
	if (!ws->dry_run && fs_is_dir(path_dir(&a, memo)) && !fs_readlink(&a, path_dir(&a, memo)))
		fs_write(memo, str_of(seen), 0666, &ignored);
	return true;
}
