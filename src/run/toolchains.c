#include "run/toolchains.h"

#include <fnmatch.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "run/credentials.h"
#include "run/python.h"
#include "sandbox/backend.h"
#include "sandbox/programs.h"
#include "store/value.h"

enum {
	SETTINGS_MAX_BYTES = 1024 * 1024
};

struct mirrors toolchain_settings(const struct toolchain_table *table, const struct doc *tool,
				  const char *relative)
{
	struct err unreadable;
	struct str text;

	if (!fs_read(table->arena, toolchain_locate(table, relative), SETTINGS_MAX_BYTES, &text,
		     &unreadable))
		return (struct mirrors){""};

	strv keys = doc_list(tool, "setting_keys");
	return mirrors_filter(table->arena, relative, text, &keys);
}

strv toolchain_present(const struct toolchain_table *table, const struct doc *tool, const char *key)
{
	struct arena *a = table->arena;
	strv patterns = doc_list(tool, key);
	strv present = {0};

	vec_each (pattern, &patterns) {
		const char *fixed = toolchain_fixed_part(a, *pattern);
		const char *dir = toolchain_locate(table, fixed);

		if (!fs_exists(dir))
			continue;
		if (fixed == *pattern) {
			strv_push(a, &present, fixed);
			continue;
		}

		strv matches = toolchain_matches(a, dir, *pattern + strlen(fixed) + 1);
		vec_each (match, &matches)
			strv_push(a, &present, path_join(a, fixed, *match));
	}
	return present;
}

static void show_all(const struct toolchain_table *table, const strv *paths,
		     struct launch_plan *plan)
{
	vec_each (path, paths)
		plan_show(plan, toolchain_locate(table, toolchain_fixed_part(plan->arena, *path)));
}

static void show_what_settings_name(const struct toolchain_table *table, const struct doc *tool,
				    struct launch_plan *plan)
{
	strv files = doc_list(tool, "settings");

	vec_each (file, &files) {
		strv paths = toolchain_settings(table, tool, *file).paths;

		vec_each (path, &paths) {
			const char *real = fs_realpath(plan->arena, *path);

			if (real && !toolchain_is_credential(table, real))
				plan_show(plan, *path);
		}
	}
}

static bool holds_login(struct arena *a, const char *path)
{
	struct err e;
	struct str text;

	return !fs_read_optional(a, path, SETTINGS_MAX_BYTES, &text, &e) ||
	       (text.ptr && mirrors_hold_login(text.ptr));
}

static bool has_login_on_file(const struct toolchain_table *table, const struct doc *tool)
{
	strv files = doc_list(tool, "settings");

	vec_each (file, &files)
		if (holds_login(table->arena, toolchain_locate(table, *file)))
			return true;
	return fs_exists(toolchain_locate(table, ".netrc"));
}

/*
 * A manifest names packages such as jsonwebtoken, so words prove nothing in it. What counts is a
 * secret that the run's own copy lacks.
 */
static bool is_harmless_manifest(const struct toolchain_table *table,
				 const struct launch_plan *plan, const char *path)
{
	struct arena *a = plan->arena;
	const char *name = plan->original ? str_after(str_after(path, plan->original), "/") : NULL;
	strv manifests = toolchain_items(table, "manifests");
	struct secrets secrets = {a};
	struct err unreadable;
	struct str text;
	struct str copy;

	if (!name || !strv_has(&manifests, name) ||
	    !fs_read(a, path, SETTINGS_MAX_BYTES, &text, &unreadable) ||
	    !fs_read(a, path_join(a, plan->cwd, name), SETTINGS_MAX_BYTES, &copy, &unreadable))
		return false;
	credentials_in_file(&secrets, text);
	vec_each (secret, &secrets.values)
		if (!strstr(copy.ptr, *secret))
			return false;
	return true;
}

/*
 * Landlock cannot make a file look absent, and a tool that searches the folders above the checkout
 * gives up at one that it finds but cannot read.
 */
static void show_files_above(const struct toolchain_table *table, struct launch_plan *plan)
{
	struct arena *a = plan->arena;
	strv sought = toolchain_items(table, "sought_above");
	strv names = toolchain_items(table, "manifests");

	vec_each (name, &sought)
		strv_push_unique(a, &names, *name);
	for (const char *dir = path_dir(a, plan->cwd); dir[1]; dir = path_dir(a, dir))
		vec_each (name, &names) {
			const char *path = path_join(a, dir, *name);
			if (!fs_is_file(path))
				continue;

			/* A link in the repository may be an agent's, and lead anywhere. */
			bool is_planted = plan->original && path_within(path, plan->original) &&
					  !str_equal(fs_realpath(a, path), path);
			if (!is_planted && (is_harmless_manifest(table, plan, path) ||
					    (strv_has(&sought, *name) && !holds_login(a, path))))
				plan_show(plan, path);
		}
}

/* Returns whether one of them held a login. */
static bool pass_variables(const struct doc *tool, struct launch_plan *plan)
{
	struct arena *a = plan->arena;
	strv patterns = doc_list(tool, "variables");
	bool logs_in = false;

	vec_each (pattern, &patterns)
		for (char **entry = environ; *entry; entry++) {
			if (**entry != **pattern)
				continue;

			const char *name = str_dup(a, (struct str){*entry, strcspn(*entry, "=")});
			const char *value = fnmatch(*pattern, name, 0) == 0 ? getenv(name) : NULL;
			if (!value)
				continue;
			env_set(a, &plan->env, name, mirrors_without_logins(a, value));
			logs_in = logs_in || !str_equal(env_get(&plan->env, name), value);
		}
	return logs_in;
}

static void show_tool(const struct toolchain_table *table, const struct doc *tool,
		      struct launch_plan *plan)
{
	struct arena *a = plan->arena;
	strv shown = toolchain_present(table, tool, "installed");
	strv exported = toolchain_present(table, tool, "exports");
	strv anonymous = toolchain_present(table, tool, "anonymous_caches");

	bool login_in_variables = pass_variables(tool, plan);

	show_what_settings_name(table, tool, plan);
	strv_extend(a, &shown, toolchain_present(table, tool, "python_sites").items);
	strv_extend(a, &shown, doc_list(tool, "caches").items);
	strv_extend(a, &shown, doc_list(tool, "digest_cache").items);
	if (anonymous.len && !login_in_variables && !has_login_on_file(table, tool))
		strv_extend(a, &shown, anonymous.items);
	show_all(table, &shown, plan);
	vec_each (path, &exported)
		env_set(a, &plan->env, value_map_get(&table->moved_by, *path),
			toolchain_locate(table, *path));
	if (exported.len && doc_get(tool, "checkout_variable"))
		env_set(a, &plan->env, doc_get(tool, "checkout_variable"), plan->cwd);
	if (exported.len && doc_get(tool, "ceiling_variable"))
		env_set(a, &plan->env, doc_get(tool, "ceiling_variable"), path_dir(a, plan->cwd));
}

void toolchains_show(struct launch_plan *plan)
{
	struct toolchain_table table = toolchain_table_load(plan->arena);

	vec_each (tool, &table.tools)
		show_tool(&table, tool, plan);
	python_follow_checkout(&table, plan);
	if (backend_in_use() == BACKEND_LANDLOCK)
		show_files_above(&table, plan);
}
