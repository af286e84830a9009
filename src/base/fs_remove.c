/* Removing a tree that something untrusted made. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/id.h"

enum {
	REMOVE_MAX_OPEN_DIRS = 64
};

static bool remove_entry(int top, int parent, const char *name, int depth);

static bool remove_children(int top, DIR *dir, int depth)
{
	for (const struct dirent *entry; (entry = readdir(dir));) {
		const char *name = entry->d_name;

		if (!str_equal(name, ".") && !str_equal(name, "..") &&
		    !remove_entry(top, dirfd(dir), name, depth + 1))
			return false;
	}
	return true;
}

/* A folder that lies too deep to hold open is moved up into `top`, and removed from there. */
static bool remove_entry(int top, int parent, const char *name, int depth)
{
	if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
		return true;
	if (errno != EISDIR)
		return false;
	fchmodat(parent, name, S_IRWXU, 0);
	if (depth == REMOVE_MAX_OPEN_DIRS) {
		auto_arena struct arena scratch = {0};

		return renameat(parent, name, top, id_random(&scratch, 16)) == 0;
	}

	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	DIR *dir = fd < 0 ? NULL : fdopendir(fd);
	if (!dir) {
		fd_close(&fd);
		return false;
	}

	bool removed = false;
	while (remove_children(depth ? top : fd, dir, depth)) {
		removed = unlinkat(parent, name, AT_REMOVEDIR) == 0;
		if (removed || errno != ENOTEMPTY)
			break;
		rewinddir(dir);
	}
	int saved = errno;
	closedir(dir);
	errno = saved;
	return removed;
}

bool fs_remove_tree(const char *path, struct err *e)
{
	return remove_entry(-1, AT_FDCWD, path, 0) || err_errno(e, "cannot remove %s", path);
}
