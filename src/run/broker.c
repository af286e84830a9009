#include "run/broker.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fork.h"
#include "base/frame.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/socket.h"
#include "run/hangup.h"
#include "run/inbox.h"
#include "store/exposure.h"
#include "store/index.h"
#include "store/lock.h"

enum {
	MAX_REQUESTS_AT_ONCE = 64, /* each `wait` of the agent's holds one */
	CLIENT_TIMEOUT_S = 60,
};

enum frame_type {
	FRAME_ARGUMENTS = 'a', /* each ends in NUL */
	FRAME_ARGUMENTS_FOR_REPLY = 'A',
	FRAME_REPLY = 'p',
	FRAME_STDOUT = 'o',
	FRAME_STDERR = 'e',
	FRAME_EXIT = 'x', /* one byte */
	FRAME_EXECUTE =
		'r', /* "1" to spare stdout or else "0", a folder and a command, as arguments */
	FRAME_EXECUTED = 's',	  /* the client's reply: the exit status, in one byte */
	FRAME_NOT_EXECUTED = 'n', /* or why there is none */
	FRAME_MESSAGES = 'm',	  /* from `dacli tell` */
	FRAME_SHOWN = 'k',	  /* the client's reply: "1" if the agent was given them */
};

static bool send_words(struct arena *a, int fd, enum frame_type type, const char *const *words)
{
	strv list = {0};

	strv_extend(a, &list, words);
	return frame_send(fd, type, strv_pack(a, &list));
}

const char *broker_socket_in(struct arena *a, const char *gate)
{
	return path_join(a, gate, "broker.sock");
}

struct channel {
	int fd;
	enum frame_type type;
};

static ssize_t write_channel(void *cookie, const char *bytes, size_t len)
{
	const struct channel *channel = cookie;
	struct err unrecorded;

	if (!exposure_settle((struct str){bytes, len}, &unrecorded))
		return 0;
	for (size_t sent = 0; sent < len; sent += FRAME_MAX_BYTES)
		if (!frame_send(channel->fd, channel->type,
				(struct str){bytes + sent, MIN(len - sent, FRAME_MAX_BYTES)}))
			return 0;
	return (ssize_t)len;
}

struct client_shell {
	struct caller_shell shell;
	int fd;
	struct sentry *hangup;
};

static bool execute_in_client(const struct caller_shell *self, const char *dir, const char *command,
			      int *code, struct err *e)
{
	const struct timeval none = {0}; /* the run's deadline ends the client, and so this wait */
	int fd = ((const struct client_shell *)self)->fd;
	auto_arena struct arena a = {0};
	int type;
	struct str reply;

	/* What was executed must be recorded, and this wait sees a hang-up anyway. */
	sentry_dismiss(((const struct client_shell *)self)->hangup);
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &none, sizeof(none));
	if (!send_words(&a, fd, FRAME_EXECUTE,
			ARGV(self->spare_stdout ? "1" : "0", dir, command)) ||
	    !frame_receive(&a, fd, &type, &reply))
		return err_set(e, ERR_FAILED, "its caller was ended first");
	if (type != FRAME_EXECUTED)
		return err_set(e, ERR_FAILED, "%s", reply.ptr);
	*code = (unsigned char)reply.ptr[0];
	return true;
}

/* Under a lock, so that of two commands at once only one shows a message. */
static void deliver_messages(const struct workspace *ws, const char *run, int client)
{
	message_list queued = {0};
	auto_close int lock = -1;
	struct err unlocked;
	struct str reply;
	int type;

	if (!lock_try(ws, str_format(ws->arena, "inbox %s", run), &lock, &unlocked) || lock < 0)
		return;
	inbox_read(ws, run, true, &queued);
	if (queued.len &&
	    frame_send(client, FRAME_MESSAGES, str_of(inbox_text(ws->arena, &queued))) &&
	    frame_receive(ws->arena, client, &type, &reply) && type == FRAME_SHOWN &&
	    str_is(reply, "1"))
		inbox_mark_delivered(ws, &queued);
}

static void answer(int client, const struct broker_site *site, int lifeline)
{
	const struct timeval timeout = {.tv_sec = CLIENT_TIMEOUT_S};
	const cookie_io_functions_t functions = {.write = write_channel};
	auto_sentry struct sentry hangup = {0};
	struct client_shell shell = {{execute_in_client, site->checkout}, client, &hangup};
	struct broker_request request = {.root = site->ws->root,
					 .actor = site->actor,
					 .run = site->run,
					 .login = site->login,
					 .lifeline = lifeline};
	struct channel out = {client, FRAME_STDOUT};
	struct channel err = {client, FRAME_STDERR};
	struct channel reply = {client, FRAME_REPLY};
	auto_arena struct arena a = {0};
	int type;
	struct str packed;

	setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	if (!frame_receive(&a, client, &type, &packed) ||
	    (type != FRAME_ARGUMENTS && type != FRAME_ARGUMENTS_FOR_REPLY))
		return;
	if (type == FRAME_ARGUMENTS_FOR_REPLY) {
		request.reply = fopencookie(&reply, "w", functions);
		if (!request.reply || !hangup_interrupts(client, &hangup))
			return;
		request.call_lifeline = hangup.fd;
	}

	strv args = strv_unpack(&a, packed);
	request.shell = &shell.shell;
	request.args = args.items ? args.items : (const char *const[]){NULL};
	request.out = fopencookie(&out, "w", functions);
	request.err = fopencookie(&err, "w", functions);
	if (!request.out || !request.err)
		return;

	auto_exposure struct exposure exposure;
	exposure_begin(&exposure, site->ws, site->run);

	char code = (char)site->handler(&request);
	fclose(request.out);
	fclose(request.err);
	if (request.reply)
		fclose(request.reply);
	deliver_messages(site->ws, site->run, client);
	frame_send(client, FRAME_EXIT, (struct str){&code, 1});
}

