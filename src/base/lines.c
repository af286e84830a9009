#include "base/lines.h"

#include <sys/param.h>
#include <unistd.h>

/* As a line grows, what matters least is cut first. */
enum {
	CUT_STRINGS_FROM = 64 * 1024,
	CUT_ARRAYS_FROM = 72 * 1024,
	CUT_OBJECTS_FROM = 96 * 1024,
	SHORT_STRING_BYTES = 256,
	SHORT_MEMBER_BYTES = 4096,
	READ_BYTES = 32 * 1024,
};

static void keep(struct lines *lines, char c)
{
	if (!lines->json.skipped_depth && lines->kept.len < LINE_MAX_BYTES)
		buf_putc(&lines->kept, c);
}

/* Neither an escape, a surrogate pair nor a UTF-8 sequence may be cut in two. */
static bool starts_character(struct json_scan *json, char c)
{
	if (json->escaped) {
		json->escaped = false;
		json->hex_left = c == 'u' ? 4 : 0;
		return false;
	}
	if (json->hex_left) {
		if (json->hex_left == 4)
			json->first_hex = c;
		if (json->hex_left-- == 3)
			json->in_pair = (json->first_hex | 0x20) == 'd' && strchr("89abAB", c);
		return false;
	}

	bool in_pair = json->in_pair;
	json->in_pair = false;
	json->escaped = c == '\\';
	return !in_pair && (c & 0xc0) != 0x80;
}

static void scan_string(struct lines *lines, char c)
{
	struct json_scan *json = &lines->json;

	if (c == '"' && !json->escaped) {
		for (int dots = json->string_cut ? 3 : 0; dots; dots--)
			keep(lines, '.');
		json->in_string = json->string_cut = false;
	} else if (starts_character(json, c) && ++json->string_len > SHORT_STRING_BYTES &&
		   lines->kept.len > CUT_STRINGS_FROM) {
		json->string_cut = true;
	}
	if (!json->string_cut)
		keep(lines, c);
}

static bool is_crowded(const struct lines *lines)
{
	return lines->kept.len - lines->json.member_start > SHORT_MEMBER_BYTES &&
	       lines->kept.len > (lines->json.arrays & 1 ? CUT_ARRAYS_FROM : CUT_OBJECTS_FROM);
}

static void scan_structure(struct lines *lines, char c)
{
	struct json_scan *json = &lines->json;

	if (c == '"') {
		json->in_string = true;
		json->string_len = 0;
	} else if (c == '{' || c == '[') {
		json->depth++;
		json->arrays = json->arrays << 1 | (c == '[');
	} else if ((c == '}' || c == ']') && json->depth) {
		if (json->skipped_depth == json->depth--)
			json->skipped_depth = 0;
		json->arrays >>= 1;
	} else if (c == ',' && json->depth == 1) {
		json->member_start = lines->kept.len;
	} else if (c == ',' && !json->skipped_depth && is_crowded(lines)) {
		json->skipped_depth = json->depth;
	}
	keep(lines, c);
}

static void abridge(struct lines *lines, struct str bytes)
{
	for (size_t i = 0; i < bytes.len; i++) {
		if (lines->json.in_string)
			scan_string(lines, bytes.ptr[i]);
		else
			scan_structure(lines, bytes.ptr[i]);
	}
}

static void deliver(struct lines *lines, struct str line)
{
	lines->sink(lines->context, line);
	lines->continued = line.ptr[line.len - 1] != '\n';
	lines->waiting = 0;
	lines->json = (struct json_scan){0};
	buf_clear(&lines->kept);
}

static void add_plain(struct lines *lines, struct str bytes)
{
	for (size_t i = 0; i < bytes.len; i++) {
		bool starts = (bytes.ptr[i] & 0xc0) != 0x80;

		if (lines->kept.len >= LINE_MAX_BYTES - (starts ? 4 : 0))
			deliver(lines, buf_str(&lines->kept));
		buf_putc(&lines->kept, bytes.ptr[i]);
		lines->waiting++;
	}
}

static void add_part(struct lines *lines, struct str part)
{
	if (lines->continued || !str_starts(lines->kept.len ? buf_str(&lines->kept) : part, "{")) {
		add_plain(lines, part);
		return;
	}
	abridge(lines, part);
	lines->waiting += part.len;
}

static void end_line(struct lines *lines)
{
	buf_putc(&lines->kept, '\n');
	deliver(lines, buf_str(&lines->kept));
}

void lines_add(struct lines *lines, struct str bytes)
{
	while (bytes.len) {
		const char *end = memchr(bytes.ptr, '\n', bytes.len);
		size_t len = end ? (size_t)(end - bytes.ptr) : bytes.len;

		if (end && !lines->waiting && len <= CUT_STRINGS_FROM) {
			deliver(lines, str_slice(bytes, 0, len + 1));
		} else {
			add_part(lines, str_slice(bytes, 0, len));
			if (!end)
				return;
			end_line(lines);
		}
		bytes = str_slice(bytes, len + 1, bytes.len);
	}
}

void lines_end(struct lines *lines)
{
	if (lines->waiting)
		end_line(lines);
}

off_t lines_read(struct lines *lines, int fd, off_t from, off_t to)
{
	char chunk[READ_BYTES];

	while (from < to) {
		ssize_t got = pread(fd, chunk, (size_t)MIN(to - from, READ_BYTES), from);

		if (got <= 0)
			break;
		lines_add(lines, (struct str){chunk, (size_t)got});
		from += got;
	}
	return from;
}
