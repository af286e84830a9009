/* What a coordinator does with each message from a worker. */
#include "run/remote/exchange.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "run/aside.h"
#include "run/decoder.h"

#define SNAPSHOT_MAX_BYTES (2ULL << 30)

enum {
	NAME_COLUMNS = 64,
	PATH_COLUMNS = 500,
	NOTE_COLUMNS = 1500,
	MAX_NOTES = 100,
	MAX_REMARKS = 32,
};

static const struct workspace *workspace_of(const struct exchange *x)
{
	return x->relay->runner->ws;
}

static void publish(const struct exchange *x)
{
	const struct relay *r = x->relay;

	if (r->mission.order.run)
		whereabouts_write(workspace_of(x), r->mission.order.run, &r->where);
}

void exchange_enter(struct exchange *x, enum exchange_stage stage)
{
	x->stage = stage;
	x->stage_ms = clock_steady_ms();
}

static bool on_here(struct exchange *x, struct wire_message *m, UNUSED struct err *e)
{
	struct arena *a = workspace_of(x)->arena;
	struct relay *r = x->relay;

	r->where.node =
		str_or(x->placement.order.host, text_excerpt(a, str_of(m->text), NAME_COLUMNS));
	r->sandbox = text_excerpt(a, str_of(m->facts.sandbox), NAME_COLUMNS);
	publish(x);
	exchange_enter(x, EXCHANGE_PREPARING);
	return true;
}

static bool on_want(struct exchange *x, struct wire_message *m, struct err *e)
{
	const struct mission *mission = &x->relay->mission;
	struct arena *a = workspace_of(x)->arena;
	strv wants = mission_commits(a, mission);

	if (x->supplied || !mission->repository || m->list.len > WIRE_MAX_HAVES)
		return err_set(e, ERR_FAILED, "it asks for objects out of turn");
	x->supplied = true;
	strv_extend(a, &wants, git_tagged(a, mission->tags).items);
	return pack_start(&x->relay->runner->repo, &wants, &m->list, &x->packer, e);
}

static void on_packed(void *context, enum proc_stream stream, struct str bytes)
{
	struct exchange *x = context;

	if (stream == PROC_STDOUT)
		downlink_send(&x->link, &(struct wire_message){MESSAGE_PACK, .bytes = bytes});
	else
		report_warning(workspace_of(x)->report, "git: %.*s", STR_ARG(str_trim(bytes)));
}

bool exchange_supply(struct exchange *x, struct err *e)
{
	proc_pump(&x->packer, on_packed, x, NULL, 0, 0);
	if (x->packer.pid)
		return true;
	if (x->packer.status)
		return err_set(e, ERR_FAILED, "git cannot pack the objects for it; run `git fsck`");
	downlink_send(&x->link, &(struct wire_message){MESSAGE_PACK});
	return true;
}

static bool has_plan(const struct station_facts *facts)
{
	json_auto_t *plan = facts->plan ? js_parse_object(str_of(facts->plan)) : NULL;

	return plan && facts->checkout;
}

static bool on_started(struct exchange *x, struct wire_message *m, struct err *e)
{
	struct relay *r = x->relay;

	if (r->on_started && !has_plan(&m->facts))
		return err_set(e, ERR_FAILED, "it sent no launch plan");
	exchange_enter(x, EXCHANGE_RUNNING);
	r->where.started = true;
	r->where.cache =
		m->text ? text_excerpt(workspace_of(x)->arena, str_of(m->text), PATH_COLUMNS)
			: NULL;
	r->where.queued_ms = x->stage_ms - x->asked_for_ms;
	publish(x);
	return !r->on_started || r->on_started(r->context, &m->facts, e);
}

/* The worker's totals already hold what the output says, which must not count twice. */
static void take_counts(const struct exchange *x)
{
	struct stream *s = x->relay->transcript ? &x->relay->transcript->stream : NULL;

	if (!s || !s->decoder || !s->decoder->usage_files)
		return;
	s->input_tokens = x->usage.input_tokens;
	s->output_tokens = x->usage.output_tokens;
	s->turns = x->usage.turns;
	s->has_usage |= s->input_tokens || s->output_tokens;
}

static bool on_output(struct exchange *x, struct wire_message *m, UNUSED struct err *e)
{
	if (x->job->sink)
		x->job->sink(x->job->context, m->flag ? PROC_STDERR : PROC_STDOUT, m->bytes);
	take_counts(x);
	return true;
}

static bool on_mask(struct exchange *x, struct wire_message *m, UNUSED struct err *e)
{
	if (x->relay->transcript)
		transcript_mask(x->relay->transcript, (size_t)m->number);
	return true;
}

static bool on_usage(struct exchange *x, struct wire_message *m, UNUSED struct err *e)
{
	x->usage = m->usage;
	take_counts(x);
	return true;
}

