#include "run/python.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "git/includes.h"
#include "run/toolchains.h"
#include "sandbox/programs.h"

enum {
	POINTER_MAX_BYTES = 1024 * 1024
};

static bool is_environment(struct arena *a, const char *dir)
{
	return fs_is_file(path_join(a, dir, "pyvenv.cfg"));
}

/* A clone or a landed change may have brought the environment, with a link or a #! to any file. */
static void show_interpreter(struct launch_plan *plan, const char *link)
{
	const char *real = fs_realpath(plan->arena, link);

	if (real && !path_within(real, plan->original) && program_can_start(plan->arena, real) &&
	    (str_after(path_base(real), "python") || str_after(path_base(real), "pypy")))
		plan_add_program(plan, link);
}

/* Anyone can make a folder of that name in a checkout, so the operator's list decides. */
static bool is_included(const struct launch_plan *plan, const char *name)
{
	struct err unknown;
	struct repo repo;
	strv roots;

	return repo_open(plan->arena, plan->original, &repo, &unknown) &&
	       includes_find(&repo, &(strv){0}, &roots, &unknown) &&
	       roots_cover(&roots, path_join(plan->arena, name, "pyvenv.cfg"));
}

/* The copy's links may lead through the original, and to an interpreter anywhere. */
static void show_originals(struct launch_plan *plan, strv *environments)
{
	struct arena *a = plan->arena;

	for (const char *const *name = ARGV(".venv", "venv"); *name; name++) {
		const char *original = path_join(a, plan->original, *name);

		/* A link may be an agent's, and lead anywhere. */
		if (!is_environment(a, original) ||
		    !str_equal(fs_realpath(a, original), original) ||
		    !is_environment(a, path_join(a, plan->cwd, *name)) || !is_included(plan, *name))
			continue;
		show_interpreter(plan, path_join(a, original, "bin/python"));
		plan_show(plan, original);
		strv_push_unique(a, environments, original);
	}
}

static strv sites_of(const struct toolchain_table *table, const strv *environments)
{
	struct arena *a = table->arena;
	strv sites = {0};

	vec_each (dir, environments) {
		strv found = toolchain_matches(a, *dir, "lib/python*/site-packages");

		vec_each (site, &found)
			strv_push(a, &sites, path_join(a, *dir, *site));
	}
	vec_each (tool, &table->tools) {
		strv found = toolchain_present(table, tool, "python_sites");

		vec_each (site, &found)
			strv_push(a, &sites, toolchain_locate(table, *site));
	}
	return sites;
}

/* A .pth file has a folder on each line. setuptools may instead map each package to its own. */
static strv folders_named(struct arena *a, const char *file)
{
	struct err unreadable;
	strv folders = {0};
	struct str text;

	if (!fs_read(a, file, POINTER_MAX_BYTES, &text, &unreadable))
		return folders;
	if (str_ends(file, ".pth"))
		return strv_split(a, text.ptr, '\n');

	const char *mapping = str_or(str_after(strstr(text.ptr, "\nMAPPING"), "\n"), "");
	strv words = strv_split(a, str_dup(a, (struct str){mapping, strcspn(mapping, "\n")}), '\'');
	vec_each (word, &words)
		if (**word == '/')
			strv_push(a, &folders, path_dir(a, *word));
	return folders;
}

static void add_counterparts(const struct launch_plan *plan, const char *file, strv *path)
{
	struct arena *a = plan->arena;
	strv folders = folders_named(a, file);

	vec_each (folder, &folders) {
		const char *real = **folder == '/' ? fs_realpath(a, *folder) : NULL;
		if (!real || !path_within(real, plan->original))
			continue;

		const char *own = str_format(a, "%s%s", plan->cwd, real + strlen(plan->original));
		if (fs_is_dir(own) && !strchr(own, ':'))
			strv_push_unique(a, path, own);
	}
}

void python_follow_checkout(const struct toolchain_table *table, struct launch_plan *plan)
{
	struct arena *a = plan->arena;
	strv bins = strv_split(a, env_get(&plan->env, "PATH"), ':');
	strv environments = {0};
	strv path = {0};

	if (!plan->original)
		return;
	show_originals(plan, &environments);
	vec_each (bin, &bins)
		if (is_environment(a, path_dir(a, *bin)))
			strv_push_unique(a, &environments, path_dir(a, *bin));

	strv sites = sites_of(table, &environments);
	vec_each (site, &sites)
		for (const char *const *pattern = ARGV("*.pth", "__editable__*_finder.py");
		     *pattern; pattern++) {
			strv files = toolchain_matches(a, *site, *pattern);

			vec_each (file, &files)
				add_counterparts(plan, path_join(a, *site, *file), &path);
		}
	if (path.len)
		env_set(a, &plan->env, "PYTHONPATH", str_join(a, path.items, ":"));
}
