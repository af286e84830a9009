#include "run/transcript.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>

#include "base/fs.h"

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

bool transcript_open(struct arena *a, const char *path, bool decode, struct transcript *t,
		     struct err *e)
{
	*t = (struct transcript){.decode = decode, .partial = {{a}, {a}}};
	return capped_log_open(&t->log, path, e);
}

static void take_lines(struct transcript *t, enum proc_stream stream, struct str lines)
{
	struct str plain = {0};

	capped_log_add(&t->log, lines);
	for (struct str line; str_next(&lines, '\n', &line);) {
		bool is_event =
			t->decode && stream == PROC_STDOUT && stream_decode(&t->stream, line, NULL);

		if (!is_event && str_trim(line).len)
			plain = line;
	}
	if (plain.ptr)
		snprintf(t->last_line, sizeof(t->last_line), "%.*s", STR_ARG(plain));
}

static void flush(struct transcript *t, enum proc_stream stream)
{
	if (t->partial[stream].len)
		take_lines(t, stream, buf_str(&t->partial[stream]));
	buf_clear(&t->partial[stream]);
}

void transcript_add(struct transcript *t, enum proc_stream stream, struct str bytes)
{
	const char *last_break = memrchr(bytes.ptr, '\n', bytes.len);
	size_t whole = last_break ? (size_t)(last_break - bytes.ptr) + 1 : 0;

	if (whole) {
		buf_add(&t->partial[stream], str_slice(bytes, 0, whole));
		flush(t, stream);
	}
	buf_add(&t->partial[stream], str_slice(bytes, whole, bytes.len));
	if (t->partial[stream].len > TRANSCRIPT_LINE_MAX_BYTES)
		flush(t, stream);
}

void transcript_close(struct transcript *t)
{
	for (enum proc_stream stream = PROC_STDOUT; stream <= PROC_STDERR; stream++) {
		if (t->partial[stream].len)
			buf_putc(&t->partial[stream], '\n');
		flush(t, stream);
	}
	fd_close(&t->log.fd);
}

static struct str last_lines(struct str text, int count)
{
	size_t start = text.len;

	for (; count > 0 && start > 0; count--) {
		const char *previous = memrchr(text.ptr, '\n', start - 1);

		start = previous ? (size_t)(previous - text.ptr) + 1 : 0;
	}
	return str_slice(text, start, text.len);
}

bool transcript_read(struct arena *a, const char *path, int tail, struct str *text, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct stream stream = {0};
	struct buf readable = {a};
	struct str raw;

	if (!fs_read_optional(&scratch, path, PTRDIFF_MAX, &raw, e))
		return false;
	for (struct str line; str_next(&raw, '\n', &line);) {
		if (stream_decode(&stream, line, &readable))
			continue;
		buf_add(&readable, line);
		buf_putc(&readable, '\n');
	}
	*text = tail ? last_lines(buf_str(&readable), tail) : buf_str(&readable);
	return true;
}
