#include "run/cooldown.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/datum.h"
#include "base/fs.h"
#include "base/json.h"
#include "store/lock.h"

struct cooldown {
	const char *kind;
	int64_t until_ms;
};

bool failure_pauses(enum provider_failure failure)
{
	return failure == FAILURE_QUOTA_EXHAUSTED || failure == FAILURE_RATE_LIMIT ||
	       failure == FAILURE_UNAVAILABLE;
}

static const char *path_of(const struct workspace *ws, const char *runtime)
{
	return workspace_path(ws, "runs/runtime-cooldowns/%s.json", runtime);
}

/* A file that is missing or damaged pauses nothing. */
static struct cooldown load(const struct workspace *ws, const char *runtime)
{
	const char *text = fs_peek(ws->arena, path_of(ws, runtime));
	json_auto_t *stored = text ? json_loads(text, 0, NULL) : NULL;
	struct cooldown cooldown = {
		str_dup(ws->arena, str_of(str_or(js_get(stored, "kind"), "unknown")))};

	clock_parse_ms(str_or(js_get(stored, "until"), ""), &cooldown.until_ms);
	return cooldown;
}

bool cooldown_start(const struct workspace *ws, const char *runtime, enum provider_failure kind,
		    const char *reason, int64_t duration_ms, struct err *e)
{
	struct datum *stored = datum_object(ws->arena);
	int64_t until_ms = clock_wall_ms() + duration_ms;
	auto_close int lock = -1;

	if (!lock_wait(ws, "cooldowns", &lock, e))
		return false;
	if (load(ws, runtime).until_ms >= until_ms)
		return true;
	put_text(stored, "runtime", runtime);
	put_text(stored, "kind", failure_names[kind]);
	put_text(stored, "reason", reason);
	put_text(stored, "until", clock_stamp_ms(ws->arena, until_ms));
	return fs_replace(path_of(ws, runtime), str_of(datum_json_indented(ws->arena, stored)),
			  0666, e);
}

bool cooldown_check(const struct workspace *ws, const char *runtime, int64_t patience_ms,
		    int64_t *left_ms, struct err *e)
{
	struct cooldown cooldown = load(ws, runtime);
	int64_t now = clock_wall_ms();

	*left_ms = MAX(0, cooldown.until_ms - now);
	return *left_ms <= patience_ms ||
	       err_set(e, ERR_REFUSED,
		       "runtime %s is paused for another %s (%s); wait, choose another runtime, "
		       "or delete %s",
		       runtime, duration_format(ws->arena, *left_ms), cooldown.kind,
		       path_of(ws, runtime));
}
