/*
 * A struct as bytes: one frame for each member that is set, typed by the member's place in a table.
 * Unlike JSON it carries any bytes, and costs nothing to escape.
 */
#pragma once

#include <stddef.h>

#include "base/str.h"

enum member_kind {
	MEMBER_TEXT,  /* const char * */
	MEMBER_BYTES, /* struct str */
	MEMBER_FLAG,  /* bool */
	MEMBER_INT,   /* an int or an enum, from 0 to `max` */
	MEMBER_LONG,  /* an int64_t, from 0 to MEMBER_LONG_MAX */
	MEMBER_LIST,  /* strv */
	MEMBER_FILES, /* skill_file_list */
};

/* Leaves room to add such numbers up, and to multiply one by a thousand. */
#define MEMBER_LONG_MAX (1LL << 50)

struct member {
	enum member_kind kind;
	unsigned offset;
	int max; /* 0 for INT_MAX */
};

struct layout {
	const struct member *members;
	size_t count;
};

void fields_encode(struct buf *out, struct layout layout, const void *object);
/* Into a zeroed `object`, with copies in `a`. False for anything that is malformed. */
bool fields_decode(struct arena *a, struct layout layout, struct str bytes, void *object);
