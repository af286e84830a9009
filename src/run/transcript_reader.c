#include "run/transcript_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/lines.h"
#include "base/text.h"
#include "run/decoder.h"

enum {
	STEP_BYTES = 16 * 1024,
	/* Most of a stream may be events that show nothing, so a full page has no bounded cost. */
	GLIMPSE_BYTES = TRANSCRIPT_PAGE_BYTES + TRANSCRIPT_PAGE_BYTES / 2,
};

struct reader {
	struct lines lines;
	struct stream stream;
	struct buf event, text;
	int fd;
	off_t size;
	bool skipping;	 /* the line that reading started in the middle of */
	bool open_reply; /* the text ends with a fragment of a reply */
};

static void on_line(void *context, struct str line)
{
	struct reader *r = context;

	if (r->skipping) {
		r->skipping = line.ptr[line.len - 1] != '\n';
		return;
	}
	buf_clear(&r->event);
	/* Stands for the open line, so that a decoder knows to end it. */
	if (r->open_reply)
		buf_putc(&r->event, ' ');

	size_t from = r->event.len;
	bool is_event = !r->lines.continued && stream_decode(&r->stream, line, &r->event);
	if (!is_event)
		decode_end_line(&r->event);
	text_add_inert(&r->text, str_slice(buf_str(&r->event), from, r->event.len),
		       TEXT_MANY_LINES);
	if (!is_event)
		text_add_inert(&r->text, line, TEXT_MANY_LINES);
	r->open_reply = r->event.len && r->event.ptr[r->event.len - 1] != '\n';
}

static void reader_start(struct reader *r, struct arena *scratch, int fd, off_t size)
{
	*r = (struct reader){{{scratch}, on_line, r},
			     .event = {scratch},
			     .text = {scratch},
			     .fd = fd,
			     .size = size};
}

/* Returns the cursor. */
static off_t reader_finish(struct reader *r, off_t at, bool ended)
{
	if (ended && at >= r->size)
		lines_end(&r->lines);
	if (r->open_reply)
		decode_end_line(&r->text);
	return at - (off_t)r->lines.waiting;
}

static bool open_transcript(const char *path, int *fd, off_t *size, struct err *e)
{
	struct stat st = {0};

	*fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (*fd < 0 ? errno != ENOENT : fstat(*fd, &st) < 0)
		return err_errno(e, "cannot read %s", path);
	*size = st.st_size;
	return true;
}

bool transcript_page(struct arena *a, const char *path, off_t cursor, size_t bytes, bool ended,
		     struct transcript_page *page, struct err *e)
{
	auto_arena struct arena scratch = {0};
	auto_close int fd = -1;
	struct reader r;
	off_t size;

	if (!open_transcript(path, &fd, &size, e))
		return false;
	if (cursor < 0 || cursor > size)
		return err_set(e, ERR_USAGE,
			       "the cursor %lld is outside the transcript, which has %lld bytes; "
			       "start again from 0",
			       (long long)cursor, (long long)size);
	reader_start(&r, &scratch, fd, size);

	off_t step = (off_t)MAX(MIN(bytes, TRANSCRIPT_PAGE_BYTES), 1);
	off_t at = cursor;
	for (off_t before = -1; at > before && at - (off_t)r.lines.waiting == cursor;) {
		before = at;
		at = lines_read(&r.lines, fd, at, MIN(at + step, size));
	}
	*page = (struct transcript_page){.cursor = reader_finish(&r, at, ended), .more = at < size};
	page->text = (struct str){str_dup(a, buf_str(&r.text)), r.text.len};
	return true;
}

/* Where the last `count` lines start. `found` counts those that there are. */
static size_t start_of_last(struct str text, int count, int *found)
{
	size_t start = text.len;

	for (*found = 0; *found < count && start > 0; ++*found) {
		const char *previous = memrchr(text.ptr, '\n', start - 1);

		start = previous ? (size_t)(previous - text.ptr) + 1 : 0;
	}
	return start;
}

/* Leaves at most a page, from the start of a line if there is one. True if anything went. */
static bool keep_last_page(struct buf *text)
{
	if (text->len <= TRANSCRIPT_PAGE_BYTES)
		return false;

	const char *end = text->ptr + text->len;
	const char *start = end - TRANSCRIPT_PAGE_BYTES;
	const char *line_break = memchr(start, '\n', TRANSCRIPT_PAGE_BYTES - 1);
	start = line_break ? line_break + 1 : start;
	buf_keep_last(text, (size_t)(end - start));
	return true;
}

/* Reads from `from` to the end, and says whether that was enough for `count` lines. */
static bool read_tail(struct reader *r, off_t from, int count, bool ended,
		      struct transcript_page *page)
{
	off_t at = from;
	bool cut = false;
	int found;

	r->skipping = from > 0;
	for (off_t before = -1; at > before;) {
		before = at;
		at = lines_read(&r->lines, r->fd, at, MIN(at + STEP_BYTES, r->size));
		if (r->text.len > 2UL * TRANSCRIPT_PAGE_BYTES)
			cut = keep_last_page(&r->text);
	}
	page->cursor = reader_finish(r, at, ended);
	cut = keep_last_page(&r->text) || cut;

	if (!count) {
		page->text = buf_str(&r->text);
		page->cut = cut || from;
		return !from || page->text.len;
	}

	size_t start = start_of_last(buf_str(&r->text), count, &found);
	page->text = str_slice(buf_str(&r->text), start, r->text.len);
	page->cut = cut && found < count;
	return !from || cut || start > 0;
}

bool transcript_tail(struct arena *a, const char *path, int count, bool ended,
		     struct transcript_page *page, struct err *e)
{
	auto_close int fd = -1;
	off_t size;

	*page = (struct transcript_page){0};
	if (!open_transcript(path, &fd, &size, e))
		return false;
	/* How much of the file makes a line of text is not known until it is decoded. */
	for (off_t span = count ? STEP_BYTES : GLIMPSE_BYTES;; span *= 8) {
		auto_arena struct arena scratch = {0};
		struct reader r;

		reader_start(&r, &scratch, fd, size);
		if (read_tail(&r, MAX(size - span, 0), count, ended, page)) {
			page->text.ptr = str_dup(a, page->text);
			return true;
		}
	}
}

bool log_read_end(struct arena *a, const char *path, size_t bytes, struct str *end, bool *cut,
		  struct err *e)
{
	auto_close int fd = -1;
	off_t size;

	*end = (struct str){0};
	if (!open_transcript(path, &fd, &size, e))
		return false;
	*cut = (size_t)size > bytes;
	if (fd < 0)
		return true;
	bytes = MIN(bytes, (size_t)size);

	char *text = arena_alloc(a, bytes + 1, 1);
	ssize_t len = pread(fd, text, bytes, size - (off_t)bytes);
	if (len < 0)
		return err_errno(e, "cannot read %s", path);

	const char *line_break = *cut && len ? memchr(text, '\n', (size_t)len - 1) : NULL;
	*end = str_slice((struct str){text, (size_t)len},
			 line_break ? (size_t)(line_break + 1 - text) : 0, (size_t)len);
	return true;
}
