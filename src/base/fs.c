#include "base/fs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/id.h"
#include "base/path.h"

enum {
	PEEK_MAX_BYTES = 1024 * 1024,

	SYNCED_ONE_BY_ONE = 64,
};

void fd_close(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

bool fd_write_all(int fd, struct str bytes)
{
	while (bytes.len) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes.ptr, bytes.len));

		if (written < 0)
			return false;
		bytes = str_slice(bytes, (size_t)written, bytes.len);
	}
	return true;
}

bool fd_copy(int from, int to, off_t size)
{
	ssize_t sent = 0;

	while (size > 0 && (sent = sendfile(to, from, NULL, (size_t)size)) > 0)
		size -= sent;
	return sent >= 0;
}

bool fd_read_exact(int fd, void *into, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, (char *)into + done, len - done));

		if (got <= 0)
			return false;
		done += (size_t)got;
	}
	return true;
}

bool fs_exists(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0;
}

bool fs_is_dir(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 && S_ISDIR(st.st_mode);
}

bool fs_is_file(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 && S_ISREG(st.st_mode);
}

const char *fs_realpath(struct arena *a, const char *path)
{
	char resolved[PATH_MAX];

	return realpath(path, resolved) ? str_dup(a, str_of(resolved)) : NULL;
}

const char *fs_readlink(struct arena *a, const char *path)
{
	char target[PATH_MAX];
	ssize_t len = readlink(path, target, sizeof(target));

	return len < 0 ? NULL : str_dup(a, (struct str){target, (size_t)len});
}

bool fd_read_file(struct arena *a, int fd, const char *path, size_t limit, struct str *content,
		  struct err *e)
{
	struct stat st;

	if (fd < 0 || fstat(fd, &st) < 0)
		return err_errno(e, "cannot read %s", path);
	if (!S_ISREG(st.st_mode))
		return err_set(e, ERR_FAILED,
			       "%s is not a regular file; put a file there, or remove it", path);

	size_t size = (size_t)st.st_size;
	if (size > limit)
		return err_set(e, ERR_FAILED, "%s is over the limit of %zu KiB; make it smaller",
			       path, limit / 1024);

	char *bytes = arena_alloc(a, size + 1, 1);
	size_t len = 0;
	for (ssize_t got = 1; got && len < size; len += (size_t)got) {
		got = TEMP_FAILURE_RETRY(read(fd, bytes + len, size - len));
		if (got < 0)
			return err_errno(e, "cannot read %s", path);
	}
	*content = (struct str){bytes, len};
	return true;
}

bool fs_read_optional(struct arena *a, const char *path, size_t limit, struct str *content,
		      struct err *e)
{
	/* O_NONBLOCK, so that a FIFO in a file's place is an error instead of a hang. */
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	*content = (struct str){0};
	if (fd < 0 && (errno == ENOENT || errno == ENOTDIR))
		return true;
	return fd_read_file(a, fd, path, limit, content, e);
}

bool fs_read(struct arena *a, const char *path, size_t limit, struct str *content, struct err *e)
{
	if (!fs_read_optional(a, path, limit, content, e))
		return false;
	return content->ptr || err_set(e, ERR_NOT_FOUND, "there is no file %s", path);
}

const char *fs_peek(struct arena *a, const char *path)
{
	struct str content;
	struct err ignored;

	return fs_read(a, path, PEEK_MAX_BYTES, &content, &ignored) ? str_dup(a, str_trim(content))
								    : NULL;
}

bool fs_mkdirs(const char *path, struct err *e)
{
	if (mkdir(path, 0777) == 0 || errno == EEXIST)
		return true;
	if (errno == ENOENT) {
		auto_arena struct arena scratch = {0};

		if (!fs_mkdirs(path_dir(&scratch, path), e))
			return false;
		if (mkdir(path, 0777) == 0 || errno == EEXIST)
			return true;
	}
	return err_errno(e, "cannot create the folder %s", path);
}

static bool create(const char *path, mode_t mode, int *fd, struct err *e)
{
	const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW;

	*fd = open(path, flags, mode);
	if (*fd < 0 && errno == ENOENT) {
		auto_arena struct arena scratch = {0};

		if (!fs_mkdirs(path_dir(&scratch, path), e))
			return false;
		*fd = open(path, flags, mode);
	}
	return *fd >= 0 || err_errno(e, "cannot create %s", path);
}

static bool sync_parent(const char *path, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const char *dir = path_dir(&scratch, path);
	auto_close int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	/* EINVAL comes from file systems that have no way to sync a folder. */
	return (fd >= 0 && (fsync(fd) == 0 || errno == EINVAL)) ||
	       err_errno(e, "cannot sync %s", dir);
}

/* With each new folder's name synced, since a synced file is lost along with its folder. */
static bool make_parents(const char *path, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const char *dir = path_dir(&scratch, path);

	return fs_exists(dir) || (make_parents(dir, e) && fs_mkdirs(dir, e) && sync_parent(dir, e));
}

