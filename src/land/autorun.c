#include "land/autorun.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "git/config.h"
#include "land/named_files.h"

static const char *const COMMAND_KEYS[] = {
	"filter.*.clean",   "filter.*.smudge",
	"filter.*.process", "diff.*.textconv",
	"diff.*.command",   "diff.external",
	"merge.*.driver",   "core.fsmonitor",
	"core.sshcommand",  "core.editor",
	"core.pager",	    "credential*.helper",
	"hook.*.command",   NULL,
};
static const char *const INCLUDE_KEYS[] = {"include.path", "includeif.*.path", NULL};

static bool key_is_among(const char *const *patterns, const char *key)
{
	for (; *patterns; patterns++)
		if (fnmatch(*patterns, key, 0) == 0)
			return true;
	return false;
}

static const char *absolute(struct arena *a, const char *dir, const char *path)
{
	if (str_after(path, "~/"))
		return path_join(a, env_home(), path + 2);
	return path_clean(a, *path == '/' ? path : path_join(a, dir, path));
}

/* Both as it is spelt and where its links lead, if that is in the repository. */
static void add_path(const struct repo *repo, const char *path, strv *paths)
{
	for (const char *const *at = ARGV(path, fs_realpath(repo->arena, path)); *at; at++) {
		const char *below = str_after(str_after(*at, repo->root), "/");

		if (below || str_equal(*at, repo->root))
			strv_push_unique(repo->arena, paths, str_or(below, "."));
	}
}

static const char *relative_to(struct arena *a, const char *folder, const char *command)
{
	const char *top = str_format(a, "%s/", folder);
	struct buf relative = {a};

	for (const char *at; (at = strstr(command, top)); command = at + strlen(top))
		buf_printf(&relative, "%.*s./", (int)(at - command), command);
	buf_puts(&relative, command);
	return buf_text(&relative);
}

/* Git executes it at the repository's top. A hook may find its way from its own folder, `dir`. */
static void add_command(const struct repo *repo, const char *command, const char *dir,
			struct autorun *found)
{
	struct arena *a = repo->arena;
	const char *home = fs_realpath(a, env_home());
	const char *below_home = home ? str_after(repo->root, home) : NULL;
	strv files = files_named(a, command, dir);

	vec_each (file, &files)
		add_path(repo, *file, &found->paths);
	for (const char *const *name = ARGV("~", "$HOME", "${HOME}"); below_home && *name; name++)
		command = relative_to(a, str_format(a, "%s%s", *name, below_home), command);
	strv_push(a, &found->commands, relative_to(a, repo->root, command));
}

static bool add_hooks(const struct repo *repo, const char *folder, struct autorun *found,
		      struct err *e)
{
	struct arena *a = repo->arena;
	strv names = {0};

	add_path(repo, folder, &found->paths);
	add_path(repo, folder, &found->program_folders);
	if (fs_is_dir(folder) && !fs_list(a, folder, "", &names, e))
		return false;
	vec_each (name, &names) {
		const char *hook = path_join(a, folder, *name);

		if (strchr(*name, '.')) /* a sample, or else no hook's name */
			continue;

		const char *target = fs_readlink(a, hook);
		add_path(repo, absolute(a, folder, str_or(target, hook)), &found->paths);
		add_command(repo, str_or(fs_peek(a, hook), ""), folder, found);
	}
	return true;
}

bool autorun_find(const struct repo *repo, struct autorun *found, struct err *e)
{
	struct arena *a = repo->arena;
	const char *hooks = path_join(a, repo->git_dir, "hooks");
	strv path = strv_split(a, str_or(getenv("PATH"), ""), ':');
	git_setting_list settings;

	*found = (struct autorun){0};
	if (!git_settings(repo, &settings, e))
		return false;
	vec_each (setting, &settings) {
		const char *dir = path_dir(a, absolute(a, repo->root, setting->file));
		const char *key = setting->key;
		const char *value = setting->value;

		if (str_equal(key, "core.hookspath"))
			hooks = absolute(a, repo->root, value);
		else if (key_is_among(INCLUDE_KEYS, key))
			add_path(repo, absolute(a, dir, value), &found->paths);
		else if (key_is_among(COMMAND_KEYS, key))
			add_command(repo, value + (*value == '!'), repo->root, found);
	}
	vec_each (folder, &path)
		add_path(repo, absolute(a, repo->root, *folder), &found->program_folders);
	/* Husky keeps stubs in a folder named _, and the hooks that they run beside it. */
	return add_hooks(repo, hooks, found, e) &&
	       (!str_equal(path_base(hooks), "_") || add_hooks(repo, path_dir(a, hooks), found, e));
}

/* A link in the place of a folder redirects all that is below it. */
static bool touches(const struct file_change *change, const char *path)
{
	return str_equal(change->path, path) ||
	       (change->new_mode == GIT_MODE_LINK && path_within(path, change->path));
}

bool autorun_covers(const struct autorun *autorun, const strv *scripts,
		    const struct file_change *change)
{
	auto_arena struct arena scratch = {0};
	bool is_program = change->new_mode == GIT_MODE_LINK || change->new_mode & S_IXUSR;

	/* It can make git take its folder for a repository, and obey the config beside it. */
	if (!change->old_mode && str_equal(path_base(change->path), "HEAD"))
		return true;
	vec_each (path, &autorun->paths)
		if (path_within(change->path, *path) || touches(change, *path))
			return true;
	vec_each (script, scripts)
		if (touches(change, *script))
			return true;
	vec_each (folder, &autorun->program_folders)
		if (is_program && (str_equal(path_dir(&scratch, change->path), *folder) ||
				   touches(change, *folder)))
			return true;
	return false;
}
