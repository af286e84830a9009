#include "run/remote/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/attributes.h"
#include "git/config.h"
#include "git/pack.h"
#include "run/keep.h"
#include "store/lock.h"

#define DEFAULT_PARENT "/var/tmp" /* HOME is often shared between nodes, and slow */
#define REPOSITORY_PREFIX "repository-"
#define HAVES "refs/have"

enum {
	DAY_S = 24 * 60 * 60,
	REPOSITORY_KEPT_S = 14 * DAY_S,
	COMMIT_KEPT_S = 3 * DAY_S,
	COMMITS_OFFERED = 64, /* the newest, which are kept however old they are */
	FILE_MAX_BYTES = 64 * 1024 * 1024,
};

/*
 * Refs stay loose, since their times say when each was last used. The node's own git settings must
 * not decide what a snapshot holds.
 */
static const char GIT_CONFIG[] =
	"[gc]\n\tautoDetach = false\n\tpackRefs = false\n\tpruneExpire = 3.days.ago\n"
	"[core]\n\tbare = false\n\tautocrlf = false\n"
	"\texcludesFile = /dev/null\n";
static const char SHA256_CONFIG[] =
	"\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n";

/* Anyone can make a name in /var/tmp first. */
static bool make_private(struct arena *a, const char *dir, struct err *e)
{
	struct stat st;

	if (!fs_mkdirs(path_dir(a, dir), e))
		return false;
	if ((mkdir(dir, S_IRWXU) < 0 && errno != EEXIST) || lstat(dir, &st) < 0)
		return err_errno(e, "cannot create the cache %s", dir);
	return (S_ISDIR(st.st_mode) && st.st_uid == geteuid() &&
		!(st.st_mode & (S_IRWXG | S_IRWXO))) ||
	       err_set(e, ERR_REFUSED,
		       "the cache %s is not a folder of yours alone; remove it, or give the "
		       "executor another with --cache",
		       dir);
}

