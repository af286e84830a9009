#include "git/index_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"

#define COPY "dacli-index"

/* Git never makes a lock that it cannot write to, and a mode is set in the same step as a name. */
enum {
	LOCK_MODE = 0444
};

static bool copy_index(const char *index, const char *copy, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct str content;
	struct stat st;

	if (stat(index, &st) < 0)
		return errno == ENOENT || err_errno(e, "cannot read %s", index);
	/* With its time, by which git knows the entries that it cannot trust. */
	return fs_read(&scratch, index, PTRDIFF_MAX, &content, e) &&
	       fs_write(copy, content, 0666, e) &&
	       (utimensat(AT_FDCWD, copy, (struct timespec[]){st.st_atim, st.st_mtim}, 0) == 0 ||
		err_errno(e, "cannot write %s", copy));
}

bool index_lock_take(struct arena *a, const char *own_dir, const char **copy, struct err *e)
{
	const char *lock = path_join(a, own_dir, "index.lock");

	*copy = NULL;
	if (!index_lock_clear(a, own_dir, e))
		return false;

	auto_close int fd = open(lock, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, LOCK_MODE);
	if (fd < 0)
		return errno == EEXIST || err_errno(e, "cannot create %s", lock);
	*copy = path_join(a, own_dir, COPY);
	return copy_index(path_join(a, own_dir, "index"), *copy, e);
}

bool index_lock_commit(struct arena *a, const char *own_dir, struct err *e)
{
	const char *index = path_join(a, own_dir, "index");

	return rename(path_join(a, own_dir, COPY), index) == 0 ||
	       err_errno(e, "cannot write %s", index);
}

bool index_lock_clear(struct arena *a, const char *own_dir, struct err *e)
{
	const char *lock = path_join(a, own_dir, "index.lock");
	struct stat st;
	bool ours = lstat(lock, &st) == 0 && !st.st_size && !(st.st_mode & S_IWUSR);

	return !ours || (fs_remove_tree(path_join(a, own_dir, COPY ".lock"), e) &&
			 fs_remove_tree(path_join(a, own_dir, COPY), e) && fs_remove_tree(lock, e));
}