/* A process per request: a slow or crashing one harms no other, and its memory goes with it. */
static _Noreturn void serve(int listener, const struct broker_site *site, int lifeline)
{
	int under_way = 0;

	for (;;) {
		auto_close int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

		if (client < 0 && errno != EINTR && errno != ECONNABORTED)
			break;
		while (waitpid(-1, NULL, under_way < MAX_REQUESTS_AT_ONCE ? WNOHANG : 0) > 0)
			under_way--;

		pid_t pid = client < 0 ? -1 : fork_bound();
		if (pid == 0) {
			answer(client, site, lifeline);
			_exit(EXIT_SUCCESS);
		}
		under_way += pid > 0;
	}
	while (wait(NULL) > 0)
		continue;
	_exit(EXIT_SUCCESS);
}

bool broker_start(const struct broker_site *site, const char *socket_path, struct broker *broker,
		  struct err *e)
{
	int lifeline[2];

	indexes_close(site->ws); /* a connection must not cross a fork */
	arenas_shed();
	if (pipe2(lifeline, O_CLOEXEC) < 0)
		return err_errno(e, "cannot make a pipe");

	auto_close int watched = lifeline[0];
	int listener = socket_serve(site->ws->arena, socket_path, SOCK_STREAM);
	pid_t pid = listener < 0 ? -1 : fork_bound();

	if (pid == 0) {
		close(lifeline[1]);
		serve(listener, site, watched);
	}
	if (pid < 0) {
		fd_close(&listener);
		fd_close(&lifeline[1]);
		return err_errno(e, "cannot serve %s", socket_path);
	}
	*broker = (struct broker){pid, listener, lifeline[1]};
	return true;
}

void broker_stop(struct broker *broker)
{
	if (!broker->pid)
		return;
	fd_close(&broker->lifeline); /* first, since a request may be waiting for a child run */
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
	strv words = strv_unpack(a, packed);
	struct err e;
	int code;

	if (words.len != 3)
		return false;

	const struct caller_shell here = {.spare_stdout = str_equal(words.items[0], "1")};
	if (!execute_here(&here, words.items[1], words.items[2], &code, &e))
		return frame_send(fd, FRAME_NOT_EXECUTED, str_of(e.text));
	return frame_send(fd, FRAME_EXECUTED, (struct str){&(char){(char)code}, 1});
}

/* They stay queued if stderr is thrown away, as by 2>/dev/null. */
static bool show_messages(int fd, struct str text)
{
	struct stat st;
	bool shown = fstat(STDERR_FILENO, &st) == 0 &&
		     (!S_ISCHR(st.st_mode) || isatty(STDERR_FILENO)) &&
		     fd_write_all(STDERR_FILENO, text);

	return frame_send(fd, FRAME_SHOWN, str_of(shown ? "1" : "0"));
}

bool broker_call(struct arena *a, const char *socket_path, const char *const *args, FILE *reply,
		 int *code, struct err *e)
{
	auto_close int fd = socket_connect(a, socket_path, SOCK_STREAM);
	int type;

	if (fd < 0 || !send_words(a, fd, reply ? FRAME_ARGUMENTS_FOR_REPLY : FRAME_ARGUMENTS, args))
		return err_errno(e, "this run has ended, or its broker at %s cannot be reached",
				 socket_path);
	for (struct str bytes; frame_receive(a, fd, &type, &bytes);) {
		if (type == FRAME_EXIT) {
			*code = (unsigned char)bytes.ptr[0];
			return true;
		}
		if (type == FRAME_EXECUTE) {
			if (!execute_for_broker(a, fd, bytes))
				break;
		} else if (type == FRAME_REPLY && reply) {
			fwrite(bytes.ptr, 1, bytes.len, reply);
		} else if (type == FRAME_MESSAGES) {
			if (!show_messages(fd, bytes))
				break;
		} else if (!fd_write_all(type == FRAME_STDOUT ? STDOUT_FILENO : STDERR_FILENO,
					 bytes) &&
			   errno != EPIPE) {
			return err_errno(e, "cannot write the output");
		}
	}
	return err_set(e, ERR_FAILED, "the broker hung up; check whether the command took effect");
}
