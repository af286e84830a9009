#include "git/repo.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"

enum {
	TIMEOUT_MS = 30 * 60 * 1000,
	SHORT_ID_LENGTH = 10,
};

/* Set when dacli is started from a hook or an alias; they would aim git somewhere else. */
static const char *const NOT_INHERITED[] = {
	"GIT_DIR",
	"GIT_WORK_TREE",
	"GIT_INDEX_FILE",
	"GIT_COMMON_DIR",
	"GIT_OBJECT_DIRECTORY",
	"GIT_NAMESPACE",
	"GIT_PREFIX",
	"GIT_GLOB_PATHSPECS",
	"GIT_NOGLOB_PATHSPECS",
	"GIT_ICASE_PATHSPECS",
	"GIT_CONFIG", /* would hide from `git config` what every other command obeys */
	"DACLI_AGENT",
	NULL,
};

static const char *const SETTINGS[] = {
	"core.hooksPath=/dev/null",
	/* That does not reach the hooks which git 2.54 and later find in the config. */
	"hook.post-checkout.enabled=false",
	"hook.post-index-change.enabled=false",
	"hook.pre-auto-gc.enabled=false",
	"hook.pre-push.enabled=false",
	"hook.reference-transaction.enabled=false",
	"core.fsmonitor=false",
	"submodule.recurse=false",
	/* By default git syncs neither, and a synced record must not outlast what it names. */
	"core.fsync=objects,reference",
	"i18n.commitEncoding=UTF-8",
	"i18n.logOutputEncoding=UTF-8",
	"trailer.separators=:",
};

/* Git starts unconfined in an agent's tree, where a relative entry would find the agent's code. */
static void pin_folders(struct arena *a, strv *env, const char *name, const char *base)
{
	if (getenv(name))
		env_set(a, env, name, str_or(env_absolute_folders(a, name, base), ""));
}

static strv git_environment(struct arena *a)
{
	strv env = {0};

	for (char **entry = environ; *entry; entry++)
		if (str_index(NOT_INHERITED,
			      str_dup(a, (struct str){*entry, strcspn(*entry, "=")})) < 0)
			strv_push(a, &env, *entry);
	pin_folders(a, &env, "LD_LIBRARY_PATH", NULL);
	pin_folders(a, &env, "PATH", NULL);
	env_set(a, &env, "LC_ALL", "C");
	env_set(a, &env, "GIT_TERMINAL_PROMPT", "0");
	env_set(a, &env, "GIT_LITERAL_PATHSPECS", "1");
	env_set(a, &env, "GIT_FLUSH", "0"); /* or a list of commits costs a write for each */
	return env;
}

bool repo_none(struct arena *a, struct repo *repo, struct err *e)
{
	*repo = (struct repo){a, "/", NULL, proc_find(a, "git"), git_environment(a)};
	repo->diff = arena_new(a, struct last_answer);
	repo->diff->arena = a;
	return repo->program || err_set(e, ERR_FAILED, "git is not on PATH; install it");
}

static bool locate(struct arena *a, const char *dir, struct repo *repo, struct err *e)
{
	static char plain_top[PATH_MAX]; /* git said so, and one command asks several times */
	const char *own_dir = path_join(a, dir, ".git");
	const struct git_call call = {
		ARGV("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir")};
	struct proc_result r = {0};

	repo->root = str_dup(a, str_of(dir));
	if (str_equal(dir, plain_top) && fs_is_dir(own_dir)) {
		repo->git_dir = own_dir;
		return true;
	}
	if (!git_run(repo, &call, &r, e)) {
		if (r.err.ptr && strstr(r.err.ptr, "not a git repository"))
			err_set(e, ERR_NOT_FOUND,
				"%s is not in a git repository; run `git init` and make a commit",
				dir);
		return false;
	}

	struct str root = str_of("");
	str_next(&r.out, '\n', &root);
	repo->root = str_dup(a, root);
	repo->git_dir = str_dup(a, str_trim(r.out));
	if (str_equal(repo->root, dir) && str_equal(repo->git_dir, own_dir))
		snprintf(plain_top, sizeof(plain_top), "%s", dir);
	return true;
}

bool repo_open(struct arena *a, const char *dir, struct repo *repo, struct err *e)
{
	if (!repo_none(a, repo, e) || !locate(a, dir, repo, e))
		return false;
	/* A filter or a merge driver may be in a folder such as ./node_modules/.bin. */
	pin_folders(a, &repo->env, "PATH", repo->root);
	return true;
}

bool repo_divert(const struct repo *repo, const char *scratch, struct repo *aside, struct err *e)
{
	struct arena *a = repo->arena;

	*aside = *repo;
	aside->env = (strv){0};
	strv_extend(a, &aside->env, repo->env.items);
	env_set(a, &aside->env, "GIT_OBJECT_DIRECTORY", scratch);
	return fs_write(path_join(a, scratch, "info/alternates"),
			str_of(str_format(a, "%s/objects\n", repo->git_dir)), 0666, e);
}

