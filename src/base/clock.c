#include "base/clock.h"

#include <limits.h>
#include <time.h>

static int64_t read_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t clock_wall_ms(void)
{
	return read_ms(CLOCK_REALTIME);
}

int64_t clock_steady_ms(void)
{
	return read_ms(CLOCK_MONOTONIC);
}

const char *clock_stamp(struct arena *a)
{
	return clock_stamp_at(a, clock_wall_ms() / 1000);
}

const char *clock_stamp_at(struct arena *a, int64_t epoch_s)
{
	time_t time = epoch_s;
	struct tm utc;
	char text[32];

	strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&time, &utc));
	return str_dup(a, str_of(text));
}

const char *clock_stamp_ms(struct arena *a, int64_t epoch_ms)
{
	const char *whole = clock_stamp_at(a, epoch_ms / 1000);

	return str_format(a, "%.*s.%03dZ", (int)strlen(whole) - 1, whole, (int)(epoch_ms % 1000));
}

bool clock_parse_ms(const char *stamp, int64_t *epoch_ms)
{
	struct tm parts = {0};
	struct tm zone = {0};
	char *rest = strptime(stamp, "%Y-%m-%dT%H:%M:%S", &parts);
	double fraction = rest && *rest == '.' ? strtod(rest, &rest) : 0;

	if (!rest || fraction >= 1 || !str_equal(strptime(rest, "%z", &zone), ""))
		return false;
	*epoch_ms = (timegm(&parts) - zone.tm_gmtoff) * (int64_t)1000 + (int)(fraction * 1000);
	return true;
}

bool duration_parse(const char *text, int *seconds)
{
	static const char units[] = "hms";
	static const int unit_seconds[] = {3600, 60, 1};
	int64_t total = 0;

	if (str_to_int(str_of(text), seconds))
		return true;
	do {
		size_t digits = strspn(text, "0123456789");
		const char *unit = text[digits] ? strchr(units, text[digits]) : NULL;
		int count;

		if (!unit || !str_to_int((struct str){text, digits}, &count))
			return false;
		total += (int64_t)count * unit_seconds[unit - units];
		if (total > INT_MAX)
			return false;
		text += digits + 1;
	} while (*text);
	*seconds = (int)total;
	return true;
}

const char *duration_format(struct arena *a, int64_t ms)
{
	long long seconds = ms / 1000;

	if (seconds < 1)
		return str_format(a, "%dms", (int)ms);
	if (seconds < 60 && ms % 1000 >= 100)
		return str_format(a, "%lld.%ds", seconds, (int)(ms % 1000 / 100));
	if (seconds < 60)
		return str_format(a, "%llds", seconds);
	if (seconds < 3600)
		return str_format(a, "%lldm%llds", seconds / 60, seconds % 60);
	return str_format(a, "%lldh%lldm", seconds / 3600, seconds % 3600 / 60);
}

bool duration_parse_ms(const char *text, int64_t *ms)
{
	static const char *const UNITS[] = {"ms", "s", "m", "h", NULL};
	static const double UNIT_MS[] = {1, 1e3, 60e3, 3600e3};
	double total = 0;

	do {
		char *unit;
		double count = strtod(text, &unit);
		size_t i = 0;

		while (UNITS[i] && !str_after(unit, UNITS[i]))
			i++;
		if (*text < '0' || *text > '9' || !UNITS[i])
			return false;
		total += count * UNIT_MS[i];
		text = unit + strlen(UNITS[i]);
	} while (*text);
	if (total > 1e3 * INT_MAX)
		return false;
	*ms = (int64_t)(total + 0.5);
	return true;
}
