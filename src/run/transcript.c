#include "run/transcript.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "base/fs.h"
#include "run/decoder.h"

enum {
	HELD_MAX_BYTES = 512 * 1024 /* of a line, before it is logged unfinished */
};

bool capped_log_open(struct capped_log *log, const char *path, struct err *e)
{
	*log = (struct capped_log){open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)};
	return log->fd >= 0 || err_errno(e, "cannot create %s", path);
}

void capped_log_add(struct capped_log *log, struct str bytes)
{
	if (log->written > TRANSCRIPT_MAX_BYTES)
		return;
	log->written += bytes.len;
	if (log->written > TRANSCRIPT_MAX_BYTES)
		bytes = str_of(
			"\n[dacli: the log has reached its size limit; the rest is not kept]\n");
	if (!fd_write_all(log->fd, bytes))
		log->written = SIZE_MAX; /* a full disk costs the log, not the run */
}

/* A hint, such as git's or dacli's own, follows the cause and must not replace it. */
static void keep_last_line(struct transcript *t, struct str line)
{
	line = str_trim(line);
	if (line.len && !(*t->last_line && str_starts(line, "hint: ")))
		snprintf(t->last_line, sizeof(t->last_line), "%.*s", STR_ARG(line));
}

static void on_stdout_line(void *context, struct str line)
{
	struct transcript *t = context;

	if (t->stream.decoder && stream_decode(&t->stream, line, NULL))
		return;
	t->stream.written += line.len;
	keep_last_line(t, line);
}

static void on_stderr_line(void *context, struct str line)
{
	struct transcript *t = context;
	const struct decoder *decoder = t->stream.decoder;
	char said[sizeof(t->stream.message)];

	keep_last_line(t, line);
	if (!decoder || !decoder->diagnostic)
		return;
	snprintf(said, sizeof(said), "%.*s", STR_ARG(str_trim(line)));
	decoder->diagnostic(&t->stream, said);
}

/* Logs the lines that are whole, or else one that is too long to hold. */
static void flush(struct transcript *t, enum proc_stream stream)
{
	struct buf *partial = &t->partial[stream];
	const char *last_break = memrchr(buf_text(partial), '\n', partial->len);
	size_t whole = last_break ? (size_t)(last_break - partial->ptr) + 1 : 0;

	if (partial->len - whole > HELD_MAX_BYTES)
		whole = partial->len;
	if (!whole)
		return;
	capped_log_add(&t->log, str_slice(buf_str(partial), 0, whole));
	if (t->tap)
		t->tap->logged(t->tap->context, stream, str_slice(buf_str(partial), 0, whole));
	buf_keep_last(partial, partial->len - whole);
}

static void take(struct transcript *t, enum proc_stream stream, struct str redacted)
{
	lines_add(&t->lines[stream], redacted);
	buf_add(&t->partial[stream], redacted);
}

static void take_stdout(void *context, struct str redacted)
{
	take(context, PROC_STDOUT, redacted);
}

static void take_stderr(void *context, struct str redacted)
{
	take(context, PROC_STDERR, redacted);
}

void transcript_mask(struct transcript *t, size_t offset)
{
	flush(t, PROC_STDOUT);
	if (t->tap)
		t->tap->masked(t->tap->context, offset);
	if (t->log.written <= TRANSCRIPT_MAX_BYTES && offset < t->log.written &&
	    pwrite(t->log.fd, &(char){FRAGMENT_MASK}, 1, (off_t)offset) < 0)
		t->log.written = SIZE_MAX;
}

static void mask_logged(void *context, size_t offset)
{
	transcript_mask(context, offset);
}

static void mask_fragment(void *context, char *line, size_t len)
{
	struct transcript *t = context;

	fragments_mask(&t->fragments, line, len, t->log.written + t->partial[PROC_STDOUT].len);
}

bool transcript_open(struct arena *a, const char *path, const char *usage_format,
		     const struct secrets *secrets, struct transcript *t, struct err *e)
{
	const struct buf empty = {&t->unfinished};

	*t = (struct transcript){
		.stream.decoder = stream_decoder(usage_format),
		.partial = {empty, empty},
		.lines = {[PROC_STDOUT] = {empty, on_stdout_line, t},
			  [PROC_STDERR] = {empty, on_stderr_line, t}},
		.redactors = {[PROC_STDOUT] = {empty, secrets, take_stdout, t,
					       .edit = mask_fragment},
			      [PROC_STDERR] = {empty, secrets, take_stderr, t}},
		.fragments = {{a}, secrets, mask_logged, t},
	};
	return capped_log_open(&t->log, path, e);
}

void transcript_add(struct transcript *t, enum proc_stream stream, struct str bytes)
{
	redactor_add(&t->redactors[stream], bytes);
	flush(t, stream);
}

void transcript_shed(struct transcript *t)
{
	for (enum proc_stream stream = PROC_STDOUT; stream <= PROC_STDERR; stream++)
		if (t->partial[stream].len || t->lines[stream].kept.len ||
		    t->redactors[stream].held.len)
			return;
	arena_free(&t->unfinished);
	for (enum proc_stream stream = PROC_STDOUT; stream <= PROC_STDERR; stream++)
		t->partial[stream] = t->lines[stream].kept = t->redactors[stream].held =
			(struct buf){&t->unfinished};
}

void transcript_close(struct transcript *t)
{
	for (enum proc_stream stream = PROC_STDOUT; stream <= PROC_STDERR; stream++) {
		redactor_end(&t->redactors[stream]);
		if (t->partial[stream].len)
			buf_putc(&t->partial[stream], '\n');
		flush(t, stream);
		lines_end(&t->lines[stream]);
	}
	arena_free(&t->unfinished);
	stream_estimate(&t->stream);
	fd_close(&t->log.fd);
}
