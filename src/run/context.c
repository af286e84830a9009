#include "run/context.h"

#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "run/home.h"
#include "store/value.h"

#define REPOSITORY_CLASS "repository-instructions"

static const char *const CLASSES[] = {"user-config",
				      REPOSITORY_CLASS,
				      "global-skills",
				      "plugins-extensions",
				      "mcp-servers",
				      "environment-config",
				      NULL};
static const char *const TREATMENTS[] = {"isolated", "enumerated", "allowed", "unsupported", NULL};

struct source {
	const char *class;
	const char *relative; /* in a run's HOME */
	const char *path;     /* the user's */
};

typedef VEC(struct source) source_list;

static source_list sources_of(const struct adapter *adapter)
{
	struct arena *a = adapter->doc.arena;
	strv map = adapter_map(adapter, "context_sources");
	source_list sources = {0};

	for (size_t i = 0; i + 1 < map.len; i += 2) {
		strv paths = strv_split(a, map.items[i + 1], ' ');

		vec_each (relative, &paths) {
			const char *path = adapter_user_path(adapter, *relative);

			if (fs_is_file(path) || fs_is_dir(path))
				vec_push(a, &sources, {map.items[i], *relative, path});
		}
	}
	return sources;
}

static source_list allowed_sources(const struct launch *launch)
{
	return launch->options.allow_user_config ? sources_of(&launch->adapter) : (source_list){0};
}

strv context_sources(const struct adapter *adapter)
{
	struct arena *a = adapter->doc.arena;
	source_list sources = sources_of(adapter);
	strv named = {0};

	vec_each (source, &sources)
		strv_push(a, &named, str_format(a, "%s=%s", source->class, source->path));
	return named;
}

strv context_provenance(const struct launch *launch)
{
	struct arena *a = launch->adapter.doc.arena;
	source_list allowed = allowed_sources(launch);
	strv treatments = {0};

	for (const char *const *class = CLASSES; *class; class ++)
		env_set(a, &treatments, *class, "isolated");
	env_set(a, &treatments, REPOSITORY_CLASS,
		adapter_get(&launch->adapter, "instruction_files") ? "enumerated" : "unsupported");
	vec_each (source, &allowed)
		env_set(a, &treatments, source->class, "allowed");
	return treatments;
}

static strv present_in(struct arena *a, const char *tree, const strv *files)
{
	strv present = {0};

	vec_each (file, files)
		if (fs_exists(path_join(a, tree, *file)))
			strv_push(a, &present, *file);
	return present;
}

strv context_instructions(const struct adapter *adapter, const char *tree)
{
	struct arena *a = adapter->doc.arena;
	strv usual = adapter_items(adapter, "instruction_files");
	strv fallbacks = adapter_map(adapter, "instruction_fallbacks");
	strv found = present_in(a, tree, &usual);

	for (size_t i = 0; !found.len && i + 1 < fallbacks.len; i += 2)
		found = present_in(a, tree, &(strv){&fallbacks.items[i], 1});
	return found;
}

/* A link is followed only inside the sandbox, wherever the repository's file leads. */
bool context_link_fallback(const struct adapter *adapter, const char *tree, const char *home,
			   struct err *e)
{
	struct arena *a = adapter->doc.arena;
	strv fallbacks = adapter_map(adapter, "instruction_fallbacks");
	strv loaded = context_instructions(adapter, tree);
	const char *relative = loaded.len ? value_map_get(&fallbacks, loaded.items[0]) : NULL;

	if (!relative)
		return true;

	const char *link = path_join(a, home, relative);
	return home_holds(adapter, relative, e) && fs_mkdirs(path_dir(a, link), e) &&
	       (symlink(path_join(a, tree, loaded.items[0]), link) == 0 ||
		err_errno(e, "cannot link %s", link));
}

strv context_undeclared(const struct adapter *adapter)
{
	strv declared = doc_list(&adapter->doc, "context_provenance");
	strv missing = {0};

	for (const char *const *class = CLASSES; declared.len && *class; class ++)
		if (str_index(TREATMENTS, env_get(&declared, *class)) < 0)
			strv_push(adapter->doc.arena, &missing, *class);
	return missing;
}

/* None for a file, or for a folder that cannot be read. */
static strv entries_of(struct arena *a, const struct source *source)
{
	struct err unreadable;
	strv names;

	return fs_list(a, source->path, "", &names, &unreadable) ? names : (strv){0};
}

void context_show(const struct workspace *ws, const struct launch *launch, struct launch_plan *plan)
{
	source_list sources = allowed_sources(launch);
	struct arena *a = plan->arena;

	vec_each (source, &sources) {
		strv entries = entries_of(a, source);

		report_warning(ws->report, "the agent is shown your %s: %s", source->class,
			       source->path);
		plan_add(plan, ACCESS_READ, source->path);
		/* A skill is often a link into a folder of dotfiles. */
		vec_each (name, &entries)
			plan_add(plan, ACCESS_READ, path_join(a, source->path, *name));
	}
}

/* Entry by entry, so that the role's skills keep their place beside the user's. */
static bool link_entries(struct arena *a, const struct source *source, const char *dir,
			 struct err *e)
{
	strv entries = entries_of(a, source);

	if (!fs_mkdirs(dir, e))
		return false;
	vec_each (name, &entries) {
		const char *link = path_join(a, dir, *name);

		if (!fs_exists(link) && symlink(path_join(a, source->path, *name), link) < 0)
			return err_errno(e, "cannot link %s", link);
	}
	return true;
}

/* A copy, because the CLIs rewrite their settings and `home_files` may add to them. */
static bool copy_file(struct arena *a, const struct source *source, const char *copy, struct err *e)
{
	struct str text;

	return fs_read(a, source->path, DOC_MAX_BYTES, &text, e) &&
	       home_add_settings(a, copy, text, e);
}

bool context_install(const struct launch *launch, const char *home, struct err *e)
{
	struct arena *a = launch->adapter.doc.arena;
	source_list sources = allowed_sources(launch);

	/* Files go first: one that was written after the links could land in the user's folder. */
	vec_each (source, &sources)
		if (!home_holds(&launch->adapter, source->relative, e) ||
		    (fs_is_file(source->path) &&
		     !copy_file(a, source, path_join(a, home, source->relative), e)))
			return false;
	vec_each (source, &sources)
		if (fs_is_dir(source->path) &&
		    !link_entries(a, source, path_join(a, home, source->relative), e))
			return false;
	return true;
}
