#include "run/remote/fields.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#include "base/frame.h"
#include "team/skill_files.h"

static void add_number(struct buf *out, int tag, int64_t number)
{
	char digits[24];
	int len = snprintf(digits, sizeof(digits), "%lld", (long long)number);

	if (number > 0)
		frame_add(out, tag, (struct str){digits, (size_t)len});
}

/* Each is its mode, its path, a NUL and its content. */
static void add_files(struct buf *out, int tag, const skill_file_list *files)
{
	vec_each (file, files) {
		size_t start = frame_begin(out, tag);

		buf_printf(out, "%c%s", file->executable ? 'x' : '-', file->path);
		buf_putc(out, '\0');
		buf_add(out, file->content);
		frame_end(out, start);
	}
}

static void add_member(struct buf *out, int tag, enum member_kind kind, const void *at)
{
	switch (kind) {
	case MEMBER_TEXT:
		if (*(const char *const *)at)
			frame_add(out, tag, str_of(*(const char *const *)at));
		break;
	case MEMBER_BYTES:
		if (((const struct str *)at)->len)
			frame_add(out, tag, *(const struct str *)at);
		break;
	case MEMBER_FLAG:
		add_number(out, tag, *(const bool *)at);
		break;
	case MEMBER_INT:
		add_number(out, tag, *(const int *)at);
		break;
	case MEMBER_LONG:
		add_number(out, tag, *(const int64_t *)at);
		break;
	case MEMBER_LIST:
		vec_each (item, (const strv *)at)
			frame_add(out, tag, str_of(*item));
		break;
	case MEMBER_FILES:
		add_files(out, tag, at);
		break;
	}
}

void fields_encode(struct buf *out, struct layout layout, const void *object)
{
	for (size_t i = 0; i < layout.count; i++)
		add_member(out, (int)i, layout.members[i].kind,
			   (const char *)object + layout.members[i].offset);
}

static bool read_number(const char *text, int64_t max, int64_t *number)
{
	*number = strtoll(text, NULL, 10);
	return *text && !text[strspn(text, "0123456789")] && *number <= max;
}

static bool read_file(struct arena *a, struct str value, skill_file_list *files)
{
	size_t name_len = strlen(value.ptr);

	if (name_len < 2 || name_len == value.len)
		return false;
	vec_push(a, files,
		 {value.ptr + 1, str_slice(value, name_len + 1, value.len), *value.ptr == 'x'});
	return true;
}

/* A NUL follows `value`. */
static bool read_member(struct arena *a, const struct member *member, struct str value, void *at)
{
	bool is_text = strlen(value.ptr) == value.len;
	int64_t number;

	switch (member->kind) {
	case MEMBER_TEXT:
		*(const char **)at = value.ptr;
		return is_text;
	case MEMBER_BYTES:
		*(struct str *)at = value;
		return true;
	case MEMBER_FLAG:
		*(bool *)at = true;
		return str_is(value, "1");
	case MEMBER_INT:
		if (!read_number(value.ptr, member->max ? member->max : INT_MAX, &number))
			return false;
		*(int *)at = (int)number;
		return is_text;
	case MEMBER_LONG:
		return is_text && read_number(value.ptr, MEMBER_LONG_MAX, at);
	case MEMBER_LIST:
		strv_push(a, at, value.ptr);
		return is_text;
	case MEMBER_FILES:
		return read_file(a, value, at);
	}
	return false;
}

bool fields_decode(struct arena *a, struct layout layout, struct str bytes, void *object)
{
	while (bytes.len) {
		struct str value;
		int tag;

		if (frame_take(&bytes, bytes.len, &tag, &value) != FRAME_WHOLE ||
		    (size_t)tag >= layout.count)
			return false;

		const struct member *member = &layout.members[tag];
		if (!read_member(a, member, (struct str){str_dup(a, value), value.len},
				 (char *)object + member->offset))
			return false;
	}
	return true;
}
