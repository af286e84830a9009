#include "store/consent.h"

#include "base/fs.h"
#include "git/config.h"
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