static bool on_call(struct exchange *x, struct wire_message *m, struct err *e)
{
	if (m->type != MESSAGE_CALL_OPEN)
		tunnel_deliver(&x->tunnel, m);
	else if (x->link.queued.len > FRAME_MAX_BYTES)
		return err_set(e, ERR_FAILED, "it makes calls, and reads no answer");
	else
		tunnel_connect(&x->tunnel, m->number, x->relay->broker_socket);
	return true;
}

static bool on_ended(struct exchange *x, struct wire_message *m, UNUSED struct err *e)
{
	*x->result = m->exit;
	if (m->exit.ending == ENDED_BY_REQUEST || m->exit.ending == ENDED_BY_INTERRUPT)
		x->cut_short = m->exit.ending;
	/* Only this side can call it killed or interrupted, and the worker cannot gainsay that. */
	if (x->asked || x->cut_short)
		x->result->ending = x->asked;
	x->relay->in_setup = m->flag;
	x->relay->denials = m->list;
	exchange_enter(x, EXCHANGE_RETURNING);
	return true;
}

bool exchange_writes(const struct exchange *x)
{
	const struct order *order = &x->relay->mission.order;

	return order->run && order->launch.grant == GRANT_RW;
}

static bool on_pack(struct exchange *x, struct wire_message *m, struct err *e)
{
	if (!exchange_writes(x))
		return err_set(e, ERR_FAILED, "it sent objects for a run that may not write");
	if (m->flag)
		pack_spool_close(&x->spool);
	if (x->spool.size + m->bytes.len > SNAPSHOT_MAX_BYTES)
		return err_set(e, ERR_FAILED, "the agent's change is over %llu GiB",
			       SNAPSHOT_MAX_BYTES >> 30);
	return pack_spool_add(&x->spool, m->bytes, e);
}

static bool on_aside(struct exchange *x, struct wire_message *m, UNUSED struct err *e)
{
	x->aside.arena = workspace_of(x)->arena;
	if (x->aside.len <= ASIDE_PATCH_MAX_BYTES)
		buf_add(&x->aside, m->bytes);
	return true;
}

/* The worker's word counts only for which tree it is. What changed is worked out here. */
static bool take_harvest(struct exchange *x, const struct harvest *said, struct err *e)
{
	struct relay *r = x->relay;
	const struct repo *repo = &r->runner->repo;
	struct arena *a = repo->arena;
	struct harvest harvest = {said->tree, .aside = said->aside};

	if (x->aside.len <= ASIDE_PATCH_MAX_BYTES)
		aside_keep(workspace_of(x), r->mission.order.run, buf_str(&x->aside));
	for (size_t i = 0; i < MIN(said->left_out.len, MAX_REMARKS); i++)
		strv_push(a, &harvest.left_out,
			  text_excerpt(a, str_of(said->left_out.items[i]), NOTE_COLUMNS));
	if (said->purged)
		harvest.purged = text_excerpt(a, str_of(said->purged), NOTE_COLUMNS);
	if (harvest.tree &&
	    (!pack_store_checked(&x->spool, e) ||
	     !git_tree_of(repo, said->tree, &harvest.tree, e) ||
	     !git_diff(repo, r->mission.order.state.commit, harvest.tree, &harvest.changes, e)))
		return err_wrap(e, "its snapshot is refused");
	r->harvest = harvest;
	return true;
}

static bool on_done(struct exchange *x, struct wire_message *m, struct err *e)
{
	struct relay *r = x->relay;

	if (x->stage != EXCHANGE_RETURNING && r->mission.repository)
		return err_set(e, ERR_FAILED, "it ended before it began");
	if (exchange_writes(x) && !take_harvest(x, &m->harvest, e))
		return false;
	r->blocker = m->text;
	/* A command may answer SIGTERM with exit code 0, so that is no sign that it finished. */
	if (x->cut_short || m->flag) {
		x->result->ending = x->asked;
		if (!x->asked)
			r->lost = x->cut_short == ENDED_BY_REQUEST
					  ? "it heard nothing from here for too long"
					  : "it was told to stop, as on preemption or at a job's "
					    "time limit";
	}
	exchange_enter(x, EXCHANGE_DONE);
	return true;
}

static bool on_beat(struct exchange *x, struct wire_message *m, UNUSED struct err *e)
{
	x->relay->where.used = m->used;
	if (!m->flag)
		x->relay->where.used.gpu_bytes = -1;
	if (x->stage == EXCHANGE_RUNNING)
		publish(x);
	if (x->relay->transcript)
		transcript_shed(x->relay->transcript);
	x->link.shed_due = true;
	return true;
}

static const char *node_of(const struct exchange *x)
{
	return str_or(x->relay->where.node, x->relay->executor->name);
}

