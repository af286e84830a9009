#include "plan/network.h"

#include <sys/param.h>

struct activity_links {
	VEC(const struct precedence *) successors;
	size_t unplaced; /* how many of its predecessors are not in the order yet */
	const struct precedence *held_by;
	bool visited;
};

/* Every type of edge comes down to the least time from the earlier start to the later one. */
static int64_t lag_of(const struct network *network, const struct precedence *p)
{
	bool from_finish = p->type == EDGE_FS || p->type == EDGE_FF;
	bool to_finish = p->type == EDGE_FF || p->type == EDGE_SF;

	return (from_finish ? network->timings[p->earlier].duration : 0) -
	       (to_finish ? network->timings[p->later].duration : 0);
}

/* Kahn's algorithm. Those in a cycle, or after one, are left out. */
static activity_list topological_order(struct arena *a, const struct network *network,
				       struct activity_links *links)
{
	activity_list order = {0};

	vec_each (p, &network->precedences) {
		vec_push(a, &links[p->earlier].successors, p);
		links[p->later].unplaced++;
	}
	for (size_t i = 0; i < network->count; i++)
		if (!links[i].unplaced)
			vec_push(a, &order, i);
	for (size_t i = 0; i < order.len; i++)
		vec_each (p, &links[order.items[i]].successors)
			if (!--links[(*p)->later].unplaced)
				vec_push(a, &order, (*p)->later);
	return order;
}

/* Each one that was left out follows another such, so a walk backwards must come round. */
static activity_list find_cycle(struct arena *a, const struct network *network,
				struct activity_links *links)
{
	activity_list cycle = {0};
	size_t at = 0;

	vec_each (p, &network->precedences)
		if (links[p->earlier].unplaced)
			links[p->later].held_by = p;
	while (!links[at].held_by)
		at++;
	for (; !links[at].visited; at = links[at].held_by->earlier)
		links[at].visited = true;
	for (; links[at].visited; at = links[at].held_by->earlier) {
		links[at].visited = false;
		vec_push(a, &cycle, at);
	}
	return cycle;
}

static void pass_forward(struct network *network, const struct activity_links *links, size_t i)
{
	const struct timing *timing = &network->timings[i];

	network->duration = MAX(network->duration, timing->early_start + timing->duration);
	vec_each (p, &links[i].successors) {
		struct timing *later = &network->timings[(*p)->later];
		int64_t earliest = timing->early_start + lag_of(network, *p);

		later->early_start = MAX(later->early_start, earliest);
	}
}

static void pass_backward(struct network *network, const struct activity_links *links, size_t i)
{
	struct timing *timing = &network->timings[i];

	timing->late_finish = network->duration;
	vec_each (p, &links[i].successors) {
		const struct timing *later = &network->timings[(*p)->later];
		int64_t latest_start = later->late_finish - later->duration - lag_of(network, *p);

		timing->late_finish = MIN(timing->late_finish, latest_start + timing->duration);
	}
}

bool network_solve(struct arena *a, struct network *network)
{
	struct activity_links *links = arena_alloc(a, network->count, sizeof(*links));
	activity_list order = topological_order(a, network, links);

	if (order.len < network->count) {
		network->cycle = find_cycle(a, network, links);
		return false;
	}
	vec_each (i, &order)
		pass_forward(network, links, *i);
	for (size_t i = order.len; i-- > 0;)
		pass_backward(network, links, order.items[i]);
	return true;
}

int64_t timing_slack(const struct timing *timing)
{
	return timing->late_finish - timing->duration - timing->early_start;
}
