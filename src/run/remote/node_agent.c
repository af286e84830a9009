/* An agent on a node: the same station as at home, with the wire in place of a supervisor. */
#include <limits.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/path.h"
#include "git/pack.h"
#include "run/aside.h"
#include "run/capability.h"
#include "run/decoder.h"
#include "run/probe_cache.h"
#include "run/remote/node.h"
#include "run/remote/node_slot.h"
#include "run/remote/tunnel.h"
#include "run/setup.h"

enum {
	REMARK_MAX_BYTES = 4096,
	MAX_REMARKS = 32,
	SNAPSHOT_TRIES = 3,
};

struct hosting {
	struct uplink *uplink;
	struct transcript transcript;
	struct station station;
	struct tunnel tunnel;
	struct sandbox_job job;
	struct wire_usage told;
	bool stopped;
};

static void send_logged(void *context, enum proc_stream stream, struct str bytes)
{
	wire_send_pieces((struct wire_sink){uplink_send, context},
			 (struct wire_message){MESSAGE_OUTPUT, .bytes = bytes,
					       .flag = stream == PROC_STDERR});
}

static void send_masked(void *context, size_t offset)
{
	uplink_send(context, &(struct wire_message){MESSAGE_MASK, .number = (int64_t)offset});
}

/* The coordinator cannot read a vendor's own files, so where those count, it is told the totals. */
static void send_usage(struct hosting *h)
{
	const struct stream *s = &h->transcript.stream;
	const struct wire_usage now = {s->input_tokens, s->output_tokens, s->turns};

	if (!s->decoder || !s->decoder->usage_files || s->estimated ||
	    !memcmp(&now, &h->told, sizeof(now)))
		return;
	h->told = now;
	uplink_send(h->uplink, &(struct wire_message){MESSAGE_USAGE, .usage = now});
}

static void on_output(void *context, enum proc_stream stream, struct str bytes)
{
	station_output(&((struct hosting *)context)->station, stream, bytes);
}

static void on_messages(void *context)
{
	auto_arena struct arena scratch = {0};
	struct hosting *h = context;

	uplink_fill(h->uplink);
	for (struct wire_message m; uplink_take(h->uplink, &scratch, &m);) {
		if (m.type == MESSAGE_CALL_DATA || m.type == MESSAGE_CALL_CLOSE)
			tunnel_deliver(&h->tunnel, &m);
		if (m.type == MESSAGE_STOP) {
			h->stopped = true;
			h->job.grace_ms = (int)MIN(m.number, INT_MAX);
		}
	}
	if (h->uplink->ended)
		h->job.watches[0].fd = -1;
}

/* An agent that nobody hears from or counts must not go on spending. */
static int64_t stop_at(void *context)
{
	struct hosting *h = context;

	send_usage(h);
	return h->stopped ? 0 : h->uplink->heard_ms + h->uplink->silence_ms;
}

static bool host(struct node *n, const struct launch_plan *plan, struct sandbox_result *exit,
		 struct err *e)
{
	const struct order *order = &n->mission.order;
	const struct slot *slot = &n->runner.slot;
	struct arena *a = n->ws.arena;
	struct hosting *h = arena_new(a, struct hosting);
	const char *log = path_join(a, slot->checkout.dir, "transcript.log");
	const struct transcript_tap tap = {send_logged, send_masked, &n->uplink};

	h->uplink = &n->uplink;
	h->station = (struct station){&n->runner, order, &h->transcript};
	h->job = (struct sandbox_job){.context = h, .sink = on_output, .stop_at = stop_at};
	sandbox_job_watch(&h->job, STDIN_FILENO, on_messages, h);
	if (!transcript_open(a, log, order->launch.adapter.usage_format, &slot->vault->secrets,
			     &h->transcript, e))
		return false;
	h->transcript.tap = &tap;

