#include "flow/forks.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fork.h"
#include "base/frame.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "store/index.h"

bool forked_start(struct workspace *ws, struct forked *forked, struct err *e)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return err_errno(e, "cannot make a socket pair");

	auto_close int near = ends[0];
	auto_close int far = ends[1];
	indexes_close(ws); /* a connection must not cross a fork */
	pid_t pid = fork_bound();
	if (pid < 0)
		return err_errno(e, "cannot start a supervisor");

	int *kept = pid ? &near : &far;
	*forked = (struct forked){pid, *kept};
	*kept = -1;
	return true;
}

/* A member is reaped only as its pid is forgotten, so each pid is still its own. */
void fork_group_stop(const struct fork_group *group)
{
	for (size_t i = 0; i < group->count; i++) {
		if (!group->members[i].pid)
			continue;
		kill(group->members[i].pid, SIGTERM);
		shutdown(group->members[i].socket, SHUT_WR);
	}
}

static void listen_to(const struct fork_group *group, size_t index)
{
	struct forked *member = &group->members[index];
	struct str bytes;
	int type;

	if (frame_receive(group->ws->arena, member->socket, &type, &bytes)) {
		group->hear(group->context, index, type, bytes);
		return;
	}
	fd_close(&member->socket);
	TEMP_FAILURE_RETRY(waitpid(member->pid, NULL, 0));
	member->pid = 0;
}

static void gather(const struct fork_group *group)
{
	struct pollfd *watches = arena_alloc(group->ws->arena, group->count + 1, sizeof(*watches));
	struct pollfd *interruption = &watches[group->count];

	*interruption = (struct pollfd){interrupt_fd(), POLLIN};
	for (;;) {
		size_t left = 0;

		for (size_t i = 0; i < group->count; i++) {
			const struct forked *member = &group->members[i];

			watches[i] = (struct pollfd){member->pid ? member->socket : -1, POLLIN};
			left += member->pid != 0;
		}
		if (!left)
			return;
		TEMP_FAILURE_RETRY(poll(watches, group->count + 1, -1));
		if (interruption->revents) {
			fork_group_stop(group);
			interruption->fd = -1;
		}
		for (size_t i = 0; i < group->count; i++)
			if (watches[i].revents)
				listen_to(group, i);
	}
}

bool fork_group_run(struct fork_group *group, struct err *e)
{
	bool ok = interrupt_defer(e);

	group->members = arena_alloc(group->ws->arena, group->count, sizeof(*group->members));
	for (size_t i = 0; ok && i < group->count; i++) {
		ok = forked_start(group->ws, &group->members[i], e);
		if (ok && !group->members[i].pid) {
			group->work(group->context, i, group->members[i].socket);
			_exit(EXIT_SUCCESS);
		}
	}
	if (!ok)
		fork_group_stop(group);
	gather(group);
	return ok;
}
