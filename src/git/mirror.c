#include "git/mirror.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "base/stamp.h"
#include "base/walk.h"
#include "git/venv.h"

enum {
	MAX_ORIGINALS = 1000 * 1000
};

struct original {
	const char *path;
	mode_t mode;
	uint64_t stamp;
	bool has_copy;
};

struct copying {
	const struct mirror *mirror;
	struct arena *arena;
	int64_t began;
	VEC(struct original *) originals; /* parents first */
	struct map by_path;
	struct str old_ledger; /* sorted receipts */
	VEC(uint64_t) receipts;
};

static int compare_receipts(const void *x, const void *y)
{
	return memcmp(x, y, sizeof(uint64_t));
}

/*
 * It names the copy's inode, since renaming a folder moves files without touching them; and where
 * the copies are, since some hold that path.
 */
static uint64_t receipt_for(const struct copying *c, const struct original *original,
			    const struct stat *copy)
{
	const uint64_t parts[] = {original->stamp, copy->st_ino};

	return hash_bytes(hash_bytes(HASH_START, c->mirror->to, strlen(c->mirror->to)), parts,
			  sizeof(parts));
}

static bool note_original(void *context, struct walk_entry *entry, struct err *e)
{
	struct copying *c = context;
	mode_t mode = entry->st.st_mode;

	entry->skip = str_equal(entry->name, ".git") || str_equal(entry->name, WORKSPACE_DIR) ||
		      !(S_ISDIR(mode) || S_ISREG(mode) || S_ISLNK(mode));
	if (entry->skip)
		return true;
	if (c->originals.len == MAX_ORIGINALS)
		return err_set(e, ERR_FAILED, "there are over %d files; name fewer", MAX_ORIGINALS);

	struct original *original = arena_new(c->arena, struct original);
	*original = (struct original){str_dup(c->arena, str_of(entry->path)), mode,
				      stamp_from(&entry->st, c->began)};
	vec_push(c->arena, &c->originals, original);
	map_put(&c->by_path, original->path, original);
	return true;
}

static bool is_current(struct copying *c, const struct original *original, const struct stat *copy)
{
	uint64_t receipt = receipt_for(c, original, copy);

	if (S_ISDIR(original->mode) || S_ISDIR(copy->st_mode))
		return S_ISDIR(original->mode) && S_ISDIR(copy->st_mode);
	if (original->stamp == STAMP_UNTRUSTED || !c->old_ledger.len ||
	    !bsearch(&receipt, c->old_ledger.ptr, c->old_ledger.len / sizeof(receipt),
		     sizeof(receipt), compare_receipts))
		return false;
	vec_push(c->arena, &c->receipts, receipt);
	return true;
}

static bool keep_if_current(void *context, struct walk_entry *entry, struct err *e)
{
	struct copying *c = context;
	struct original *original = map_get(&c->by_path, entry->path);

	entry->skip = !original || !is_current(c, original, &entry->st);
	if (entry->skip)
		return fs_remove_tree(path_join(c->arena, c->mirror->to, entry->path), e);
	original->has_copy = true;
	return true;
}

/* Keeps the time of the last change, which build tools compare. These set errno. */
static bool copy_file(const char *from, const char *to)
{
	auto_close int in = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat st;

	if (in < 0 || fstat(in, &st) < 0)
		return false;

	auto_close int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
				  (st.st_mode & ACCESSPERMS) | S_IRUSR);
	return out >= 0 && fd_copy(in, out, st.st_size) &&
	       futimens(out, (struct timespec[]){st.st_atim, st.st_mtim}) == 0;
}

static bool copy_link(struct arena *a, const char *from, const char *to)
{
	const char *target = fs_readlink(a, from);

	return target && symlink(target, to) == 0;
}

static bool make_copy(struct copying *c, const struct original *original, struct err *e)
{
	struct arena *a = c->arena;
	const char *from = path_join(a, c->mirror->from, original->path);
	const char *to = path_join(a, c->mirror->to, original->path);
	struct stat copy;

	if (S_ISDIR(original->mode))
		return fs_mkdirs(to, e);
	if (!(S_ISLNK(original->mode) ? copy_link(a, from, to) : copy_file(from, to)) ||
	    lstat(to, &copy) < 0)
		return errno == ENOENT || err_errno(e, "cannot copy %s", from);
	if (S_ISREG(copy.st_mode) && !venv_redirect_script(from, to, &copy, e))
		return false;
	vec_push(a, &c->receipts, receipt_for(c, original, &copy));
	return true;
}

bool mirror_update(const struct mirror *m, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct copying c = {m, &scratch, stamp_clock(), .by_path = {&scratch}};

	if (!m->roots->len)
		return fs_remove_tree(m->ledger, e);
	if (!fs_read_optional(&scratch, m->ledger, MAX_ORIGINALS * sizeof(uint64_t), &c.old_ledger,
			      e) ||
	    !walk_tree(m->from, m->roots, note_original, &c, e))
		return false;
	vec_each (root, m->roots)
		if (!fs_mkdirs(path_dir(&scratch, path_join(&scratch, m->to, *root)), e))
			return false;
	if (!walk_tree(m->to, m->roots, keep_if_current, &c, e))
		return false;

	size_t kept = c.receipts.len;
	vec_each (original, &c.originals)
		if (!(*original)->has_copy && !make_copy(&c, *original, e))
			return false;
	/* Or the last copies could not be told from files that a run has touched. */
	if (c.receipts.len > kept)
		stamp_await_tick();
	vec_sort(&c.receipts, compare_receipts);
	return fs_write(
		m->ledger,
		(struct str){(const char *)c.receipts.items, c.receipts.len * sizeof(uint64_t)},
		0666, e);
}
