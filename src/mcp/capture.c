#include "mcp/capture.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/asset.h"
#include "base/clock.h"
#include "base/fork.h"
#include "base/fs.h"
#include "base/text.h"
#include "cli/cli.h"

/* Longer than a supervisor takes to stop its agent, so that it can still save the work. */
enum {
	CANCEL_GRACE_MS = 5000
};

struct listener {
	const struct capture_spec *spec;
	struct stream_end {
		struct buf kept;
		long long total;
	} streams[PROC_STDERR + 1];
};

static struct str last_bytes(const struct buf *kept)
{
	return str_slice(buf_str(kept), kept->len - MIN(kept->len, CAPTURE_STREAM_BYTES),
			 kept->len);
}

static void listen_to(void *context, enum proc_stream stream, struct str bytes)
{
	struct listener *listener = context;
	struct buf *kept = &listener->streams[stream].kept;

	listener->streams[stream].total += (long long)bytes.len;
	buf_add(kept, bytes);
	if (kept->len > 2 * (size_t)CAPTURE_STREAM_BYTES)
		buf_keep_last(kept, CAPTURE_STREAM_BYTES);
	if (stream == PROC_STDERR && listener->spec->on_note)
		listener->spec->on_note(listener->spec->context, bytes);
}

static const char *text_of(const struct stream_end *stream)
{
	struct buf text = {stream->kept.arena};

	if (stream->total > CAPTURE_STREAM_BYTES)
		buf_printf(&text, "[the first %lld bytes are left out]\n",
			   stream->total - CAPTURE_STREAM_BYTES);
	text_add_inert(&text, last_bytes(&stream->kept), TEXT_MANY_LINES);
	return text.len ? buf_text(&text) : NULL;
}

static int call_cli(const struct capture_spec *spec, int reply_fd)
{
	FILE *reply = fdopen(fcntl(reply_fd, F_DUPFD_CLOEXEC, 0), "w");

	if (!reply)
		return ERR_FAILED;

	int code = cli_call(spec->words, reply);
	fflush(stdout);
	return fclose(reply) == 0 ? code : ERR_FAILED;
}

/* It gets the signal that Ctrl-C would amount to, and then time to keep its work. */
static void stop(struct proc *p, struct listener *listener)
{
	int64_t deadline = clock_steady_ms() + CANCEL_GRACE_MS;

	kill(p->pid, SIGTERM);
	for (int64_t left; p->pid && (left = deadline - clock_steady_ms()) > 0;)
		proc_pump(p, listen_to, listener, NULL, 0, (int)left);
	proc_abandon(p);
}

static bool read_reply(struct arena *a, int fd, struct capture *capture, struct err *e)
{
	struct str records;
	struct stat st;

	if (fstat(fd, &st) == 0 && st.st_size > CAPTURE_REPLY_BYTES)
		return err_set(e, ERR_FAILED, RESULT_TOO_LARGE, CAPTURE_REPLY_BYTES >> 20);
	lseek(fd, 0, SEEK_SET);
	if (!fd_read_file(a, fd, "the result", CAPTURE_REPLY_BYTES, &records, e))
		return false;
	reply_read(records, capture->parts);
	return true;
}

static bool run_in_child(struct listener *listener, int reply, struct capture *capture,
			 struct err *e)
{
	struct pollfd cancel = {listener->spec->cancel, POLLIN};
	struct proc p;

	if (!proc_fork(&p, e))
		return false;
	if (!p.pid) {
		fd_keep_only(reply, -1);
		if (listener->spec->is_aside && !freopen("/dev/null", "w", stderr))
			_exit(ERR_FAILED);
		_exit(call_cli(listener->spec, reply));
	}
	while (p.pid && !cancel.revents)
		proc_pump(&p, listen_to, listener, &cancel, 1, -1);
	capture->cancelled = p.pid != 0;
	if (capture->cancelled)
		stop(&p, listener);
	capture->code = proc_exit_code(p.status);
	return !WIFSIGNALED(p.status) ||
	       err_set(e, ERR_FAILED,
		       "the command was ended by a signal (%s); check whether it took effect",
		       strsignal(WTERMSIG(p.status)));
}

static void replay(struct listener *listener, enum proc_stream stream, int fd)
{
	char bytes[BUFSIZ];
	off_t at = 0;

	for (ssize_t got; (got = pread(fd, bytes, sizeof(bytes), at)) > 0; at += got)
		listen_to(listener, stream, (struct str){bytes, (size_t)got});
}

/* While O_ASYNC is set, the socket's becoming readable raises SIGIO, which ends the process. */
static bool run_in_place(struct listener *listener, int reply, struct capture *capture,
			 struct err *e)
{
	struct pollfd cancel = {listener->spec->cancel, POLLIN};
	auto_close int out = memfd_create("stdout", MFD_CLOEXEC);
	auto_close int err = memfd_create("stderr", MFD_CLOEXEC);

	if (dup2(out, STDOUT_FILENO) < 0 || dup2(err, STDERR_FILENO) < 0 ||
	    signal(SIGIO, SIG_DFL) == SIG_ERR || fcntl(cancel.fd, F_SETOWN, getpid()) < 0 ||
	    fcntl(cancel.fd, F_SETFL, O_ASYNC) < 0)
		return err_errno(e, "cannot prepare the call");
	capture->cancelled = poll(&cancel, 1, 0) > 0;
	if (!capture->cancelled)
		capture->code = call_cli(listener->spec, reply);
	fcntl(cancel.fd, F_SETFL, 0);
	replay(listener, PROC_STDOUT, out);
	replay(listener, PROC_STDERR, err);
	return true;
}

static bool run(struct arena *a, const struct capture_spec *spec, struct capture *capture,
		struct err *e)
{
	auto_close int reply = memfd_create("reply", MFD_CLOEXEC);
	struct listener listener = {spec, {{{a}}, {{a}}}};

	if (reply < 0)
		return err_errno(e, "cannot make room for the result");

	bool ok = (spec->in_place ? run_in_place : run_in_child)(&listener, reply, capture, e);
	capture->output = text_of(&listener.streams[PROC_STDOUT]);
	capture->notes = text_of(&listener.streams[PROC_STDERR]);
	return ok && read_reply(a, reply, capture, e);
}

struct capture capture_command(struct arena *a, const struct capture_spec *spec)
{
	struct capture capture = {0};
	struct err e;

	if (!run(a, spec, &capture, &e)) {
		capture.code = ERR_FAILED;
		capture.parts[REPLY_ERROR] = str_dup(a, str_of(e.text));
	}
	return capture;
}

const char *capture_prompt(struct arena *a, const char *name)
{
	const struct capture_spec spec = {ARGV("prompt", "show", name), -1, .is_aside = true};
	struct capture shown = capture_command(a, &spec);

	return str_dup(a, str_trim(str_of(shown.code ? asset_get("prompts", name)
						     : shown.parts[REPLY_TEXT])));
}
