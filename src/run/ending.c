#include "run/ending.h"

#include <limits.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "store/index.h"
#include "store/lock.h"

/* The kernel cannot poll for a lock, so a sentry blocks on it. */
static bool watch_ending(const struct workspace *ws, const char *run, struct sentry *sentry,
			 struct err *e)
{
	indexes_close(ws);

	pid_t pid = sentry_fork(sentry);
	if (pid == 0) {
		fd_keep_only(sentry->fd, -1);
		lock_await_release(ws, run_lock_name(ws->arena, run));
		close(sentry->fd);
		_exit(EXIT_SUCCESS);
	}
	return pid > 0 || err_errno(e, "cannot wait for run %s", run);
}

static bool poll_until(struct pollfd *fds, nfds_t count, int64_t deadline)
{
	for (int64_t left; (left = deadline - clock_steady_ms()) > 0;)
		if (poll(fds, count, (int)MIN(left, INT_MAX)) > 0)
			return true;
	return false;
}

bool ending_await(const struct workspace *ws, const char *run, int64_t deadline, struct err *e)
{
	auto_sentry struct sentry watch = {0};

	if (!run_is_live(ws, run))
		return true;
	if (!watch_ending(ws, run, &watch, e))
		return false;
	poll_until(&(struct pollfd){watch.fd, POLLIN}, 1, deadline);
	return true;
}

bool ending_await_children(const struct workspace *ws, const char *run, struct err *e)
{
	lease_list live;

	if (!leases_live(ws, &live, e))
		return false;
	vec_each (lease, &live)
		if (str_equal(lease->parent_run, run))
			lock_await_release(ws, run_lock_name(ws->arena, lease->run));
	return true;
}

bool folder_watch_open(const struct workspace *ws, const char *run, const char *dir,
		       struct folder_watch *watch, struct err *e)
{
	if (!watch_ending(ws, run, &watch->ending, e))
		return false;
	watch->changes = inotify_init1(IN_CLOEXEC);
	return (watch->changes >= 0 &&
		inotify_add_watch(watch->changes, dir, IN_MODIFY | IN_MOVED_TO) >= 0) ||
	       err_errno(e, "cannot watch %s", dir);
}

bool folder_watch_next(const struct folder_watch *watch, int64_t deadline)
{
	struct pollfd fds[] = {{watch->ending.fd, POLLIN}, {watch->changes, POLLIN}};
	char events[4096];

	return poll_until(fds, COUNT_OF(fds), deadline) && !fds[0].revents &&
	       read(watch->changes, events, sizeof(events)) > 0;
}

void folder_watch_close(struct folder_watch *watch)
{
	if (watch->ending.pid)
		fd_close(&watch->changes);
	sentry_dismiss(&watch->ending);
}
