#include "base/report.h"

#include "base/clock.h"

enum {
	REDRAW_MS = 200
};

PRINTF(3, 0)
static void report(struct reporter *r, enum report_level level, const char *format, va_list args)
{
	auto_arena struct arena scratch = {0};

	r->message(r, level, str_vformat(&scratch, format, args));
}

void report_step(struct reporter *r, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(r, REPORT_STEP, format, args);
	va_end(args);
}

void report_warning(struct reporter *r, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(r, REPORT_WARNING, format, args);
	va_end(args);
}

static void drop(UNUSED struct reporter *self, UNUSED enum report_level level,
		 UNUSED const char *text)
{
}

struct reporter report_nowhere = {drop};

int64_t report_redraw(struct reporter *r, struct activity *now, int64_t since_ms, int64_t *last_ms)
{
	if (!r->activity)
		return INT64_MAX;
	if (clock_steady_ms() >= *last_ms + REDRAW_MS) {
		*last_ms = clock_steady_ms();
		now->elapsed_ms = *last_ms - since_ms;
		r->activity(r, now);
	}
	return *last_ms + REDRAW_MS;
}

void report_undraw(struct reporter *r)
{
	if (r->activity)
		r->activity(r, NULL);
}