bool repo_own_dir(const struct repo *repo, const char *worktree, const char **dir, struct err *e)
{
	const struct git_call call = {ARGV("rev-parse", "--absolute-git-dir"), worktree};

	*dir = path_join(repo->arena, worktree, ".git");
	return str_equal(*dir, repo->git_dir) || git_line(repo, &call, dir, e);
}

/* A checkout whose git directory is elsewhere, as a submodule's is, is listed as that directory. */
const char *repo_worktree_at(const struct repo *repo, const char *path)
{
	const struct git_call top = {ARGV("rev-parse", "--show-toplevel"), path};
	struct err unknown;
	const char *own_dir;

	if (!str_equal(path, repo->git_dir))
		return path;
	if (repo_own_dir(repo, repo->root, &own_dir, &unknown) && str_equal(own_dir, path))
		return repo->root;
	git_line(repo, &top, &path, &unknown);
	return path;
}

struct proc_spec git_spec(const struct repo *repo, const struct git_call *call)
{
	struct arena *a = repo->arena;
	strv argv = {0};
	strv env = {0};

	strv_push(a, &argv, repo->program);
	for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
		strv_extend(a, &argv, ARGV("-c", SETTINGS[i]));
	strv_extend(a, &argv, repo->options.items);
	strv_extend(a, &argv, call->args);
	strv_extend(a, &env, repo->env.items);
	for (const char *const *pair = call->env; pair && *pair; pair += 2)
		env_set(a, &env, pair[0], pair[1]);
	return (struct proc_spec){
		.argv = argv.items,
		.env = env.items,
		.cwd = str_or(call->cwd, repo->root),
		.input = call->input,
		.extra_fd = repo->inherited,
		.timeout_ms = call->timeout_ms ? call->timeout_ms : TIMEOUT_MS,
	};
}

bool git_check(const struct git_call *call, const struct proc_result *r, struct err *e)
{
	const char *const *command = call->args;

	if (r->code == 0 || (r->code == 1 && call->may_say_no))
		return true;
	while (str_equal(*command, "-c"))
		command += 2;
	return err_set(e, ERR_FAILED, "git %s failed: %.*s", *command, STR_ARG(str_trim(r->err)));
}

bool git_left_a_file(const struct proc_result *r)
{
	return strstr(r->err.ptr, "unable to unlink") != NULL;
}

bool git_check_removals(const struct proc_result *r, struct err *e)
{
	return !git_left_a_file(r) || err_set(e, ERR_FAILED, "git could not update the files: %.*s",
					      STR_ARG(str_trim(r->err)));
}

bool git_run(const struct repo *repo, const struct git_call *call, struct proc_result *r,
	     struct err *e)
{
	const struct proc_spec spec = git_spec(repo, call);
	struct proc_result unwanted;

	r = r ? r : &unwanted;
	return proc_run(repo->arena, &spec, r, e) && git_check(call, r, e);
}

struct stream {
	void (*sink)(void *context, struct str bytes);
	void *context;
	struct buf said;
};

static void pass_on(void *context, enum proc_stream which, struct str bytes)
{
	struct stream *stream = context;

	if (which == PROC_STDOUT)
		stream->sink(stream->context, bytes);
	else
		buf_add(&stream->said, bytes);
}

bool git_stream(const struct repo *repo, const struct git_call *call,
		void (*sink)(void *context, struct str bytes), void *context, struct err *e)
{
	const struct proc_spec spec = git_spec(repo, call);
	struct stream stream = {sink, context, {repo->arena}};
	auto_proc struct proc git = {0};

	if (!proc_start(&spec, &git, e))
		return false;
	while (git.pid)
		proc_pump(&git, pass_on, &stream, NULL, 0, -1);
	return git_check(
		call,
		&(struct proc_result){proc_exit_code(git.status), .err = buf_str(&stream.said)}, e);
}

bool git_line(const struct repo *repo, const struct git_call *call, const char **line,
	      struct err *e)
{
	struct proc_result r;

	if (!git_run(repo, call, &r, e))
		return false;
	*line = r.code ? NULL : str_dup(repo->arena, str_trim(r.out));
	return true;
}

bool git_fields(const struct repo *repo, const struct git_call *call, strv *fields, struct err *e)
{
	struct proc_result r;

	*fields = (strv){0};
	if (!git_run(repo, call, &r, e))
		return false;
	*fields = strv_unpack(repo->arena, r.out);
	return true;
}

bool git_lines(const struct repo *repo, const char *const *args, strv *lines, struct err *e)
{
	struct proc_result r;

	*lines = (strv){0};
	if (!git_run(repo, &(struct git_call){args}, &r, e))
		return false;
	*lines = strv_split(repo->arena, r.out.ptr, '\n');
	return true;
}

bool git_asks(const struct repo *repo, const char *const *args, bool *yes, struct err *e)
{
	struct proc_result r;

	*yes = false;
	if (!git_run(repo, &(struct git_call){args, .may_say_no = true}, &r, e))
		return false;
	*yes = !r.code;
	return true;
}

const char *git_short(struct arena *a, const char *oid)
{
	return str_format(a, "%.*s", SHORT_ID_LENGTH, oid);
}
