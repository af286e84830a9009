#include "git/scrub.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"

enum {
	TOUCHED_MAX_FILES = 256,
	TOUCHED_MAX_BYTES = 1024 * 1024,
};

struct scrub {
	const struct timespec *since; /* NULL to keep what was touched */
	mode_t folder_mode;
	bool folders_touched;
	struct touched *touched; /* or NULL */
};

static bool was_touched(const struct timespec *since, const struct stat *st)
{

	return since &&
	       (st->st_ctim.tv_sec != since->tv_sec ? st->st_ctim.tv_sec > since->tv_sec
						    : st->st_ctim.tv_nsec >= since->tv_nsec);
}

static bool set_mode(const FTSENT *entry, mode_t mode, struct err *e)
{
	return (entry->fts_statp->st_mode & ALLPERMS) == mode ||
	       chmod(entry->fts_path, mode) == 0 ||
	       err_errno(e, "cannot restore the permissions of %s", entry->fts_path);
}

static void note_touched(struct touched *touched, const FTSENT *entry)
{
	const struct stat *st = entry->fts_statp;

	if (!touched || touched->too_much || !was_touched(&touched->since, st))
		return;
	vec_push(touched->arena, &touched->files,
		 ((struct touched_file){str_dup(touched->arena, str_of(entry->fts_path)),
					st->st_mode}));
	touched->bytes += st->st_size;
	touched->too_much =
		touched->files.len > TOUCHED_MAX_FILES || touched->bytes > TOUCHED_MAX_BYTES;
}

static bool visit(struct scrub *scrub, FTS *walk, FTSENT *entry, struct err *e)
{
	const struct stat *st = entry->fts_statp;

	if (entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR || entry->fts_info == FTS_DNR) {
		errno = entry->fts_errno;
		return err_errno(e, "cannot read %.200s", entry->fts_path);
	}
	if (entry->fts_info == FTS_DP) {
		/* A folder that still holds something stays. */
		if (entry->fts_level && was_touched(scrub->since, st) && rmdir(entry->fts_path) < 0)
			scrub->folders_touched |= errno != ENOENT;
		return true;
	}
	if (str_equal(entry->fts_name, ".git") || entry->fts_info == FTS_DEFAULT ||
	    (entry->fts_info != FTS_D && was_touched(scrub->since, st))) {
		fts_set(walk, entry, FTS_SKIP);
		return fs_remove_tree(entry->fts_path, e);
	}
	note_touched(scrub->touched, entry);
	if (entry->fts_info == FTS_D)
		return set_mode(entry, scrub->folder_mode, e);
	return entry->fts_info != FTS_F || set_mode(entry, (st->st_mode & ALLPERMS) | S_IRUSR, e);
}

static bool walk_tree(struct scrub *scrub, const char *tree, struct err *e)
{
	mode_t mask = umask(0);
	FTS *walk = fts_open((char *const *)ARGV(tree), FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	bool ok = true;

	umask(mask);
	scrub->folder_mode = (ACCESSPERMS & ~mask) | S_IRWXU;
	if (!walk)
		return err_errno(e, "cannot read %s", tree);
	for (FTSENT *entry; ok && (entry = fts_read(walk));)
		ok = visit(scrub, walk, entry, e);
	fts_close(walk);
	return ok;
}

bool scrub_for_git(const char *tree, struct touched *touched, struct err *e)
{
	return walk_tree(&(struct scrub){.touched = touched}, tree, e);
}

bool scrub_touched_since(const char *tree, struct timespec since, bool *folders_touched,
			 struct err *e)
{
	struct scrub scrub = {.since = &since};
	struct err unreadable;

	/* What cannot be walked, such as a path beyond PATH_MAX, can still be removed. */
	if (!walk_tree(&scrub, tree, &unreadable))
		return fs_remove_tree(tree, e);
	*folders_touched = scrub.folders_touched;
	return true;
}