	bool ok = tunnel_open(&h->tunnel, (struct wire_sink){uplink_send, &n->uplink}, e) &&
		  station_open(&h->station, plan, &h->job, e) &&
		  tunnel_listen(&h->tunnel, broker_socket_in(a, slot->gate), &h->station.login, e);
	if (ok) {
		sandbox_job_watch(&h->job, h->tunnel.events, tunnel_serve, &h->tunnel);
		node_announce_start(n, station_describe(&n->runner, order, plan));
		ok = sandbox_run(&h->job, exit, e);
	}
	tunnel_close(&h->tunnel);
	station_close(&h->station);
	transcript_close(&h->transcript);
	send_usage(h);
	if (ok && (exit->code || h->transcript.stream.failed) && !h->stopped)
		denials_report_log(&n->runner, plan, log);
	unlink(log);
	return ok;
}

static void send_pack(void *context, struct str bytes)
{
	wire_send_pieces((struct wire_sink){uplink_send, context},
			 (struct wire_message){MESSAGE_PACK, .bytes = bytes});
}

/* So that they fit in one message, whatever the agent has left. */
static void abridge(struct node *n, strv *remarks)
{
	remarks->len = MIN(remarks->len, MAX_REMARKS);
	vec_each (remark, remarks) {
		struct str text = secrets_redact(n->ws.arena, n->uplink.secrets, str_of(*remark));

		*remark = str_dup(n->ws.arena, str_slice(text, 0, MIN(text.len, REMARK_MAX_BYTES)));
	}
}

static bool return_work(struct node *n, const struct lease *lease, struct harvest *harvest,
			struct err *e)
{
	if (!node_slot_save(&n->runner.slot, lease, harvest, e))
		return false;
	n->unsaved = false;
	abridge(n, &harvest->left_out);
	if (!harvest->changes.len)
		harvest->tree = NULL;
	return !harvest->tree ||
	       pack_tree(&n->runner.repo, harvest->tree, lease->base, send_pack, &n->uplink, e);
}

/* A scheduler's SIGTERM goes to every process of the job, git included, and may come twice. */
static bool return_work_despite_signals(struct node *n, const struct lease *lease,
					struct harvest *harvest, struct err *e)
{
	const char *purged = NULL;		  /* a later try finds those files clean */
	int aside = aside_kinds(&n->runner.slot); /* and no .git */

	for (int tries = 1; !return_work(n, lease, harvest, e); tries++) {
		if (tries == SNAPSHOT_TRIES || !interrupt_requested())
			return false;
		purged = str_or(purged, harvest->purged);
		uplink_send(&n->uplink, &(struct wire_message){MESSAGE_PACK, .flag = true});
	}
	harvest->purged = str_or(purged, harvest->purged);
	harvest->aside = aside;
	return true;
}

bool node_run_agent(struct node *n, struct wire_message *done, struct err *e)
{
	const struct order *order = &n->mission.order;
	const struct launch *launch = &order->launch;
	struct wire_message ended = {MESSAGE_ENDED};
	struct launch_plan plan;
	struct lease lease;

	if (!capabilities_fit_sandbox(launch, e) ||
	    !probe_require(launch, probe_launch(&n->ws, launch, PROBE_FOR_LAUNCH), e) ||
	    !setup_for_agent(&n->runner, order->setup, &order->state, e) ||
	    !station_plan(&n->runner, order, &plan, e) ||
	    !node_slot_lease(&n->runner.slot, order, &lease, e))
		return false;
	n->unsaved = lease.base != NULL;
	if (!host(n, &plan, &ended.exit, e))
		return false;
	uplink_send(&n->uplink, &ended);
	done->text = station_blocker(&n->runner.slot);
	if (!lease.base)
		return true;

	const struct aside_terms terms = {sandbox_was_cut_short(&ended.exit), n->runner.unconfined};
	struct wire_message patch = {MESSAGE_ASIDE};

	if (!aside_put_back(&n->runner.slot, &lease, terms, &patch.bytes, e) ||
	    !return_work_despite_signals(n, &lease, &done->harvest, e))
		return false;
	wire_send_pieces((struct wire_sink){uplink_send, &n->uplink}, patch);
	return true;
}
