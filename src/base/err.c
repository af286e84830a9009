#include "base/err.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Formats aside, because an argument or the cause may be the message being replaced. */
PRINTF(4, 0)
static void compose(struct err *e, enum err_kind kind, const char *cause, const char *format,
		    va_list args)
{
	struct err composed = {.kind = kind};

	vsnprintf(composed.text, sizeof(composed.text), format, args);
	size_t len = strlen(composed.text);
	if (cause && len + 2 < sizeof(composed.text)) {
		int room = (int)(sizeof(composed.text) - len - 3);

		snprintf(composed.text + len, sizeof(composed.text) - len, ": %.*s", room, cause);
	}
	*e = composed;
}

struct err *err_format(struct err *e, enum err_kind kind, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(e, kind, NULL, format, args);
	va_end(args);
	return e;
}

struct err *err_format_errno(struct err *e, const char *format, ...)
{
	const char *cause = strerror(errno);
	va_list args;

	va_start(args, format);
	compose(e, ERR_FAILED, cause, format, args);
	va_end(args);
	return e;
}

struct err *err_format_context(struct err *e, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(e, e->kind, e->text, format, args);
	va_end(args);
	return e;
}
