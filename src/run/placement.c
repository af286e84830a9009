#include "run/placement.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/fs.h"
#include "store/lock.h"

enum {
	/* A dead host always has a free slot, so each run would otherwise wait on it first. */
	AVOID_FAILED_HOST_MS = 60 * 1000
};

typedef VEC(struct host) host_list;

struct placement placement_for(const char *job, int limit_s)
{
	return (struct placement){.order = {job, limit_s}, .slot = -1, .head_of_line = -1};
}

static const char *failure_mark(const struct workspace *ws, const char *host)
{
	const char *digest = digest_of(ws->arena, str_of(host));

	return workspace_path(ws, "build/failed-hosts/%s", strchr(digest, ':') + 1);
}

static int64_t ms_since_failure(const struct workspace *ws, const char *host)
{
	int64_t failed_ms = 0;

	clock_parse_ms(str_or(fs_peek(ws->arena, failure_mark(ws, host)), ""), &failed_ms);
	return llabs(clock_wall_ms() - failed_ms);
}

/* When all have failed lately, the one that has had longest to recover. */
static host_list candidates(const struct workspace *ws, const struct executor *x)
{
	struct host oldest = x->hosts.items[0];
	int64_t oldest_ms = 0;
	host_list sound = {0};

	vec_each (host, &x->hosts) {
		int64_t since_ms = ms_since_failure(ws, host->name);

		if (since_ms >= AVOID_FAILED_HOST_MS)
			vec_push(ws->arena, &sound, *host);
		if (since_ms > oldest_ms) {
			oldest = *host;
			oldest_ms = since_ms;
		}
	}
	if (!sound.len)
		vec_push(ws->arena, &sound, oldest);
	return sound;
}

/* Each host's first slot comes before any host's second. Executors that share a host share them. */
static bool lock_free_slot(const struct workspace *ws, const struct executor *x,
			   struct placement *p, struct err *e)
{
	host_list hosts = candidates(ws, x);

	for (int slot = 0, more = true; more; slot++) {
		more = false;
		vec_each (host, &hosts) {
			if (slot >= host->slots)
				continue;
			more = true;
			if (!lock_try(ws, str_format(ws->arena, "host %s %d", host->name, slot),
				      &p->slot, e))
				return false;
			if (p->slot >= 0) {
				p->order.host = host->name;
				return true;
			}
		}
	}
	return true;
}

/* Those who wait for the same slots stand in the same line. */
static const char *line_for(struct arena *a, const struct executor *x)
{
	struct buf name = {a};

	buf_puts(&name, "line for");
	vec_each (host, &x->hosts)
		buf_printf(&name, " %s=%d", host->name, host->slots);
	return buf_text(&name);
}

/* Only the head of the line looks at the slots, so that a long line costs little. */
static bool take_slot(const struct workspace *lasting, const struct executor *x,
		      struct placement *p, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct workspace ws = workspace_in(lasting, &scratch);
	const char *line = line_for(&scratch, x);
	bool at_head = p->head_of_line >= 0;

	if ((at_head || !lock_is_held(&ws, line)) && !lock_free_slot(&ws, x, p, e))
		return false;
	if (p->slot < 0)
		return at_head || lock_try(&ws, line, &p->head_of_line, e);
	fd_close(&p->head_of_line);
	return true;
}

bool executor_place(const struct workspace *ws, const struct executor *x, struct placement *p,
		    struct err *e)
{
	if (x->hosts.len && !take_slot(ws, x, p, e))
		return false;
	if (x->hosts.len && p->slot < 0)
		return true;
	p->argv = executor_argv(ws->arena, x, &p->order);
	p->env = executor_env(ws->arena, x);
	return true;
}

void placement_release(const struct workspace *ws, struct placement *p, bool failed)
{
	struct err only_a_hint;

	if (failed && p->order.host)
		fs_write(failure_mark(ws, p->order.host),
			 str_of(clock_stamp_ms(ws->arena, clock_wall_ms())), 0666, &only_a_hint);
	fd_close(&p->slot);
	fd_close(&p->head_of_line);
	*p = placement_for(p->order.job, p->order.limit_s);
}
