/*
 * The results of operations: a tree like JSON's, in an arena. jansson reads JSON, but is not used
 * for these: building and printing a long listing with it takes longer than all the rest together.
 */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/str.h"

enum datum_kind {
	DATUM_NULL,
	DATUM_BOOL,
	DATUM_INT,
	DATUM_REAL,
	DATUM_TEXT,
	DATUM_ARRAY,
	DATUM_OBJECT,
};

struct datum {
	const char *key; /* inside an object */
	struct datum *next;
	enum datum_kind kind;
	uint32_t len; /* of the text, or the number of members */
	union {
		long long integer; /* a bool too */
		double real;
		const char *text;
		struct datum_members *members;
	};
};

struct datum *datum_object(struct arena *a);
struct datum *datum_array(struct arena *a);

/*
 * Each appends to an object, or with a NULL key to an array. Texts are copied and keys are not.
 * put_text and put_bytes add nothing when there is no text.
 */
void put_text(struct datum *parent, const char *key, const char *text);
void put_bytes(struct datum *parent, const char *key, struct str bytes);
void put_int(struct datum *parent, const char *key, long long number);
void put_real(struct datum *parent, const char *key, double number);
void put_bool(struct datum *parent, const char *key, bool value);
void put_null(struct datum *parent, const char *key);
void put_list(struct datum *parent, const char *key, const char *const *texts);
struct datum *put_object(struct datum *parent, const char *key);
struct datum *put_array(struct datum *parent, const char *key);
struct datum *push_object(struct datum *array);
/* Appends a finished object or array, whose members it then shares. */
void put_datum(struct datum *parent, const char *key, const struct datum *whole);
void datum_clear(struct datum *parent);

/* NULL when there is none, and for anything that has no members. */
const struct datum *datum_first(const struct datum *parent);
const struct datum *datum_get(const struct datum *object, struct str key);
/* NULL or 0 unless the key holds a value of that kind. */
const char *datum_text(const struct datum *object, const char *key);
long long datum_int(const struct datum *object, const char *key);

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is the name being declared
#define datum_each(member, parent)                                                                 \
	for (const struct datum *member = datum_first(parent); member; member = member->next)
// NOLINTEND(bugprone-macro-parentheses)

/* Starts a key that JSON leaves out, for a result of fixed shape whose text needs more. */
#define TEXT_ONLY "_"

/* On one line. Bytes that are not UTF-8 are replaced. */
const char *datum_json(struct arena *a, const struct datum *d);
/* Indented by two spaces, and ended by a line break. The caller checks the stream. */
void datum_print(const struct datum *d, FILE *out);
const char *datum_json_indented(struct arena *a, const struct datum *d);
