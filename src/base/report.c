#include "base/report.h"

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
