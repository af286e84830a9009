#include "sandbox/kin.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/fs.h"

enum {
	HEAD_BYTES = 512
};

const char *kin_read(struct arena *a, pid_t pid, const char *name)
{
	auto_close int fd = open(str_format(a, "/proc/%d/%s", pid, name), O_RDONLY | O_CLOEXEC);
	char *head = arena_alloc(a, HEAD_BYTES + 1, 1);

	return fd >= 0 && read(fd, head, HEAD_BYTES) > 0 ? head : "";
}

/* 0 if there is none. The line reads "<pid> (<any name>) <state> <parent> ...". */
static pid_t parent_of(struct arena *a, pid_t pid)
{
	const char *name_end = strrchr(kin_read(a, pid, "stat"), ')');

	return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* Any member speaks for a group: it lies in one session, and the run shares none with others. */
static pid_t member_of(struct arena *a, pid_t group)
{
	struct err unreadable;
	strv names;
	int pid;

	if (getpgid(group) == group)
		return group;
	if (fs_list(a, "/proc", "", &names, &unreadable))
		vec_each (name, &names)
			if (str_to_int(str_of(*name), &pid) && getpgid(pid) == group)
				return pid;
	return 0;
}

int kin_check(struct arena *a, pid_t target)
{
	if (target == -1)
		return EPERM;

	pid_t pid = target < 0 ? member_of(a, (pid_t)(0U - (unsigned)target)) : target;
	if (!pid || getpgid(pid) < 0)
		return ESRCH;
	for (pid_t self = getpid(); (pid = parent_of(a, pid));)
		if (pid == self)
			return 0;
	return EPERM;
}

bool kin_may_borrow(void)
{
	return syscall(SYS_pidfd_getfd, -1, -1, 0) < 0 && errno == EBADF;
}

int kin_borrow(struct arena *a, pid_t thread, int fd)
{
	static const char LABEL[] = "\nTgid:";
	const char *line = strstr(kin_read(a, thread, "status"), LABEL);
	long process = line ? strtol(line + strlen(LABEL), NULL, 10) : thread;
	auto_close int pidfd = (int)syscall(SYS_pidfd_open, process, 0);

	return pidfd < 0 ? -1 : (int)syscall(SYS_pidfd_getfd, pidfd, fd, 0);
}
