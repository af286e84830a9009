/*
 * The one way to fail: fill in a struct err and return false. Callers add context on the way up.
 * A message names the cause, then the next step.
 */
#pragma once

#include <stdbool.h>

#include "base/compiler.h"

/* Each kind is the exit code that reports it. */
enum err_kind {
	ERR_FAILED = 1,
	ERR_USAGE = 2,
	ERR_REFUSED = 3,
	ERR_NOT_FOUND = 4,
	ERR_INTERRUPTED = 130,
};

struct err {
	enum err_kind kind;
	char text[2048];
};

struct err *err_format(struct err *e, enum err_kind kind, const char *format, ...) PRINTF(3, 4);
struct err *err_format_errno(struct err *e, const char *format, ...) PRINTF(2, 3);
struct err *err_format_context(struct err *e, const char *format, ...) PRINTF(2, 3);

/* Inline, so that compilers and analysers can see that the macros below yield false. */
static inline bool err_failed(UNUSED const struct err *e)
{
	return false;
}

#define err_set(e, kind, ...) err_failed(err_format(e, kind, __VA_ARGS__))
/* An ERR_FAILED that ends with strerror(errno). */
#define err_errno(e, ...) err_failed(err_format_errno(e, __VA_ARGS__))
/* Puts context before the message, and keeps the kind. */
#define err_wrap(e, ...) err_failed(err_format_context(e, __VA_ARGS__))
