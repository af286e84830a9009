#include "run/remote/roll_call.h"

#include "base/clock.h"
#include "run/remote/relay.h"

static bool greet(struct workspace *ws, const struct executor *x, struct datum *row, struct err *e)
{
	int64_t began = clock_steady_ms();
	struct greeting g;
	bool answered = relay_greet(ws, x, &g, e);

	put_text(row, "host", x->hosts.len ? x->hosts.items->name : NULL);
	put_bool(row, "ok", answered);
	if (!answered) {
		put_text(row, "problem", e->text);
		return false;
	}
	put_text(row, "node", g.node);
	put_text(row, "version", g.version);
	put_text(row, "sandbox", g.sandbox);
	put_int(row, "elapsed_ms", clock_steady_ms() - began);
	return true;
}

bool executor_roll_call(struct workspace *ws, const struct executor *x, struct datum *rows,
			struct err *e)
{
	strv silent = {0};

	if (!executor_may_start(ws, x, e))
		return false;
	if (!x->hosts.len)
		return greet(ws, x, push_object(rows), e);
	vec_each (host, &x->hosts) {
		/* With a slot to spare, it never waits behind runs. */
		struct host spare = {host->name, host->slots + 1};
		struct executor alone = *x;

		alone.hosts.items = &spare;
		alone.hosts.len = 1;
		if (greet(ws, &alone, push_object(rows), e))
			continue;
		if (e->kind == ERR_INTERRUPTED)
			return false;
		strv_push(ws->arena, &silent, host->name);
	}
	return !silent.len || err_set(e, ERR_FAILED, "executor %s cannot use %s", x->name,
				      strv_summary(ws->arena, &silent));
}
