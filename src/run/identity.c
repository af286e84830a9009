#include "run/identity.h"

#include "run/record.h"
#include "store/run_query.h"
#include "team/role.h"

bool identity_create(struct workspace *ws, const struct actor *caller, const char *role,
		     const char *grant, struct actor *agent, const char **token, struct err *e)
{
	struct role *held = role ? arena_new(ws->arena, struct role) : NULL;
	auto_txn struct txn txn = {0};
	lease_list live;

	*agent = (struct actor){agent_new_id(ws->arena, role), .role = role};
	if (!txn_begin(ws, &txn, e) || (role && !role_load(ws, role, held, e)) ||
	    !role_resolve_grant(held, grant, caller, &agent->grant, e) ||
	    !leases_live(ws, &live, e) || !role_has_room(held, &live, e))
		return false;
	*token = agent_new_token(ws->arena);
	agent_create(&txn, agent, caller->id, *token);
	return txn_commit(&txn, e);
}

bool identity_retire(struct workspace *ws, const char *id, struct err *e)
{
	const struct identity *identity;

	if (str_equal(id, ROOT_AGENT))
		return err_set(e, ERR_REFUSED,
			       ROOT_AGENT " is the operator, and cannot be retired; `dacli agent "
					  "tree` lists the others");
	if (!identity_find(ws, id, &identity, e))
		return false;
	if (identity->live)
		report_warning(ws->report,
			       "%s is running; retiring it does not end its run, but shuts it out "
			       "of dacli",
			       id);
	return agent_retire_now(ws, id, e);
}

struct node {
	struct identity identity;
	VEC(struct node *) children;
	bool placed;
};

static void place(struct arena *a, struct node *node, const struct identity *parent,
		  identity_list *tree)
{
	if (node->placed)
		return;
	node->placed = true;
	node->identity.parent = parent;
	node->identity.depth = parent ? parent->depth + 1 : 0;
	vec_push(a, tree, &node->identity);
	vec_each (child, &node->children)
		place(a, *child, &node->identity, tree);
}

static int compare_ages(const void *x, const void *y)
{
	const struct agent_summary *first = x;
	const struct agent_summary *second = y;
	int order = strcmp(str_or(first->created, ""), str_or(second->created, ""));

	return order ? order : strcmp(first->actor.id, second->actor.id);
}

bool identity_tree(const struct workspace *ws, identity_list *tree, struct err *e)
{
	struct arena *a = ws->arena;
	struct map by_id = {a};
	agent_summary_list agents;
	lease_list live;

	*tree = (identity_list){0};
	if (!agent_summaries(ws, &agents, e) || !leases_live(ws, &live, e))
		return false;
	vec_sort(&agents, compare_ages);

	struct node *nodes = arena_alloc(a, agents.len, sizeof(*nodes));
	for (size_t i = 0; i < agents.len; i++) {
		nodes[i].identity.agent = agents.items[i];
		vec_each (lease, &live)
			nodes[i].identity.live |= str_equal(lease->agent, agents.items[i].actor.id);
		map_put(&by_id, agents.items[i].actor.id, &nodes[i]);
	}
	for (size_t i = 0; i < agents.len; i++) {
		struct node *parent = map_get(&by_id, agents.items[i].parent);

		if (parent)
			vec_push(a, &parent->children, &nodes[i]);
	}
	for (size_t i = 0; i < agents.len; i++)
		if (!map_get(&by_id, agents.items[i].parent))
			place(a, &nodes[i], NULL, tree);
	/* What is left was edited into a circle. */
	for (size_t i = 0; i < agents.len; i++)
		place(a, &nodes[i], NULL, tree);
	return true;
}

bool identity_find(const struct workspace *ws, const char *id, const struct identity **found,
		   struct err *e)
{
	identity_list tree;
	strv known = {0};

	if (!identity_tree(ws, &tree, e))
		return false;
	vec_each (identity, &tree) {
		*found = *identity;
		if (str_equal((*found)->agent.actor.id, id))
			return true;
		strv_push(ws->arena, &known, (*found)->agent.actor.id);
	}
	err_unknown(e, "agent", id, &known, "see `dacli agent tree`");
	return false;
}

/* Maps each agent to a strv of its runs, the newest first. */
static bool runs_by_agent(const struct workspace *ws, struct map *runs, struct err *e)
{
	run_summary_list all;

	*runs = (struct map){ws->arena};
	if (!run_summaries(ws, &all, e))
		return false;
	for (size_t i = all.len; i-- > 0;) {
		const struct run_summary *run = &all.items[i];

		if (!run->agent)
			continue;
		if (!map_get(runs, run->agent))
			map_put(runs, run->agent, arena_new(ws->arena, strv));
		strv_push(ws->arena, map_get(runs, run->agent), run->id);
	}
	return true;
}

bool identity_runs(const struct workspace *ws, const char *id, struct datum *runs, struct err *e)
{
	struct map by_agent;

	if (!runs_by_agent(ws, &by_agent, e))
		return false;

	const strv *own = map_get(&by_agent, id);
	for (size_t i = 0; own && i < own->len; i++)
		record_summarize(ws, own->items[i], push_object(runs));
	return true;
}

static bool find_holders(const struct workspace *ws, const char *role, strv *holders, struct err *e)
{
	identity_list tree;
	struct map runs;

	if (!identity_tree(ws, &tree, e) || !runs_by_agent(ws, &runs, e))
		return false;
	vec_each (identity, &tree) {
		const struct agent_summary *agent = &(*identity)->agent;
		/* Runs are not tracked, so in a clone only the task shows that there was one. */
		bool has_run = agent->actor.task_id || map_get(&runs, agent->actor.id);

		if (str_equal(agent->actor.role, role) && !agent->retired &&
		    ((*identity)->live || !has_run))
			strv_push(ws->arena, holders, agent->actor.id);
	}
	return true;
}

bool role_require_unheld(const struct workspace *ws, const char *name, struct err *e)
{
	strv holders = {0};

	return find_holders(ws, name, &holders, e) &&
	       (!holders.len ||
		err_set(e, ERR_REFUSED, "role %s is held by %s; `dacli agent retire` them first",
			name, strv_summary(ws->arena, &holders)));
}

bool role_remove(struct workspace *ws, const char *name, struct err *e)
{
	auto_txn struct txn txn = {0};
	role_list roles;

	if (!txn_begin(ws, &txn, e) || !role_exists(ws, name, e) ||
	    !role_require_unheld(ws, name, e) || !role_load_all(ws, false, &roles, e))
		return false;
	vec_each (other, &roles)
		if (strv_has(&other->escalate_to, name) && !str_equal(other->name, name))
			report_warning(ws->report, "role %s still escalates to %s", other->name,
				       name);
	txn_remove(&txn, role_path(ws->arena, name));
	return txn_commit(&txn, e);
}
