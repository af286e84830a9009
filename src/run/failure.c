#include "run/failure.h"

#include <ctype.h>
#include <strings.h>
#include <sys/param.h>
#include <time.h>

#include "base/clock.h"

const char *const failure_names[] = {"none",	       "policy_refusal",  "permanent_input",
				     "authentication", "quota_exhausted", "rate_limit",
				     "unavailable",    "unknown",	  NULL};

enum {
	LONGEST_WAIT_S = 7 * 24 * 3600
};

/* For each class. The first class that has a match wins. */
static const char *const PHRASES[FAILURE_UNKNOWN][16] = {
	[FAILURE_POLICY_REFUSAL] = {"usage policy", "content policy", "content_policy",
				    "content filter", "content_filter", "policy violation",
				    "prohibited_content"},
	[FAILURE_PERMANENT_INPUT] = {"prompt is too long", "context length", "context_length",
				     "context window", "model not found", "model_not_found",
				     "unknown model", "invalid model"},
	[FAILURE_AUTHENTICATION] = {"authenticat", "unauthorized", "api key", "api_key",
				    "not logged in", "/login", "refresh token", "token has expired",
				    "ProviderAuthError", "Missing environment variable",
				    "refresh failed: 400", "refresh failed: 401", "invalid_grant"},
	[FAILURE_QUOTA_EXHAUSTED] = {"usage limit", "hit your limit", "insufficient_quota",
				     "quota exceeded", "quota exhausted", "current quota",
				     "daily quota", "credit balance", "billing_error",
				     "-hour limit", "session limit", "weekly limit",
				     "out of credits", "spend cap", "exhausted your capacity"},
	[FAILURE_RATE_LIMIT] = {"rate limit", "rate_limit", "rate-limit", "too many requests",
				"resource_exhausted"},
	[FAILURE_UNAVAILABLE] = {"overloaded", "unavailable", "server_error", "server error",
				 "at capacity", "high demand", "connection", "cannot connect",
				 "fetch failed", "timed out"},
};

/* A test's name or a build's error has these too. */
static const char *const EVERYDAY[] = {
	"authenticat", "/login",     "api_key",	       "rate_limit", "server_error",
	"unavailable", "connection", "cannot connect", "timed out",  "Missing environment variable",
	NULL};

static bool mentions(const char *text, enum provider_failure failure, bool from_provider)
{
	for (const char *const *phrase = PHRASES[failure]; *phrase; phrase++)
		if (strcasestr(text, *phrase) &&
		    (from_provider || str_index(EVERYDAY, *phrase) < 0))
			return true;
	return false;
}

/* Where a number follows one of `leads`, with only punctuation between; or NULL. */
static const char *number_after(const char *text, const char *const *leads)
{
	for (; *leads; leads++) {
		for (const char *at = text; (at = strcasestr(at, *leads));) {
			at += strlen(*leads);
			at += strspn(at, " :=(\"");
			if (isdigit((unsigned char)*at))
				return at;
		}
	}
	return NULL;
}

static int status_in(const char *text)
{
	const char *at = number_after(text, ARGV("status", "HTTP", "API Error", "\"code\""));

	return at && strspn(at, "0123456789") == 3 ? (int)strtol(at, NULL, 10) : 0;
}

static enum provider_failure classify(int status, const char *text, bool from_provider)
{
	text = str_or(text, "");
	status = status ? status : status_in(text);
	/* Claude Code's words for a passing throttle. */
	if (strstr(text, "not your usage limit"))
		return FAILURE_RATE_LIMIT;
	if (status == 401)
		return FAILURE_AUTHENTICATION;
	if (status == 402)
		return FAILURE_QUOTA_EXHAUSTED;
	if (status == 429)
		return mentions(text, FAILURE_QUOTA_EXHAUSTED, true) ? FAILURE_QUOTA_EXHAUSTED
								     : FAILURE_RATE_LIMIT;
	if (status == 408 || status >= 500)
		return FAILURE_UNAVAILABLE;
	for (enum provider_failure f = FAILURE_POLICY_REFUSAL; f < FAILURE_UNKNOWN; f++)
		if (mentions(text, f, from_provider))
			return f;
	if (status == 403)
		return FAILURE_AUTHENTICATION;
	return status >= 400 ? FAILURE_PERMANENT_INPUT : FAILURE_UNKNOWN;
}

enum provider_failure failure_classify(int status, const char *text)
{
	return classify(status, text, true);
}

enum provider_failure failure_classify_output(const char *line)
{
	return classify(0, line, strstr(line, "API") || strcasestr(line, "provider"));
}

/* 0 for a word that is no unit of time. */
static double seconds_in(struct str unit)
{
	static const struct {
		const char *names[6];
		double seconds;
	} UNITS[] = {
		{{"ms", "millisecond", "milliseconds"}, 0.001},
		{{"s", "sec", "secs", "second", "seconds"}, 1},
		{{"m", "min", "mins", "minute", "minutes"}, 60},
		{{"h", "hr", "hrs", "hour", "hours"}, 3600},
		{{"d", "day", "days"}, 24 * 3600},
	};

	for (size_t i = 0; i < COUNT_OF(UNITS); i++)
		for (const char *const *name = UNITS[i].names; *name; name++)
			if (strlen(*name) == unit.len && !strncasecmp(*name, unit.ptr, unit.len))
				return UNITS[i].seconds;
	return 0;
}

/* Codex names a local time: "try again at 5:25 PM", or on other days "at Jan 5th, 2027 5:25 PM". */
static int wait_for_named_time(const char *text)
{
	static const char LEAD[] = "try again at ";
	const char *at = strcasestr(text, LEAD);
	time_t now = clock_wall_ms() / 1000;
	struct tm when;

	if (!at || !localtime_r(&now, &when))
		return 0;
	at += strlen(LEAD);

	const char *ordinal = strptime(at, "%b %d", &when);
	if (ordinal)
		at = strptime(ordinal + strcspn(ordinal, ","), ", %Y", &when);
	if (!at || !strptime(at, "%I:%M %p", &when))
		return 0;
	when.tm_sec = 60; /* the text leaves the seconds out */
	when.tm_isdst = -1;
	return failure_wait_until(mktime(&when));
}

/* Sums "1m30s" or "4 days, 3 hours". A first number with no unit is in seconds. */
int failure_retry_after(const char *text)
{
	const char *first = number_after(
		str_or(text, ""), ARGV("retry-after", "retry_after", "retry after", "retry in",
				       "try again in", "reset after", "retrying after"));
	double wait = first ? 0 : wait_for_named_time(str_or(text, ""));

	for (const char *at = first; at && isdigit((unsigned char)*at);) {
		char *end;
		double count = strtod(at, &end);
		struct str unit = {end + (*end == ' ')};

		while (isalpha((unsigned char)unit.ptr[unit.len]))
			unit.len++;

		double seconds = seconds_in(unit);
		if (seconds <= 0) {
			wait = at == first ? count : wait;
			break;
		}
		wait += count * seconds;
		at = unit.ptr + unit.len;
		at += strspn(at, ", ");
	}
	return (int)(MIN(wait, LONGEST_WAIT_S) + 0.999);
}

int failure_wait_until(int64_t epoch_s)
{
	int64_t now = clock_wall_ms() / 1000;

	return epoch_s > now ? (int)MIN(epoch_s - now, LONGEST_WAIT_S) : 0;
}
