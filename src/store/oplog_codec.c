#include "store/oplog_codec.h"

#include <inttypes.h>

#include "base/map.h"

#define FRAME_START '\x1e'
#define FRAME_UNPROVEN '?'

enum {
	WIDE = 16,
	NARROW = 8,
	HEAD_BYTES = 1 + WIDE,
};

static void write_text(struct buf *out, const char *text)
{
	part_write(out, (struct image){text ? str_of(text) : (struct str){0}});
}

static void write_number(struct buf *out, long long number)
{
	buf_add_int(out, number, 1);
	buf_putc(out, '\n');
}

static bool read_text(struct arena *a, struct str *in, const char **text)
{
	struct image part;
	bool ok = part_read(in, &part);

	*text = part.content.ptr ? str_dup(a, part.content) : NULL;
	return ok;
}

static bool read_number(struct str *in, int *number)
{
	struct str line;

	return str_next(in, '\n', &line) && str_to_int(line, number);
}

static void write_entry(struct buf *out, const struct oplog_entry *entry)
{
	write_number(out, entry->op.number);
	write_number(out, entry->op.undoes);
	write_number(out, entry->op.takes_back);
	write_number(out, entry->is_first);
	write_text(out, entry->op.actor);
	write_text(out, entry->op.command);
	write_text(out, entry->time);
	write_text(out, entry->op.final);
	write_number(out, (long long)entry->git.len);
	vec_each (change, &entry->git) {
		write_number(out, change->kind);
		write_text(out, change->name);
		write_text(out, change->before);
		write_text(out, change->after);
		write_text(out, change->branch);
	}
	changes_write(out, &entry->files);
}

static bool read_git_change(struct arena *a, struct str *in, git_change_list *changes)
{
	struct git_change change;
	int kind = 0;

	if (!read_number(in, &kind) || kind >= GIT_CHANGE_KINDS ||
	    !read_text(a, in, &change.name) || !read_text(a, in, &change.before) ||
	    !read_text(a, in, &change.after) || !read_text(a, in, &change.branch) || !change.name)
		return false;
	change.kind = (enum git_change_kind)kind;
	vec_push(a, changes, change);
	return true;
}

static bool read_entry(struct arena *a, struct str in, struct oplog_entry *entry)
{
	struct operation *op = &entry->op;
	int takes_back = 0;
	int is_first = 0;
	int git_count = 0;

	*entry = (struct oplog_entry){0};
	if (!read_number(&in, &op->number) || !read_number(&in, &op->undoes) ||
	    !read_number(&in, &takes_back) || !read_number(&in, &is_first) ||
	    !read_text(a, &in, &op->actor) || !read_text(a, &in, &op->command) ||
	    !read_text(a, &in, &entry->time) || !read_text(a, &in, &op->final) ||
	    !read_number(&in, &git_count) || !op->actor || !op->command || op->undoes >= op->number)
		return false;
	op->takes_back = takes_back;
	entry->is_first = is_first;
	while (git_count--)
		if (!read_git_change(a, &in, &entry->git))
			return false;
	return changes_read(a, in, &entry->files);
}

struct str frame_encode(struct arena *a, const struct oplog_entry *entry, struct trailer *trailer)
{
	struct buf frame = changes_buffer(a, &entry->files);

	buf_printf(&frame, "%c%*s", FRAME_START, WIDE, "");
	write_entry(&frame, entry);

	const struct str body = str_slice(buf_str(&frame), HEAD_BYTES, frame.len);
	memcpy(frame.ptr + 1, str_format(a, "%016zx", body.len), WIDE);
	trailer->end += HEAD_BYTES + body.len + TRAILER_BYTES;
	buf_printf(&frame, "%016zx%08x%08x%016" PRIx64 "%c", trailer->end,
		   (unsigned)trailer->last_op, (unsigned)trailer->count,
		   hash_bytes(HASH_START, body.ptr, body.len), FRAME_UNPROVEN);
	return buf_str(&frame);
}

/* Moves `*at` past it. Anything but hex gives UINT64_MAX. */
static uint64_t read_hex(const char **at, size_t digits)
{
	char text[WIDE + 1] = {0};
	char *end;

	memcpy(text, *at, digits);
	*at += digits;

	uint64_t number = strtoull(text, &end, 16);
	return end == text + digits ? number : UINT64_MAX;
}

bool trailer_decode(const char *bytes, size_t end, struct trailer *trailer)
{
	uint64_t stated_end = read_hex(&bytes, WIDE);
	uint64_t last_op = read_hex(&bytes, NARROW);
	uint64_t count = read_hex(&bytes, NARROW);

	if (stated_end != end || last_op >= INT32_MAX || count >= INT32_MAX)
		return false;
	*trailer = (struct trailer){end, (int)last_op, (int)count, bytes[WIDE] == *FRAME_PROVEN};
	return true;
}

static bool frame_at(struct arena *a, struct str log, size_t start, struct oplog_entry *entry,
		     struct trailer *trailer)
{
	const char *body = log.ptr + start + 1;
	uint64_t len = read_hex(&body, WIDE);
	struct trailer found;

	if (len > log.len - start - HEAD_BYTES - TRAILER_BYTES ||
	    !trailer_decode(body + len, start + HEAD_BYTES + len + TRAILER_BYTES, &found))
		return false;

	const char *hash = body + len + WIDE + NARROW + NARROW;
	if (read_hex(&hash, WIDE) != hash_bytes(HASH_START, body, len) ||
	    !read_entry(a, (struct str){body, len}, entry))
		return false;
	*trailer = found;
	return true;
}

bool frame_next(struct arena *a, struct str log, struct oplog_entry *entry, struct trailer *trailer)
{
	for (size_t start = trailer->end; start + HEAD_BYTES + TRAILER_BYTES <= log.len; start++)
		if (log.ptr[start] == FRAME_START && frame_at(a, log, start, entry, trailer))
			return true;
	return false;
}