static bool on_note(struct exchange *x, struct wire_message *m, UNUSED struct err *e)
{
	auto_arena struct arena scratch = {0};

	if (x->notes == MAX_NOTES)
		return true;
	x->notes++;
	(m->flag ? report_warning
		 : report_step)(workspace_of(x)->report, "on %s: %s", node_of(x),
				text_excerpt(&scratch, str_of(m->text), NOTE_COLUMNS));
	return true;
}

static bool on_failed(struct exchange *x, struct wire_message *m, struct err *e)
{
	x->failed_there = true;
	return err_set(e, m->flag ? ERR_REFUSED : ERR_FAILED, "%s",
		       text_excerpt(workspace_of(x)->arena, str_of(m->text), NOTE_COLUMNS));
}

/* A message that a worker may not send has no handler. Those that `last` come once. */
static const struct {
	bool (*handle)(struct exchange *x, struct wire_message *m, struct err *e);
	enum exchange_stage from, to;
	bool lasts;
} HANDLERS[MESSAGE_TYPE_END] = {
	[MESSAGE_HERE] = {on_here, EXCHANGE_GREETED, EXCHANGE_GREETED},
	[MESSAGE_WANT] = {on_want, EXCHANGE_PREPARING, EXCHANGE_PREPARING},
	[MESSAGE_STARTED] = {on_started, EXCHANGE_PREPARING, EXCHANGE_PREPARING, true},
	[MESSAGE_OUTPUT] = {on_output, EXCHANGE_RUNNING, EXCHANGE_RUNNING},
	[MESSAGE_MASK] = {on_mask, EXCHANGE_RUNNING, EXCHANGE_RUNNING},
	[MESSAGE_USAGE] = {on_usage, EXCHANGE_RUNNING, EXCHANGE_RUNNING},
	[MESSAGE_CALL_OPEN] = {on_call, EXCHANGE_RUNNING, EXCHANGE_RUNNING},
	[MESSAGE_CALL_DATA] = {on_call, EXCHANGE_RUNNING, EXCHANGE_RUNNING},
	[MESSAGE_CALL_CLOSE] = {on_call, EXCHANGE_RUNNING, EXCHANGE_RUNNING},
	[MESSAGE_ENDED] = {on_ended, EXCHANGE_RUNNING, EXCHANGE_RUNNING, true},
	[MESSAGE_PACK] = {on_pack, EXCHANGE_RETURNING, EXCHANGE_RETURNING},
	[MESSAGE_ASIDE] = {on_aside, EXCHANGE_RETURNING, EXCHANGE_RETURNING},
	[MESSAGE_DONE] = {on_done, EXCHANGE_PREPARING, EXCHANGE_RETURNING, true},
	[MESSAGE_BEAT] = {on_beat, EXCHANGE_GREETED, EXCHANGE_RETURNING},
	[MESSAGE_NOTE] = {on_note, EXCHANGE_GREETED, EXCHANGE_RETURNING},
	[MESSAGE_FAILED] = {on_failed, EXCHANGE_GREETED, EXCHANGE_RETURNING},
};

/* Only now, so that a dacli of another version is told nothing. */
static void send_order(struct exchange *x)
{
	auto_arena struct arena scratch = {0};
	struct buf order = {&scratch};

	mission_encode(&order, &x->relay->mission);
	wire_send_pieces((struct wire_sink){downlink_send, &x->link},
			 (struct wire_message){MESSAGE_ORDER, .bytes = buf_str(&order)});
	downlink_send(&x->link, &(struct wire_message){MESSAGE_ORDER});
	exchange_enter(x, EXCHANGE_GREETED);
}

bool exchange_read(struct exchange *x, struct err *e)
{
	struct str *unread = &x->link.unread;

	if (x->stage == EXCHANGE_QUEUED) {
		enum frame_status status = wire_take_greeting(unread, e);

		if (status != FRAME_WHOLE)
			return status == FRAME_PARTIAL;
		send_order(x);
	}
	while (unread->len && x->stage != EXCHANGE_DONE) {
		auto_arena struct arena scratch = {0};
		unsigned char type = (unsigned char)unread->ptr[0];
		bool lasts = type < MESSAGE_TYPE_END && HANDLERS[type].lasts;
		struct wire_message m;
		enum frame_status status =
			wire_take(lasts ? workspace_of(x)->arena : &scratch, unread, &m, e);

		if (status != FRAME_WHOLE)
			return status == FRAME_PARTIAL;
		if (!HANDLERS[type].handle || x->stage < HANDLERS[type].from ||
		    x->stage > HANDLERS[type].to)
			return err_set(e, ERR_FAILED, "it sent a message out of turn");
		if (!HANDLERS[type].handle(x, &m, e))
			return false;
	}
	return true;
}
