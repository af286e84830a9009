#include "run/toolchain_table.h"

#include <fnmatch.h>
#include <glob.h>

#include "base/asset.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"

struct toolchain_table toolchain_table_load(struct arena *a)
{
	struct toolchain_table table = {a};
	strv names = asset_names(a, "toolchains");

	vec_each (name, &names) {
		struct err malformed;
		struct doc tool;

		if (!doc_parse(a, *name, str_of(asset_get("toolchains", *name)), &tool, &malformed))
			abort(); /* they are built in */
		vec_push(a, &table.tools, tool);
		strv_extend(a, &table.moved_by, doc_map(&tool, "moved_by").items);
	}
	return table;
}

strv toolchain_items(const struct toolchain_table *table, const char *key)
{
	strv items = {0};

	vec_each (tool, &table->tools)
		strv_extend(table->arena, &items, doc_list(tool, key).items);
	return items;
}

const char *toolchain_locate(const struct toolchain_table *table, const char *relative)
{
	const char *found = path_join(table->arena, env_home(), relative);
	size_t deepest = 0;

	for (size_t i = 0; i + 1 < table->moved_by.len; i += 2) {
		const char *usual = table->moved_by.items[i];
		const char *moved =
			path_within(relative, usual) ? getenv(table->moved_by.items[i + 1]) : NULL;

		/* ~/.local/share does not follow Python's user base. */
		if (str_equal(usual, ".local") && path_within(relative, ".local/share"))
			continue;
		if (moved && *moved == '/' && strlen(usual) > deepest) {
			deepest = strlen(usual);
			found = str_format(table->arena, "%s%s", moved, relative + deepest);
		}
	}
	return found;
}

const char *toolchain_fixed_part(struct arena *a, const char *pattern)
{
	size_t plain = strcspn(pattern, "*?[");

	return pattern[plain] ? path_dir(a, str_dup(a, (struct str){pattern, plain + 1})) : pattern;
}

strv toolchain_matches(struct arena *a, const char *dir, const char *pattern)
{
	struct buf escaped = {a};
	glob_t found = {0};
	strv matches = {0};

	for (const char *c = dir; *c; c++) {
		if (strchr("*?[\\", *c))
			buf_putc(&escaped, '\\');
		buf_putc(&escaped, *c);
	}
	buf_printf(&escaped, "/%s", pattern);
	glob(buf_text(&escaped), GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		strv_push(a, &matches, str_dup(a, str_of(found.gl_pathv[i] + strlen(dir) + 1)));
	globfree(&found);
	return matches;
}

bool toolchain_overlaps(const struct toolchain_table *table, const char *const *keys,
			const char *real)
{
	struct arena *a = table->arena;

	for (; *keys; keys++) {
		strv items = toolchain_items(table, *keys);

		vec_each (item, &items) {
			const char *fixed = toolchain_fixed_part(a, *item);
			const char *moved = fs_realpath(a, toolchain_locate(table, fixed));
			const char *usual = fs_realpath(a, path_join(a, env_home(), fixed));

			if ((moved && (path_within(real, moved) || path_within(moved, real))) ||
			    (usual && (path_within(real, usual) || path_within(usual, real))))
				return true;
		}
	}
	return false;
}

bool toolchain_name_matches(const strv *patterns, const char *name)
{
	vec_each (pattern, patterns)
		if (fnmatch(*pattern, name, FNM_CASEFOLD) == 0)
			return true;
	return false;
}

bool toolchain_is_credential(const struct toolchain_table *table, const char *real)
{
	strv patterns = toolchain_items(table, "credential_names");
	strv names = strv_split(table->arena, real, '/');

	vec_each (name, &names)
		if (toolchain_name_matches(&patterns, *name))
			return true;
	return toolchain_overlaps(table, ARGV("credentials", "settings"), real);
}