static bool write_aside(const char *aside, const struct fs_update *update, bool synced,
			struct err *e)
{
	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	auto_close int fd = open(aside, flags, update->mode);
	struct stat old;

	if (fd < 0 && errno == EEXIST && unlink(aside) == 0) /* from a writer that died */
		fd = open(aside, flags, update->mode);
	if (fd < 0 || (stat(update->path, &old) == 0 && fchmod(fd, old.st_mode & 0777) < 0) ||
	    !fd_write_all(fd, update->content) || (synced && fsync(fd) < 0))
		return err_errno(e, "cannot write %s", update->path);
	return true;
}

bool fs_replace_via(const char *aside, const char *path, struct str content, mode_t mode,
		    struct err *e)
{
	if (make_parents(path, e) &&
	    write_aside(aside, &(struct fs_update){path, content, mode}, true, e) &&
	    (rename(aside, path) == 0 || err_errno(e, "cannot write %s", path)))
		return sync_parent(path, e);
	unlink(aside);
	return false;
}

bool fs_replace(const char *path, struct str content, mode_t mode, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const char *aside = str_format(&scratch, "%s/" ASIDE_PREFIX "%s", path_dir(&scratch, path),
				       id_random(&scratch, 10));

	return fs_replace_via(aside, path, content, mode, e);
}

static bool sync_volume(const char *dir, struct err *e)
{
	auto_close int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	return (fd >= 0 && syncfs(fd) == 0) || err_errno(e, "cannot sync %s", dir);
}

static bool put_in_place(const char *aside, const struct fs_update *update, bool synced,
			 struct err *e)
{
	auto_arena struct arena scratch = {0};
	const char *path = update->path;

	if (!update->content.ptr && unlink(path) < 0)
		return errno == ENOENT || err_errno(e, "cannot remove %s", path);
	if (!update->content.ptr)
		return !synced || sync_parent(path, e);
	if (!(synced ? make_parents(path, e) : fs_mkdirs(path_dir(&scratch, path), e)))
		return false;
	if (rename(aside, path) == 0)
		return !synced || sync_parent(path, e);
	if (errno != EXDEV)
		return err_errno(e, "cannot write %s", path);
	unlink(aside);
	return fs_replace(path, update->content, update->mode, e);
}

bool fs_update_all(const char *staging, const struct fs_update *updates, size_t count,
		   struct err *e)
{
	auto_arena struct arena scratch = {0};
	const char **asides = arena_alloc(&scratch, count, sizeof(*asides));
	/* Syncing the whole volume also waits for others' data, so it only pays for many. */
	bool singly = count <= SYNCED_ONE_BY_ONE;
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++) {
		asides[i] = str_format(&scratch, "%s/" ASIDE_PREFIX "%zu", staging, i);
		ok = !updates[i].content.ptr || write_aside(asides[i], &updates[i], singly, e);
	}
	ok = ok && (singly || sync_volume(staging, e));
	for (size_t i = 0; ok && i < count; i++)
		ok = put_in_place(asides[i], &updates[i], singly, e);
	for (size_t i = 0; !ok && i < count && asides[i]; i++)
		unlink(asides[i]);
	return ok && (singly || sync_volume(staging, e));
}

bool fs_write(const char *path, struct str content, mode_t mode, struct err *e)
{
	auto_close int fd = -1;

	if (!create(path, mode, &fd, e))
		return false;
	return fd_write_all(fd, content) || err_errno(e, "cannot write %s", path);
}

bool fs_unlink(const char *path, struct err *e)
{
	if (unlink(path) == 0)
		return sync_parent(path, e);
	return errno == ENOENT || err_errno(e, "cannot remove %s", path);
}

bool fs_list(struct arena *a, const char *dir, const char *suffix, strv *names, struct err *e)
{
	DIR *stream = opendir(dir);

	*names = (strv){0};
	if (!stream)
		return errno == ENOENT || errno == ENOTDIR || err_errno(e, "cannot list %s", dir);
	for (const struct dirent *entry; errno = 0, (entry = readdir(stream));)
		if (entry->d_name[0] != '.' && str_ends(entry->d_name, suffix))
			strv_push(a, names, str_dup(a, str_of(entry->d_name)));

	/* A listing that broke off must not pass for a short one. */
	bool whole = !errno || err_errno(e, "cannot list %s", dir);
	closedir(stream);
	strv_sort(names);
	return whole;
}

bool fs_make_temporary_dir(struct arena *a, const char *prefix, const char **dir, struct err *e)
{
	const char *parent = fs_realpath(a, str_or(getenv("TMPDIR"), "/tmp"));
	char *name = str_format(a, "%s/%s-XXXXXX", str_or(parent, "/tmp"), prefix);

	*dir = mkdtemp(name);
	return *dir || err_errno(e, "cannot make %s", name);
}
