#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/fs.h"

enum {
	OFFSET_HEX_DIGITS = 15
};

static struct flock range_of(const char *name, short type)
{
	auto_arena struct arena scratch = {0};
	const char *digest = digest_of(&scratch, str_of(name));
	off_t offset = strtoll(digest + strlen(digest) - OFFSET_HEX_DIGITS, NULL, 16);

	return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

static bool acquire(const struct workspace *ws, const char *name, int command, int *fd,
		    struct err *e)
{
	const char *path = workspace_path(ws, JOURNAL_DIR "/lock");
	struct flock range = range_of(name, F_WRLCK);

	/* A clone can bring links, which would lead the journal's writes out of the repository. */
	if (fs_readlink(ws->arena, workspace_path(ws, JOURNAL_DIR)))
		return err_set(e, ERR_REFUSED, "%s is a link; remove it",
			       workspace_path(ws, JOURNAL_DIR));
	*fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
	if (*fd < 0 && errno == ENOENT) {
		if (!fs_write(workspace_path(ws, JOURNAL_DIR "/.gitignore"), str_of("*\n"), 0666,
			      e))
			return false;
		*fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
	}
	if (*fd < 0)
		return err_errno(e, "cannot open %s", path);
	if (TEMP_FAILURE_RETRY(fcntl(*fd, command, &range)) == 0)
		return true;
	fd_close(fd);
	return errno == EAGAIN || err_errno(e, "cannot lock %s", path);
}

bool lock_wait(const struct workspace *ws, const char *name, int *fd, struct err *e)
{
	return acquire(ws, name, F_OFD_SETLKW, fd, e);
}

bool lock_try(const struct workspace *ws, const char *name, int *fd, struct err *e)
{
	return acquire(ws, name, F_OFD_SETLK, fd, e);
}

static int open_to_look(const struct workspace *ws)
{
	return open(workspace_path(ws, JOURNAL_DIR "/lock"), O_RDONLY | O_CLOEXEC);
}

/* As a reader, whom only a holder keeps out: those who merely look never see each other. */
static bool ask(const struct workspace *ws, const char *name, int command, struct flock *range)
{
	auto_close int fd = open_to_look(ws);

	*range = range_of(name, F_RDLCK);
	return fd >= 0 && TEMP_FAILURE_RETRY(fcntl(fd, command, range)) == 0;
}

bool lock_is_held(const struct workspace *ws, const char *name)
{
	struct flock range;

	return ask(ws, name, F_OFD_GETLK, &range) && range.l_type != F_UNLCK;
}

void lock_await_release(const struct workspace *ws, const char *name)
{
	ask(ws, name, F_OFD_SETLKW, &(struct flock){0});
}

/* The kernel names any one lock in a range, so each side of that is searched in turn. */
static void find_held(struct arena *a, int fd, off_t from, off_t to, held_locks *held)
{
	struct flock range = {F_RDLCK, SEEK_SET, .l_start = from, .l_len = to - from};

	if (from >= to || fcntl(fd, F_OFD_GETLK, &range) < 0 || range.l_type == F_UNLCK)
		return;

	off_t start = MAX(range.l_start, from);
	find_held(a, fd, from, start, held);
	vec_push(a, held, start);
	find_held(a, fd, range.l_len ? range.l_start + range.l_len : to, to, held);
}

held_locks locks_held(const struct workspace *ws)
{
	auto_close int fd = open_to_look(ws);
	held_locks held = {0};

	find_held(ws->arena, fd, 0, (off_t)1 << 4 * OFFSET_HEX_DIGITS, &held);
	return held;
}

static int compare_offsets(const void *x, const void *y)
{
	return (*(const off_t *)x > *(const off_t *)y) - (*(const off_t *)x < *(const off_t *)y);
}

bool locks_include(const held_locks *held, const char *name)
{
	return held->len && bsearch(&(off_t){range_of(name, F_RDLCK).l_start}, held->items,
				    held->len, sizeof(off_t), compare_offsets);
}
