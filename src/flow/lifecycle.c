#include "flow/lifecycle.h"

#include "base/clock.h"
#include "base/fs.h"
#include "run/control.h"
#include "run/ending.h"
#include "run/family.h"
#include "run/inbox.h"
#include "run/record.h"
#include "run/unawaited.h"

static bool choose_runs(const struct workspace *ws, const struct actor *actor, const strv *refs,
			strv *runs, struct err *e)
{
	lease_list leases = {0};

	if (!refs->len && (!leases_all(ws, &leases, e) || !unawaited_list(ws, actor->id, runs, e)))
		return false;
	vec_each (lease, &leases)
		if (family_may_reach(ws, actor, lease->run))
			strv_push_unique(ws->arena, runs, record_last_attempt(ws, lease->run));
	vec_each (ref, refs) {
		const char *run;

		if (!family_find(ws, actor, *ref, &run, e))
			return false;
		strv_push_unique(ws->arena, runs, run);
	}
	strv_sort(runs);
	return true;
}

/* A supervisor that died has left its run without an outcome. */
static bool finalise_if_orphaned(struct workspace *ws, const char *run, struct err *e)
{
	struct repo repo;

	return record_has_ended(ws, run) || ws->dry_run ||
	       (repo_open(ws->arena, ws->root, &repo, e) && salvage_dead_runs(ws, &repo, e));
}

/* Moves *run on to each retry of it. */
static bool await_attempts(const struct workspace *ws, const char **run, int64_t deadline,
			   struct err *e)
{
	for (const char *awaited = NULL; !str_equal(awaited, *run);
	     *run = record_last_attempt(ws, *run)) {
		awaited = *run;
		if (!ending_await(ws, awaited, deadline, e))
			return false;
	}
	return true;
}

static bool await_all(struct workspace *ws, const struct actor *actor, const strv *runs,
		      int64_t timeout_s, struct datum *ended, struct err *e)
{
	int64_t deadline = timeout_s ? clock_steady_ms() + timeout_s * 1000LL : INT64_MAX;
	strv alive = {0};

	vec_each (run, runs)
		if (!await_attempts(ws, run, deadline, e))
			return false;
	vec_each (run, runs) {
		if (run_is_live(ws, *run))
			strv_push(ws->arena, &alive, *run);
		else if (finalise_if_orphaned(ws, *run, e))
			unawaited_drop(ws, *run, actor->id);
		else
			return false;
		record_summarize(ws, *run, push_object(ended));
	}
	return !alive.len ||
	       err_set(e, ERR_FAILED, "still running after %s: %s; wait again, or use `dacli kill`",
		       duration_format(ws->arena, timeout_s * 1000LL),
		       strv_summary(ws->arena, &alive));
}

bool runs_wait(struct workspace *ws, const struct actor *actor, const strv *refs, int timeout_s,
	       struct datum *ended, struct err *e)
{
	strv runs = {0};

	return choose_runs(ws, actor, refs, &runs, e) &&
	       await_all(ws, actor, &runs, timeout_s, ended, e);
}

bool runs_kill_each(struct workspace *ws, const struct actor *actor, const kill_order_list *orders,
		    int grace_s, struct datum *ended, struct err *e)
{
	/* Long enough to save a large checkout; only a supervisor that is stuck needs more. */
	enum {
		FINALISING_S = 120
	};
	strv asked = {0};

	if (orders->len && !txn_note_effect(ws, e))
		return false;
	vec_each (order, orders) {
		const char *reason =
			str_format(ws->arena, "was killed by %s%s%s", actor->id,
				   order->reason ? ": " : "", str_or(order->reason, ""));

		if (ws->dry_run)
			record_summarize(ws, order->lease->run, push_object(ended));
		else if (control_ask_to_stop(ws, order->lease, grace_s, reason, e))
			strv_push(ws->arena, &asked, order->lease->run);
		else
			return false;
	}
	return await_all(ws, actor, &asked, (int64_t)grace_s + FINALISING_S, ended, e);
}

bool runs_kill(struct workspace *ws, const struct actor *actor, const char *ref, int grace_s,
	       struct datum *ended, struct err *e)
{
	kill_order_list orders = {0};
	struct kill_order one = {0};
	lease_list all = {0};

	if (!(ref ? family_find_live(ws, actor, ref, &one.lease, e)
		  : family_live(ws, actor, &all, e)))
		return false;
	if (ref)
		vec_push(ws->arena, &orders, one);
	vec_each (lease, &all)
		vec_push(ws->arena, &orders, {lease});
	return runs_kill_each(ws, actor, &orders, grace_s, ended, e);
}

static bool is_queued(const struct workspace *ws, const struct message *message)
{
	message_list queued = {0};

	inbox_read(ws, message->run, true, &queued);
	vec_each (other, &queued)
		if (str_equal(other->id, message->id))
			return true;
	return false;
}

static bool await_delivery(const struct workspace *ws, const struct message *message, int wait_s,
			   struct err *e)
{
	int64_t deadline = clock_steady_ms() + wait_s * 1000LL;
	auto_folder_watch struct folder_watch watch = {0};

	if (!folder_watch_open(ws, message->run, inbox_dir(ws, message->run), &watch, e))
		return false;
	while (is_queued(ws, message) && folder_watch_next(&watch, deadline))
		continue;
	return true;
}

/* An agent between two turns has no live run, and will still get its next prompt. */
static bool agent_may_return(const struct workspace *ws, const char *run)
{
	struct err unreadable;
	struct doc agent;

	return run_is_live(ws, run) ||
	       (record_has_ended(ws, run) &&
		agent_load(ws, str_or(record_value(ws, run, "child"), ""), &agent, &unreadable) &&
		!doc_is_true(&agent, "retired"));
}

static void describe_message(const struct workspace *ws, const struct message *m,
			     struct datum *described)
{
	const char *pending = agent_may_return(ws, m->run) ? "queued" : "undelivered";

	put_text(described, "id", m->id);
	put_text(described, "run", m->run);
	put_text(described, "state", m->delivered ? "delivered" : pending);
	put_text(described, "from", m->author);
	put_text(described, "text", m->text);
}

bool run_tell(struct workspace *ws, const struct actor *actor, const char *ref, const char *text,
	      int wait_s, struct datum *messages, struct err *e)
{
	struct message posted = {.author = actor->id, .text = text};
	message_list all = {0};
	const char *run;

	if (!family_find(ws, actor, ref, &run, e))
		return false;
	posted.run = record_last_attempt(ws, run);
	if (text && !agent_may_return(ws, posted.run))
		return err_set(e, ERR_NOT_FOUND,
			       "run %s has ended; leave a note for the next with `dacli note add`",
			       posted.run);
	if (text && (!txn_note_effect(ws, e) || !inbox_post(ws, &posted, e)))
		return false;
	if (text && ws->dry_run)
		describe_message(ws, &posted, push_object(messages));
	else if (text && wait_s && !await_delivery(ws, &posted, wait_s, e))
		return false;
	for (; run; run = record_next_attempt(ws, run))
		inbox_read(ws, run, false, &all);
	vec_each (m, &all)
		if (!text || str_equal(m->id, posted.id))
			describe_message(ws, m, push_object(messages));
	return true;
}
