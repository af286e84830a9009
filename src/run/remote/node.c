#include "run/remote/node.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "run/remote/node_slot.h"
#include "store/config.h"

enum {
	ORDER_MAX_BYTES = 256 * 1024 * 1024
};

static const char USAGE[] =
	"usage: dacli " WORKER_COMMAND " [--cache=<folder>]\n"
	"An executor starts this on another machine, and speaks to it on stdin and stdout.\n"
	"To run an agent, see `dacli work --help`.\n";

static bool keep_piece(void *order, struct str piece, struct err *e)
{
	buf_add(order, piece);
	return ((struct buf *)order)->len <= ORDER_MAX_BYTES ||
	       err_set(e, ERR_REFUSED, "the brief and the skills are over %d MiB; use fewer",
		       ORDER_MAX_BYTES >> 20);
}

static bool take_mission(struct node *n, struct err *e)
{
	struct buf order = {n->ws.arena};

	if (!uplink_receive(&n->uplink, MESSAGE_ORDER, keep_piece, &order, e) ||
	    !mission_decode(n->ws.arena, buf_str(&order), &n->mission, e))
		return false;
	mission_configure(&n->mission, &n->ws);
	n->mission.order.state.report = n->ws.report;
	return config_validate(&n->ws, e) &&
	       uplink_start_pulse(&n->uplink, config_number(&n->ws, CONFIG_NODE_TIMEOUT) * 1000LL,
				  e);
}

static bool say_where(struct node *n, struct err *e)
{
	struct utsname machine = {0};
	bool usable = launch_find_confinement(&n->ws, n->mission.order.launch.options.cooperative,
					      &n->runner.unconfined, e);

	uname(&machine);
	uplink_send(&n->uplink, &(struct wire_message){
					MESSAGE_HERE,
					.text = str_or(getenv("SLURMD_NODENAME"), machine.nodename),
					.facts.sandbox = station_sandbox(n->runner.unconfined),
				});
	return usable;
}

void node_announce_start(struct node *n, struct station_facts facts)
{
	n->started = true;
	uplink_mind(&n->uplink, n->mission.check != NULL); /* an agent's host reads for itself */
	uplink_send(&n->uplink,
		    &(struct wire_message){MESSAGE_STARTED, .text = n->cache.dir, .facts = facts});
}

static bool carry_out(struct node *n, const char *cache_parent, struct wire_message *done,
		      struct err *e)
{
	struct mission *m = &n->mission;
	struct slot *slot = &n->runner.slot;

	if (!m->order.run && !m->check)
		return true;
	if ((m->order.run && !launch_find_program(&n->ws, &m->order.launch, e)) ||
	    !cache_open(&n->cache, cache_parent, m, e) ||
	    !cache_fill(&n->cache, m, &n->uplink, e) || !node_slot_acquire(&n->runner, e))
		return false;
	n->uplink.secrets = &slot->vault->secrets;
	uplink_mind(&n->uplink, true);

	bool ok = m->check ? node_run_check(n, e) : node_run_agent(n, done, e);
	node_slot_release(slot, n->unsaved);
	return ok;
}

/* An end without a last word has the coordinator try again, here or elsewhere. */
static bool serve(struct node *n, const char *cache_parent, struct err *e)
{
	struct wire_message done = {MESSAGE_DONE};
	struct actor *caller = arena_new(n->ws.arena, struct actor);

	n->runner.caller = caller;
	if (take_mission(n, e) && say_where(n, e)) {
		caller->task_id = n->mission.nested ? "" : NULL;
		if (carry_out(n, cache_parent, &done, e)) {
			/* A scheduler signals all of a job, so the agent may have died first. */
			done.flag = interrupt_requested();
			uplink_send(&n->uplink, &done);
			return true;
		}
	}
	if (interrupt_requested())
		return err_set(e, ERR_INTERRUPTED, "the worker was told to stop");
	if (!n->started && cache_forget_if_damaged(&n->cache))
		return err_set(e, ERR_FAILED, "the cache %s had lost objects", n->cache.dir);
	uplink_send_error(&n->uplink, e);
	return true;
}

int node_main(const char *const *args)
{
	const char *given = args[0] && !args[1] ? str_after(args[0], "--cache=") : NULL;
	auto_arena struct arena arena = {0};
	struct node *n = arena_new(&arena, struct node);
	struct err e;

	if (str_equal(args[0], "--help"))
		return fputs(USAGE, stdout) < 0 ? ERR_FAILED : EXIT_SUCCESS;
	if ((args[0] && !given) || isatty(STDIN_FILENO)) {
		fputs(USAGE, stderr);
		return ERR_USAGE;
	}
	n->ws = (struct workspace){&arena, &n->uplink.report};
	n->runner.ws = &n->ws;
	n->cache = (struct cache){&n->ws, &n->runner.repo, .in_use = -1};

	const char *parent = str_or(given, getenv("DACLI_WORKER_CACHE"));
	bool answered =
		uplink_open(&n->uplink, &e) && serve(n, parent && *parent ? parent : NULL, &e);
	uplink_close(&n->uplink);
	fd_close(&n->cache.in_use);
	if (answered)
		return EXIT_SUCCESS;
	fprintf(stderr, "dacli: %s\n", e.text);
	return ERR_FAILED;
}
