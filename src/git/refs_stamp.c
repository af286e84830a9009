#include "git/refs_stamp.h"

#include <fcntl.h>
#include <fts.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "base/stamp.h"

static const char *resolve(struct arena *a, const char *dir, const char *path)
{
	return !path || *path == '/' ? path : path_join(a, dir, path);
}

/* As gitrepository-layout(5) has it. */
const char *git_own_dir_around(struct arena *a, const char *dir)
{
	for (;; dir = path_dir(a, dir)) {
		const char *entry = path_join(a, dir, ".git");

		if (fs_is_dir(entry))
			return entry;

		const char *own = resolve(a, dir, str_after(fs_peek(a, entry), "gitdir: "));
		if (own || !dir[1])
			return own;
	}
}

const char *git_dir_around(struct arena *a, const char *dir)
{
	const char *own = git_own_dir_around(a, dir);

	return own ? str_or(resolve(a, own, fs_peek(a, path_join(a, own, "commondir"))), own)
		   : NULL;
}

struct sum {
	uint64_t hash;
	int64_t began;
	bool trusted;
};

static void add(struct sum *sum, const char *path)
{
	uint64_t stamp = stamp_of(AT_FDCWD, path, sum->began);

	sum->trusted &= stamp != STAMP_UNTRUSTED;
	sum->hash = hash_bytes(sum->hash, &stamp, sizeof(stamp));
}

/* Git writes a ref aside and renames it, which its folder shows. */
uint64_t refs_stamp(struct arena *a, const char *dir)
{
	struct sum sum = {HASH_START, stamp_clock(), true};
	const char *git_dir = git_dir_around(a, dir);

	if (!git_dir)
		return STAMP_MISSING;
	for (const char *const *file = ARGV("packed-refs", "shallow", "reftable/tables.list");
	     *file; file++)
		add(&sum, path_join(a, git_dir, *file));

	const char *const *roots =
		ARGV(path_join(a, git_dir, "refs/heads"), path_join(a, git_dir, "refs/remotes"),
		     path_join(a, git_dir, "refs/tags"));
	FTS *walk = fts_open((char *const *)roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	if (!walk)
		return STAMP_UNTRUSTED;
	for (const FTSENT *entry; (entry = fts_read(walk));)
		if (entry->fts_info == FTS_D)
			add(&sum, entry->fts_path);
	fts_close(walk);
	return sum.trusted ? sum.hash | 2 : STAMP_UNTRUSTED;
}
