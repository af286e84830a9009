#include "run/ending.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fork.h"
#include "base/fs.h"
#include "store/index.h"
#include "store/lock.h"

bool ending_watch_open(const struct workspace *ws, const char *run, struct ending_watch *watch,
		       struct err *e)
{
	int ends[2];

	indexes_close(ws);
	if (pipe2(ends, O_CLOEXEC) < 0)
		return err_errno(e, "cannot make a pipe");

	auto_close int writing = ends[1];
	pid_t pid = fork_bound();

	if (pid == 0) {
		fd_keep_only(writing, -1);
		lock_await_release(ws, run_lock_name(ws->arena, run));
		close(writing);
		_exit(EXIT_SUCCESS);
	}
	if (pid < 0) {
		fd_close(&ends[0]);
		return err_errno(e, "cannot wait for run %s", run);
	}
	*watch = (struct ending_watch){pid, ends[0]};
	return true;
}

void ending_watch_close(struct ending_watch *watch)
{
	if (!watch->pid)
		return;
	kill(watch->pid,
	     SIGKILL); /* a child that has not been reaped, so the id is still its own */
	TEMP_FAILURE_RETRY(waitpid(watch->pid, NULL, 0));
	fd_close(&watch->fd);
	watch->pid = 0;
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
	auto_ending_watch struct ending_watch watch = {0};

	if (!run_is_live(ws, run))
		return true;
	if (!ending_watch_open(ws, run, &watch, e))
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
	if (!ending_watch_open(ws, run, &watch->ending, e))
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
	ending_watch_close(&watch->ending);
}
