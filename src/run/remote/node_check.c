/* A check on a node. The coordinator digests its output, and keeps the log. */
#include "run/remote/node.h"
#include "run/setup.h"

static void on_start(void *context)
{
	node_announce_start(context, (struct station_facts){0});
}

static void on_output(void *context, struct str bytes)
{
	wire_send_pieces((struct wire_sink){uplink_send, &((struct node *)context)->uplink},
			 (struct wire_message){MESSAGE_OUTPUT, .bytes = bytes});
}

bool node_run_check(struct node *n, struct err *e)
{
	const struct order *order = &n->mission.order;
	const struct check check = {n->mission.check, order->timeout_s, .setup = order->setup,
				    .observer = &(struct check_observer){on_start, on_output, n}};
	struct check_result result;

	if (!setup_and_check(&n->runner, &order->state, &check, &result, e))
		return false;
	if (result.in_setup) {
		on_start(n);
		on_output(n, str_of(result.excerpt));
	}

	struct wire_message ended = {MESSAGE_ENDED, .flag = result.in_setup, .exit = result.exit};
	vec_each (denial, &result.denials)
		strv_extend(n->ws.arena, &ended.list,
			    ARGV(denial->subject, denial->state, str_or(denial->remedy, ""),
				 str_or(denial->why_not, "")));
	uplink_send(&n->uplink, &ended);
	return true;
}
