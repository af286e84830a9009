#include "sandbox/enclose.h"

#include <linux/capability.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/fs.h"
#include "sandbox/filter.h"
#include "sandbox/ruleset.h"

/* Without new privileges, not even root gets them back by running a program. */
static bool drop_capabilities(struct err *e)
{
	struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};

	return (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
		syscall(SYS_capset, &header, none) == 0) ||
	       err_errno(e, "cannot drop capabilities");
}

/* Sends *fd, or receives it if it is negative. */
static bool pass_descriptor(int channel, int *fd)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(*fd))];
	} control = {.bytes = ""};
	struct msghdr message = {.msg_iov = &(struct iovec){(char[1]){0}, 1},
				 .msg_iovlen = 1,
				 .msg_control = &control,
				 .msg_controllen = sizeof(control)};

	if (*fd >= 0) {
		control.header = (struct cmsghdr){CMSG_LEN(sizeof(*fd)), SOL_SOCKET, SCM_RIGHTS};
		memcpy(CMSG_DATA(&control.header), fd, sizeof(*fd));
		return sendmsg(channel, &message, MSG_NOSIGNAL) == 1;
	}
	if (recvmsg(channel, &message, MSG_CMSG_CLOEXEC) != 1 || !CMSG_FIRSTHDR(&message))
		return false;
	memcpy(fd, CMSG_DATA(&control.header), sizeof(*fd));
	return true;
}

static void confine_self(const struct domain *domain, int channel)
{
	auto_close int listener = -1;
	struct err e;

	if (!ruleset_enforce(domain, &e) || !filter_install(domain, &listener, &e))
		dprintf(STDERR_FILENO, "%s\n", e.text);
	else if (pass_descriptor(channel, &listener))
		return;
	_exit(EXIT_FAILURE);
}

bool enclose_fork(const struct domain *domain, pid_t *pid, int *listener, struct err *e)
{
	int ends[2];

	if (!drop_capabilities(e))
		return false;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return err_errno(e, "cannot make a socket pair");

	auto_close int parent_end = ends[0];
	auto_close int child_end = ends[1];
	*pid = fork();
	if (*pid < 0)
		return err_errno(e, "cannot start a process");
	if (*pid == 0) {
		confine_self(domain, child_end);
		return true;
	}
	fd_close(&child_end);
	*listener = -1;
	return pass_descriptor(parent_end, listener) ||
	       err_set(e, ERR_FAILED, "Landlock was not applied");
}
