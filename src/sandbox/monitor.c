#include "sandbox/monitor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/fs.h"
#include "sandbox/filter.h"
#include "sandbox/kin.h"

/* An answer is the call's result, a negated errno, or one of these. */
enum {
	LET_THROUGH = INT_MIN,
	ANSWERED_LATER,
};

struct call {
	struct arena *arena;
	const struct domain *domain;
	int listener;
	struct seccomp_notif asked;
};

static int or_errno(long result)
{
	return result < 0 ? -errno : (int)result;
}

static const char *callers(const struct call *call, const char *name)
{
	return str_format(call->arena, "/proc/%u/%s", call->asked.pid, name);
}

static const char *descriptor_path(const struct call *call, int fd)
{
	return str_format(call->arena, "/proc/self/fd/%d", fd);
}

/* Otherwise its id may be another process's by now, and what was read that one's. */
static bool caller_waits(const struct call *call)
{
	return ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->asked.id) == 0;
}

/* Reads less if the caller's memory ends first. */
static ssize_t peek(const struct call *call, __u64 address, void *into, size_t len)
{
	auto_close int memory = open(callers(call, "mem"), O_RDONLY | O_CLOEXEC);

	return memory < 0 ? -1 : pread(memory, into, len, (off_t)address);
}

/* Opens what `path` means to the caller. An empty one means `dir` itself. */
static int resolve(const struct call *call, int dir, const char *path, int at_flags)
{
	struct arena *a = call->arena;
	const char *own = str_after(path, "/proc/self/");
	const char *start = callers(call, dir == AT_FDCWD ? "cwd" : str_format(a, "fd/%d", dir));
	int follow = *path && (at_flags & AT_SYMLINK_NOFOLLOW) ? O_NOFOLLOW : 0;

	if (own)
		path = callers(call, own);
	else if (*path != '/')
		path = *path ? str_format(a, "%s/%s", start, path) : start;
	return or_errno(open(path, O_PATH | O_CLOEXEC | follow));
}

static enum access access_to(const struct call *call, int fd)
{
	const char *real = fs_readlink(call->arena, descriptor_path(call, fd));

	return real && *real == '/' ? plan_access(&call->domain->plan, real) : ACCESS_HIDDEN;
}

/* A pipe, a socket or a memory file has no place in the plan. */
static bool is_nameless(const struct call *call, int fd)
{
	const char *real = fs_readlink(call->arena, descriptor_path(call, fd));

	return real && (*real != '/' || str_after(real, "/memfd:"));
}

/* `values` are the call's arguments from the first that says what to set. */
typedef int change_fn(const struct call *call, const char *file, const __u64 *values);

static int set_mode(UNUSED const struct call *call, const char *file, const __u64 *values)
{
	return or_errno(chmod(file, (mode_t)values[0]));
}

static int set_owner(UNUSED const struct call *call, const char *file, const __u64 *values)
{
	return or_errno(chown(file, (uid_t)values[0], (gid_t)values[1]));
}

static int set_size(UNUSED const struct call *call, const char *file, const __u64 *values)
{
	return or_errno(truncate(file, (off_t)values[0]));
}

static int set_times(const struct call *call, const char *file, const __u64 *values)
{
	struct timespec times[2];

	if (values[0] && peek(call, values[0], times, sizeof(times)) != sizeof(times))
		return -EFAULT;
	return or_errno(utimensat(AT_FDCWD, file, values[0] ? times : NULL, 0));
}

/* A `name` of 0 means `dir` itself. */
static int change(const struct call *call, change_fn *apply, __u64 dir, __u64 name, __u64 at_flags,
		  const __u64 *values)
{
	char path[PATH_MAX + 1] = "";

	if (name && peek(call, name, path, PATH_MAX) <= 0)
		return -EFAULT;
	if (name && !*path && !(at_flags & AT_EMPTY_PATH))
		return -ENOENT;

	auto_close int fd = resolve(call, (int)dir, path, (int)at_flags);
	if (fd < 0)
		return fd;
	if (access_to(call, fd) != ACCESS_WRITE && (*path || !is_nameless(call, fd)))
		return -EACCES;
	return caller_waits(call) ? apply(call, descriptor_path(call, fd), values) : -ESRCH;
}

