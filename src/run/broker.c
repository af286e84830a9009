#include "run/broker.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "store/index.h"

enum {
	FRAME_MAX_BYTES = 8 * 1024 * 1024,
	MAX_REQUESTS_AT_ONCE = 16,
	CLIENT_TIMEOUT_S = 60,
};

enum frame_type {
	FRAME_ARGUMENTS = 'a', /* each ends in NUL */
	FRAME_STDOUT = 'o',
	FRAME_STDERR = 'e',
	FRAME_EXIT = 'x', /* one byte */
};

struct frame_header {
	char type;
	uint32_t length;
} __attribute__((packed));

static bool send_frame(int fd, enum frame_type type, struct str bytes)
{
	const struct frame_header header = {(char)type, htonl((uint32_t)bytes.len)};

	return fd_write_all(fd, (struct str){(const char *)&header, sizeof(header)}) &&
	       fd_write_all(fd, bytes);
}

static bool receive_frame(struct arena *a, int fd, enum frame_type *type, struct str *bytes)
{
	struct frame_header header;

	if (!fd_read_exact(fd, &header, sizeof(header)) || ntohl(header.length) > FRAME_MAX_BYTES)
		return false;

	size_t len = ntohl(header.length);
	char *content = arena_alloc(a, len + 1, 1);
	*type = (enum frame_type)header.type;
	*bytes = (struct str){content, len};
	return fd_read_exact(fd, content, len);
}

const char *broker_socket_in(struct arena *a, const char *gate)
{
	return path_join(a, gate, "broker.sock");
}

/* Goes through the open folder, because a socket's address holds only about 100 bytes. */
static int open_socket(struct arena *a, const char *path, bool listening)
{
	auto_close int dir = open(path_dir(a, path), O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	const struct sockaddr *generic = (const struct sockaddr *)&address;
	int fd = dir < 0 ? -1 : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/%s", dir,
		 path_base(path));
	if (fd >= 0 &&
	    (listening ? bind(fd, generic, sizeof(address)) < 0 || listen(fd, SOMAXCONN) < 0
		       : connect(fd, generic, sizeof(address)) < 0))
		fd_close(&fd);
	return fd;
}

struct channel {
	int fd;
	enum frame_type type;
};

static ssize_t write_channel(void *cookie, const char *bytes, size_t len)
{
	const struct channel *channel = cookie;

	for (size_t sent = 0; sent < len; sent += FRAME_MAX_BYTES)
		if (!send_frame(channel->fd, channel->type,
				(struct str){bytes + sent, MIN(len - sent, FRAME_MAX_BYTES)}))
			return 0;
	return (ssize_t)len;
}

static void answer(int client, struct broker_request request, broker_handler *handler)
{
	const struct timeval timeout = {.tv_sec = CLIENT_TIMEOUT_S};
	const cookie_io_functions_t functions = {.write = write_channel};
	struct channel out = {client, FRAME_STDOUT};
	struct channel err = {client, FRAME_STDERR};
	auto_arena struct arena a = {0};
	enum frame_type type;
	struct str packed;
	strv args = {0};

	setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	if (!receive_frame(&a, client, &type, &packed) || type != FRAME_ARGUMENTS)
		return;
	for (struct str arg; str_next(&packed, '\0', &arg);)
		strv_push(&a, &args, arg.ptr);

	request.args = args.items ? args.items : (const char *const[]){NULL};
	request.out = fopencookie(&out, "w", functions);
	request.err = fopencookie(&err, "w", functions);
	if (!request.out || !request.err)
		return;

	char code = (char)handler(&request);
	fclose(request.out);
	fclose(request.err);
	send_frame(client, FRAME_EXIT, (struct str){&code, 1});
}

/* A process per request: a slow or crashing one harms no other, and its memory goes with it. */
static _Noreturn void serve(int listener, const struct broker_request *request,
			    broker_handler *handler)
{
	int under_way = 0;

	for (;;) {
		auto_close int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

		if (client < 0 && errno != EINTR && errno != ECONNABORTED)
			break;
		while (waitpid(-1, NULL, under_way < MAX_REQUESTS_AT_ONCE ? WNOHANG : 0) > 0)
			under_way--;

		pid_t pid = client < 0 ? -1 : fork();
		if (pid == 0) {
			answer(client, *request, handler);
			_exit(EXIT_SUCCESS);
		}
		under_way += pid > 0;
	}
	while (wait(NULL) > 0)
		continue;
	_exit(EXIT_SUCCESS);
}

bool broker_start(const struct workspace *ws, const struct actor *actor, const char *socket_path,
		  broker_handler *handler, struct broker *broker, struct err *e)
{
	indexes_close(ws); /* a connection must not cross a fork */

	pid_t supervisor = getpid();
	int listener = open_socket(ws->arena, socket_path, true);
	pid_t pid = listener < 0 ? -1 : fork();

	if (pid == 0) {
		if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != supervisor)
			_exit(EXIT_FAILURE);
		serve(listener, &(struct broker_request){.root = ws->root, .actor = actor},
		      handler);
	}
	if (pid < 0) {
		fd_close(&listener);
		return err_errno(e, "cannot serve %s", socket_path);
	}
	*broker = (struct broker){pid, listener};
	return true;
}

void broker_stop(struct broker *broker)
{
	if (!broker->pid)
		return;
	shutdown(broker->listener, SHUT_RDWR); /* makes its accept() fail */
	TEMP_FAILURE_RETRY(waitpid(broker->pid, NULL, 0));
	fd_close(&broker->listener);
	broker->pid = 0;
}

const char *broker_find(struct arena *a)
{
	/* The path that was executed, links and all: it finds the gate even in an emptied
	 * environment. */
	const char *invoked =
		(const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
	const char *named = getenv("DACLI_BROKER");
	const char *beside = invoked ? broker_socket_in(a, path_dir(a, invoked)) : NULL;

	if (named && *named)
		return named;
	return beside && fs_exists(beside) ? beside : NULL;
}

bool broker_call(struct arena *a, const char *socket_path, const char *const *args, int *code,
		 struct err *e)
{
	auto_close int fd = open_socket(a, socket_path, false);
	struct buf packed = {a};
	enum frame_type type;

	for (; *args; args++)
		buf_add(&packed, (struct str){*args, strlen(*args) + 1});
	if (fd < 0 || !send_frame(fd, FRAME_ARGUMENTS, buf_str(&packed)))
		return err_errno(e, "this run has ended, or its broker at %s cannot be reached",
				 socket_path);
	for (struct str bytes; receive_frame(a, fd, &type, &bytes);) {
		if (type == FRAME_EXIT) {
			*code = (unsigned char)bytes.ptr[0];
			return true;
		}
		if (!fd_write_all(type == FRAME_STDOUT ? STDOUT_FILENO : STDERR_FILENO, bytes) &&
		    errno != EPIPE)
			return err_errno(e, "cannot write the output");
	}
	return err_set(e, ERR_FAILED, "the broker hung up; check whether the command took effect");
}
