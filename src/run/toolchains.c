#include "run/toolchains.h"

#include <fnmatch.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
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

/* Returns whether the operator seems to log in with this tool. */
static bool show_what_settings_name(const struct toolchain_table *table, const struct doc *tool,
				    struct launch_plan *plan)
{
	strv files = doc_list(tool, "settings");
	bool logs_in = false;

	vec_each (file, &files) {
		struct mirrors settings = toolchain_settings(table, tool, *file);

		logs_in = logs_in || settings.had_login;
		vec_each (path, &settings.paths) {
			const char *real = fs_realpath(plan->arena, *path);

			if (real && !toolchain_is_credential(table, real))
				plan_show(plan, *path);
		}
	}
	return logs_in;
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
	bool login_in_settings = show_what_settings_name(table, tool, plan);
	bool login_in_variables = pass_variables(tool, plan);

	strv_extend(a, &shown, toolchain_present(table, tool, "python_sites").items);
	strv_extend(a, &shown, doc_list(tool, "caches").items);
	strv_extend(a, &shown, doc_list(tool, "digest_cache").items);
	if (anonymous.len && !login_in_settings && !login_in_variables &&
	    !fs_exists(toolchain_locate(table, ".netrc")))
		strv_extend(a, &shown, anonymous.items);
	show_all(table, &shown, plan);
	vec_each (path, &exported)
		env_set(a, &plan->env, value_map_get(&table->moved_by, *path),
			toolchain_locate(table, *path));
	if (exported.len && doc_get(tool, "checkout_variable"))
		env_set(a, &plan->env, doc_get(tool, "checkout_variable"), plan->cwd);
}

void toolchains_show(struct launch_plan *plan)
{
	struct toolchain_table table = toolchain_table_load(plan->arena);

	vec_each (tool, &table.tools)
		show_tool(&table, tool, plan);
}