static void respond(const struct call *call, int answer)
{
	struct seccomp_notif_resp response = {.id = call->asked.id};

	if (answer == LET_THROUGH)
		response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	else if (answer < 0)
		response.error = answer;
	else
		response.val = answer;
	ioctl(call->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static int connect_for_caller(const struct call *call, int theirs, const void *to, socklen_t len)
{
	/* Then only the caller can connect, and its other threads could swap the address. */
	if (!kin_may_borrow())
		return LET_THROUGH;

	auto_close int fd = kin_borrow(call->arena, (pid_t)call->asked.pid, theirs);
	if (fd < 0)
		return -errno;
	if (!caller_waits(call))
		return -ESRCH;

	/* Connecting may take minutes, and init must stay free to end the run. */
	pid_t helper = fork();
	if (helper != 0)
		return helper < 0 ? -errno : ANSWERED_LATER;
	respond(call, or_errno(connect(fd, (const struct sockaddr *)to, len)));
	_exit(EXIT_SUCCESS);
}

static int connect_if_visible(const struct call *call, int theirs, __u64 address, socklen_t len)
{
	union {
		struct sockaddr_un local;
		char terminated[sizeof(struct sockaddr_storage) + 1];
	} to = {.terminated = ""};

	if (len >= sizeof(to.terminated))
		return -EINVAL;
	if (peek(call, address, &to, len) != (ssize_t)len)
		return -EFAULT;
	if (to.local.sun_family != AF_UNIX)
		return connect_for_caller(call, theirs, &to, len);
	if (!to.local.sun_path[0])
		return -EPERM; /* nothing says whose an abstract socket is */

	auto_close int fd = resolve(call, AT_FDCWD, to.local.sun_path, 0);
	if (fd < 0)
		return fd;
	if (access_to(call, fd) == ACCESS_HIDDEN)
		return -EACCES;
	snprintf(to.local.sun_path, sizeof(to.local.sun_path), "%s", descriptor_path(call, fd));
	return connect_for_caller(call, theirs, &to, sizeof(to.local));
}

/* Whoever holds a terminal's master made that terminal, and may have its other end. */
static int open_terminal(const struct call *call, int master, int flags)
{
	static const char LABEL[] = "tty-index:\t";
	struct arena *a = call->arena;
	const char *facts = kin_read(a, (pid_t)call->asked.pid, str_format(a, "fdinfo/%d", master));
	const char *index = strstr(facts, LABEL);

	if (!index)
		return -ENOTTY;

	const char *path = str_format(a, "/dev/pts/%ld", strtol(index + strlen(LABEL), NULL, 10));
	auto_close int fd = open(path, (flags & (O_ACCMODE | O_NONBLOCK)) | O_NOCTTY | O_CLOEXEC);
	struct seccomp_notif_addfd gift = {
		.id = call->asked.id, .srcfd = (__u32)fd, .newfd_flags = (__u32)flags & O_CLOEXEC};
	return or_errno(fd < 0 ? fd : ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift));
}

/* `target` is as kill() takes it. */
static int vet_target(const struct call *call, pid_t target)
{
	int error = target ? kin_check(call->arena, target) : 0;

	return error ? -error : LET_THROUGH;
}

static int decide(const struct call *call)
{
	const __u64 *arg = call->asked.data.args;
	const __u64 cwd = (__u64)AT_FDCWD;

	switch (call->asked.data.nr) {
#ifdef SYS_chmod
	case SYS_chmod:
		return change(call, set_mode, cwd, arg[0], 0, arg + 1);
	case SYS_chown:
		return change(call, set_owner, cwd, arg[0], 0, arg + 1);
	case SYS_lchown:
		return change(call, set_owner, cwd, arg[0], AT_SYMLINK_NOFOLLOW, arg + 1);
#endif
	case SYS_fchmod:
		return change(call, set_mode, arg[0], 0, 0, arg + 1);
	case SYS_fchmodat:
		return change(call, set_mode, arg[0], arg[1], 0, arg + 2);
	case CALL_FCHMODAT2:
		return change(call, set_mode, arg[0], arg[1], arg[3], arg + 2);
	case SYS_fchown:
		return change(call, set_owner, arg[0], 0, 0, arg + 1);
	case SYS_fchownat:
		return change(call, set_owner, arg[0], arg[1], arg[4], arg + 2);
	case SYS_utimensat:
		return change(call, set_times, arg[0], arg[1], arg[3], arg + 2);
	case SYS_truncate:
		return change(call, set_size, cwd, arg[0], 0, arg + 1);
	case SYS_connect:
		return connect_if_visible(call, (int)arg[0], arg[1], (socklen_t)arg[2]);
	case SYS_ioctl:
		return open_terminal(call, (int)arg[0], (int)arg[2]);
	case SYS_fcntl:
		return vet_target(call, (pid_t)arg[2]);
	case SYS_kill:
	case SYS_tkill:
	case SYS_tgkill:
	case SYS_rt_sigqueueinfo:
	case SYS_rt_tgsigqueueinfo:
	case SYS_prlimit64:
		return vet_target(call, (pid_t)arg[0]);
	default:
		return -ENOSYS;
	}
}

void monitor_answer(const struct domain *domain, int listener)
{
	auto_arena struct arena arena = {0};
	struct call call = {&arena, domain, listener};

	if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call.asked) < 0)
		return; /* the caller has died or taken a signal */

	int answer = decide(&call);
	if (answer != ANSWERED_LATER)
		respond(&call, answer);
}
