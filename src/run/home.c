#include "run/home.h"

#include <glob.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/json.h"
#include "base/path.h"
#include "run/settings_filter.h"

enum {
	PRIVATE_MODE = 0600
};

bool home_holds(const struct adapter *adapter, const char *relative, struct err *e)
{
	const char *clean = path_clean(adapter->doc.arena, relative);

	return (clean && clean[0] != '/') || err_set(e, ERR_FAILED,
						     "runtime %s: '%s' must be a path inside HOME; "
						     "correct that in .dacli/runtimes",
						     adapter->name, relative);
}

/* Each match gets its own link, so that the CLI can still add what the user's cache lacks. */
static bool share_cache(const char *pattern, const char *home, struct launch_plan *plan,
			struct err *e)
{
	struct arena *a = plan->arena;
	const char *own = path_join(a, env_home(), "");
	glob_t found = {0};
	bool ok = true;

	glob(str_format(a, "%s%s", own, pattern), 0, NULL, &found);
	for (size_t i = 0; ok && i < found.gl_pathc; i++) {
		const char *real = fs_realpath(a, found.gl_pathv[i]);
		const char *relative = str_after(found.gl_pathv[i], own);

		if (!real || !relative)
			continue;

		const char *link = path_join(a, home, relative);
		plan_add(plan, ACCESS_READ, real);
		ok = fs_mkdirs(path_dir(a, link), e) &&
		     (symlink(real, link) == 0 || err_errno(e, "cannot link %s", link));
	}
	globfree(&found);
	return ok;
}

bool home_furnish(const struct adapter *adapter, const char *home, struct launch_plan *plan,
		  struct err *e)
{
	strv files = adapter_map(adapter, "home_files");
	strv servers = adapter_map(adapter, "mcp_files");
	strv caches = adapter_items(adapter, "shared_caches");

	for (size_t i = 0; i + 1 < files.len; i += 2)
		if (!home_holds(adapter, files.items[i], e) ||
		    !fs_write(path_join(plan->arena, home, files.items[i]),
			      str_of(files.items[i + 1]), PRIVATE_MODE, e))
			return false;
	for (size_t i = 0; i + 1 < servers.len; i += 2)
		if (!home_holds(adapter, servers.items[i], e) ||
		    !home_add_settings(plan->arena, path_join(plan->arena, home, servers.items[i]),
				       str_of(servers.items[i + 1]), e))
			return false;
	vec_each (pattern, &caches)
		if (!home_holds(adapter, *pattern, e) || !share_cache(*pattern, home, plan, e))
			return false;
	return true;
}

/* Landlock makes the user's file unreadable but not absent, so the search would end there. */
bool home_link_above_checkout(const struct adapter *adapter, const char *home, struct err *e)
{
	struct arena *a = adapter->doc.arena;
	const char *sought = doc_get(&adapter->harness, "sought_upwards");

	if (!sought)
		return true;

	const char *link = path_join(a, path_dir(a, home), sought);
	unlink(link);
	return fs_mkdirs(path_dir(a, link), e) && (symlink(path_join(a, home, sought), link) == 0 ||
						   err_errno(e, "cannot link %s", link));
}

bool home_add_settings(struct arena *a, const char *path, struct str text, struct err *e)
{
	json_auto_t *fixed = json_load_file(path, 0, NULL);
	json_auto_t *own = fixed ? js_parse_object(str_trim(strict_json(a, text))) : NULL;

	if (json_object_update_recursive(own, fixed) == 0)
		text = str_of(js_dump(a, own));
	return fs_write(path, text, PRIVATE_MODE, e);
}