static int open_locked(const char *dir, int how)
{
	int fd = open(dir, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	if (fd >= 0 && flock(fd, how) < 0)
		fd_close(&fd);
	return fd;
}

static bool is_stale(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0 && st.st_mtime < time(NULL) - REPOSITORY_KEPT_S;
}

static void remove_stale_repositories(struct arena *a, const char *top)
{
	struct err next_time;
	strv names = {0};

	fs_list(a, top, "", &names, &next_time);
	vec_each (name, &names) {
		const char *dir = path_join(a, top, *name);
		auto_close int lock = str_after(*name, REPOSITORY_PREFIX) && is_stale(dir)
					      ? open_locked(dir, LOCK_EX | LOCK_NB)
					      : -1;

		if (lock >= 0 && is_stale(dir))
			fs_remove_tree(dir, &next_time);
	}
}

/* Whoever had the lock before may have removed the folder. */
static bool hold(struct cache *c, struct err *e)
{
	struct stat st;

	do {
		fd_close(&c->in_use);
		if (!fs_mkdirs(c->dir, e))
			return false;
		c->in_use = open_locked(c->dir, LOCK_SH);
		if (c->in_use < 0 && errno != ENOENT)
			return err_errno(e, "cannot open %s", c->dir);
	} while (c->in_use < 0 || (fstat(c->in_use, &st) == 0 && !st.st_nlink));
	futimens(c->in_use, NULL);
	return true;
}

static const char *git_path(const struct cache *c, const char *name)
{
	return str_format(c->ws->arena, "%s/.git/%s", c->dir, name);
}

static bool holds(const struct cache *c, const char *name, struct str wanted)
{
	auto_arena struct arena scratch = {0};
	struct err unreadable;
	struct str text;

	return fs_read_optional(&scratch, git_path(c, name), FILE_MAX_BYTES, &text, &unreadable) &&
	       text.len == wanted.len && (!text.len || !memcmp(text.ptr, wanted.ptr, text.len));
}

static bool keep_file(const struct cache *c, const char *name, struct str text, struct err *e)
{
	return holds(c, name, text) || fs_replace(git_path(c, name), text, 0600, e);
}

/* Each step is atomic and may be repeated, so workers that start together need no lock. */
static bool make_git_dir(const struct cache *c, const struct mission *m, struct err *e)
{
	bool sha256 = str_of(m->order.state.commit).len > SHA1_HEX_LENGTH;
	const char *config = str_format(c->ws->arena, "%s\tattributesFile = %s\n%s", GIT_CONFIG,
					git_quoted(c->ws->arena, git_path(c, USER_ATTRIBUTES_COPY)),
					sha256 ? SHA256_CONFIG : "");

	return fs_mkdirs(git_path(c, "objects"), e) && fs_mkdirs(git_path(c, HAVES), e) &&
	       keep_file(c, "config", str_of(config), e) &&
	       keep_file(c, "HEAD", str_of("ref: refs/heads/none\n"), e) &&
	       keep_file(c, "shallow", m->shallow, e) &&
	       keep_file(c, "info/exclude", m->exclude, e) &&
	       keep_file(c, "info/attributes", m->attributes, e) &&
	       keep_file(c, USER_ATTRIBUTES_COPY, m->user_attributes, e);
}

bool cache_open(struct cache *c, const char *parent, const struct mission *m, struct err *e)
{
	struct workspace *ws = c->ws;
	struct arena *a = ws->arena;
	const char *top = str_format(a, "%s/dacli-%u", str_or(parent, DEFAULT_PARENT), geteuid());

	if (!make_private(a, top, e))
		return false;
	ws->root = str_or(fs_realpath(a, top), top); /* so all of it is hidden from the run */
	c->dir = str_format(a, "%s/" REPOSITORY_PREFIX "%s", ws->root, m->repository);
	ws->dir = path_join(a, c->dir, WORKSPACE_DIR);
	ws->exists = true;
	if (!hold(c, e) || !make_git_dir(c, m, e) || !repo_open(a, c->dir, c->repo, e))
		return false;
	c->repo->tags = m->tags;
	c->repo->is_cache = true;
	remove_stale_repositories(a, ws->root);
	return true;
}

/* Without git, since every run pays for it. */
static bool write_ref(const struct repo *repo, const char *folder, const char *name, const char *id,
		      struct err *e)
{
	struct arena *a = repo->arena;

	return fs_replace(str_format(a, "%s/%s/%s", repo->git_dir, folder, name),
			  str_of(str_format(a, "%s\n", id)), 0600, e);
}

bool cache_keep_snapshot(const struct repo *repo, const char *run, const char *tree, struct err *e)
{
	return write_ref(repo, RUN_REFS, run, tree, e);
}

static bool drop_stale_snapshots(const struct cache *c, struct err *e)
{
	const char *dir = git_path(c, RUN_REFS);
	strv runs;

	if (!fs_list(c->ws->arena, dir, "", &runs, e))
		return false;
	vec_each (run, &runs) {
		const char *path = path_join(c->ws->arena, dir, *run);

		if (is_stale(path))
			unlink(path);
	}
	return true;
}

static const char *have_path(const struct cache *c, const char *commit)
{
	return git_path(c, path_join(c->ws->arena, HAVES, commit));
}

/* Also marks the commits as used. */
static bool has_all(const struct cache *c, const struct mission *m, const strv *commits)
{
	vec_each (commit, commits)
		if (utimensat(AT_FDCWD, have_path(c, *commit), NULL, 0) < 0)
			return false;
	return holds(c, "packed-refs", git_tags_file(c->ws->arena, m->tags));
}

struct have {
	const char *commit;
	time_t used;
};

static int newest_first(const void *x, const void *y)
{
	time_t first = ((const struct have *)x)->used;
	time_t second = ((const struct have *)y)->used;

	return (first < second) - (first > second);
}

/* Lets go of the old ones on the way. */
static bool list_haves(const struct cache *c, strv *offered, struct err *e)
{
	struct arena *a = c->ws->arena;
	VEC(struct have) haves = {0};
	struct stat st;
	strv names;

	if (!fs_list(a, git_path(c, HAVES), "", &names, e))
		return false;
	vec_each (name, &names)
		if (git_is_object_id(*name) && stat(have_path(c, *name), &st) == 0)
			vec_push(a, &haves, {*name, st.st_mtime});
	vec_sort(&haves, newest_first);
	vec_each (have, &haves) {
		if (offered->len < COMMITS_OFFERED)
			strv_push(a, offered, have->commit);
		else if (have->used < time(NULL) - COMMIT_KEPT_S)
			unlink(have_path(c, have->commit));
	}

	struct str tags = {0};
	if (!fs_read_optional(a, git_path(c, "packed-refs"), FILE_MAX_BYTES, &tags, e))
		return false;

	strv tagged = git_tagged(a, tags.ptr);
	vec_each (object, &tagged)
		if (offered->len < WIRE_MAX_HAVES)
			strv_push(a, offered, *object);
	return true;
}

static bool keep_piece(void *spool, struct str piece, struct err *e)
{
	return pack_spool_add(spool, piece, e);
}

static bool fetch(const struct cache *c, struct uplink *u, struct err *e)
{
	auto_spool struct pack_spool spool = {c->repo, c->dir, -1};
	struct wire_message want = {MESSAGE_WANT};

	if (!list_haves(c, &want.list, e))
		return false;
	uplink_send(u, &want);
	return uplink_receive(u, MESSAGE_PACK, keep_piece, &spool, e) && pack_store(&spool, e);
}

/* One worker at a time, so that many on a cold node fetch the history once. */
bool cache_fill(const struct cache *c, const struct mission *m, struct uplink *u, struct err *e)
{
	struct arena *a = c->ws->arena;
	strv commits = mission_commits(a, m);
	auto_close int turn = -1;
	struct err untidy;

	if (has_all(c, m, &commits))
		return true;
	if (!lock_wait(c->ws, "fetch", &turn, e))
		return false;
	if (has_all(c, m, &commits))
		return true;
	if (!fetch(c, u, e) || !keep_file(c, "packed-refs", git_tags_file(a, m->tags), e))
		return false;
	vec_each (commit, &commits)
		if (!write_ref(c->repo, HAVES, *commit, *commit, e))
			return false;
	if (!drop_stale_snapshots(c, &untidy) || !git_tidy(c->repo, &untidy))
		report_warning(c->ws->report, "cannot tidy the cache: %s", untidy.text);
	return true;
}

bool cache_forget_if_damaged(const struct cache *c)
{
	auto_close int turn = -1;
	struct err e;

	return c->repo->git_dir && lock_wait(c->ws, "fetch", &turn, &e) &&
	       !git_require_whole(c->repo, HAVES, &e) &&
	       fs_unlink(git_path(c, "packed-refs"), &e) && fs_remove_tree(git_path(c, HAVES), &e);
}
