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
	FRAME_EXECUTE =
		'r', /* "1" to spare stdout or else "0", a folder and a command, as arguments */
	FRAME_EXECUTED = 's',	  /* the client's reply: the exit status, in one byte */
	FRAME_NOT_EXECUTED = 'n', /* or why there is none */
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

static bool send_words(struct arena *a, int fd, enum frame_type type, const char *const *words)
{
	struct buf packed = {a};

	for (; *words; words++)
		buf_add(&packed, (struct str){*words, strlen(*words) + 1});
	return send_frame(fd, type, buf_str(&packed));
}

static strv unpack_words(struct arena *a, struct str packed)
{
	strv words = {0};

	for (struct str word; str_next(&packed, '\0', &word);)
		strv_push(a, &words, word.ptr);
	return words;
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

struct client_executor {
	struct executor executor;
	int fd;
};

static bool execute_in_client(const struct executor *self, const char *dir, const char *command,
			      int *code, struct err *e)
{
	const struct timeval none = {0}; /* the run's deadline ends the client, and so this wait */
	int fd = ((const struct client_executor *)self)->fd;
	auto_arena struct arena a = {0};
	enum frame_type type;
	struct str reply;

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &none, sizeof(none));
	if (!send_words(&a, fd, FRAME_EXECUTE,
			ARGV(self->spare_stdout ? "1" : "0", dir, command)) ||
	    !receive_frame(&a, fd, &type, &reply))
		return err_set(e, ERR_FAILED, "its caller was ended first");
	if (type != FRAME_EXECUTED)
		return err_set(e, ERR_FAILED, "%s", reply.ptr);
	*code = (unsigned char)reply.ptr[0];
	return true;
}

static void answer(int client, const char *checkout, struct broker_request request,
		   broker_handler *handler)
{
	const struct timeval timeout = {.tv_sec = CLIENT_TIMEOUT_S};
	const cookie_io_functions_t functions = {.write = write_channel};
	struct client_executor executor = {{execute_in_client, checkout}, client};
	struct channel out = {client, FRAME_STDOUT};
	struct channel err = {client, FRAME_STDERR};
	auto_arena struct arena a = {0};
	enum frame_type type;
	struct str packed;

	setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	if (!receive_frame(&a, client, &type, &packed) || type != FRAME_ARGUMENTS)
		return;

	strv args = unpack_words(&a, packed);
	request.executor = &executor.executor;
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
static _Noreturn void serve(int listener, const char *checkout,
			    const struct broker_request *request, broker_handler *handler)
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
			answer(client, checkout, *request, handler);
			_exit(EXIT_SUCCESS);
		}
		under_way += pid > 0;
	}
	while (wait(NULL) > 0)
		continue;
	_exit(EXIT_SUCCESS);
}

bool broker_start(const struct workspace *ws, const struct actor *actor, const char *checkout,
		  const char *socket_path, broker_handler *handler, struct broker *broker,
		  struct err *e)
{
	indexes_close(ws); /* a connection must not cross a fork */

	pid_t supervisor = getpid();
	int listener = open_socket(ws->arena, socket_path, true);
	pid_t pid = listener < 0 ? -1 : fork();

	if (pid == 0) {
		if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != supervisor)
			_exit(EXIT_FAILURE);
		serve(listener, checkout,
		      &(struct broker_request){.root = ws->root, .actor = actor}, handler);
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

static bool execute_for_broker(struct arena *a, int fd, struct str packed)
{
	strv words = unpack_words(a, packed);
	struct err e;
	int code;

	if (words.len != 3)
		return false;

	const struct executor here = {.spare_stdout = str_equal(words.items[0], "1")};
	if (!execute_here(&here, words.items[1], words.items[2], &code, &e))
		return send_frame(fd, FRAME_NOT_EXECUTED, str_of(e.text));
	return send_frame(fd, FRAME_EXECUTED, (struct str){&(char){(char)code}, 1});
}

bool broker_call(struct arena *a, const char *socket_path, const char *const *args, int *code,
		 struct err *e)
{
	auto_close int fd = open_socket(a, socket_path, false);
	enum frame_type type;

	if (fd < 0 || !send_words(a, fd, FRAME_ARGUMENTS, args))
		return err_errno(e, "this run has ended, or its broker at %s cannot be reached",
				 socket_path);
	for (struct str bytes; receive_frame(a, fd, &type, &bytes);) {
		if (type == FRAME_EXIT) {
			*code = (unsigned char)bytes.ptr[0];
			return true;
		}
		if (type == FRAME_EXECUTE) {
			if (!execute_for_broker(a, fd, bytes))
				break;
		} else if (!fd_write_all(type == FRAME_STDOUT ? STDOUT_FILENO : STDERR_FILENO,
					 bytes) &&
			   errno != EPIPE) {
			return err_errno(e, "cannot write the output");
		}
	}
	return err_set(e, ERR_FAILED, "the broker hung up; check whether the command took effect");
}
