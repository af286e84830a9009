#include "store/agent.h"

#include "base/digest.h"
#include "base/id.h"
#include "base/path.h"
#include "base/secrets.h"
#include "base/text.h"

enum {
	ROLE_SLUG_MAX = 24,
	ID_RANDOM_LENGTH = 6,
};

const char *const grant_names[] = {[GRANT_RO] = "ro", [GRANT_RW] = "rw", NULL};

struct actor actor_of(const char *id, const struct doc *d)
{
	return (struct actor){
		.id = id,
		.grant = str_equal(doc_get(d, "grant"), "rw") ? GRANT_RW : GRANT_RO,
		.role = doc_get(d, "role"),
		.task_id = doc_link(d, "task"),
		.attempt = doc_get(d, "attempt"),
	};
}

bool agent_load(const struct workspace *ws, const char *id, struct doc *d, struct err *e)
{
	if (!path_is_name(id))
		return err_set(e, ERR_NOT_FOUND, "there is no agent '%s'; see `dacli agent tree`",
			       id);
	return doc_load(ws->arena, workspace_path(ws, "agents/%s.md", id), d, e);
}

bool actor_load(const struct workspace *ws, const char *id, struct actor *actor, struct err *e)
{
	struct doc d;

	if (!agent_load(ws, id, &d, e))
		return false;
	*actor = actor_of(id, &d);
	return true;
}

bool actor_is_root(const struct actor *actor)
{
	return str_equal(actor->id, ROOT_AGENT);
}

bool actor_require_root(const struct actor *actor, const char *what, struct err *e)
{
	return actor_is_root(actor) ||
	       err_set(e, ERR_REFUSED, "only the workspace's owner may %s; ask them", what);
}

bool actor_may_change(const struct actor *actor, const char *owner)
{
	return actor->grant == GRANT_RW && !actor->task_id &&
	       (!owner || str_equal(owner, actor->id));
}

const char *agent_new_id(struct arena *a, const char *role)
{
	const char *suffix = id_random(a, ID_RANDOM_LENGTH);

	if (!role)
		return str_format(a, "a-%s", suffix);
	return str_format(a, "a-%.*s-%s", ROLE_SLUG_MAX, text_slug(a, role), suffix);
}

const char *agent_new_token(struct arena *a)
{
	return str_format(a, TOKEN_PREFIX "%s",
			  id_random_hex(a, TOKEN_LENGTH - strlen(TOKEN_PREFIX)));
}

static void save(struct txn *txn, const char *id, const struct doc *d)
{
	txn_put(txn, str_format(txn->ws->arena, "agents/%s.md", id), d->text);
}

void agent_create(struct txn *txn, const struct actor *agent, const char *parent, const char *token)
{
	struct arena *a = txn->ws->arena;
	struct doc d = doc_new_object(a, agent->id, "agent", str_or(parent, agent->id));

	doc_set_link(&d, "parent", parent);
	doc_set(&d, "grant", grant_names[agent->grant]);
	doc_set(&d, "role", agent->role);
	doc_set(&d, "token_hash", token ? digest_of(a, str_of(token)) : NULL);
	doc_set_link(&d, "task", agent->task_id);
	doc_set(&d, "attempt", agent->attempt);
	doc_append(&d, str_format(a, "# %s", str_or(agent->role, agent->id)));
	save(txn, agent->id, &d);
}

bool agent_require_active(const struct workspace *ws, const char *id, struct err *e)
{
	struct doc d;

	return agent_load(ws, id, &d, e) &&
	       (!doc_is_true(&d, "retired") ||
		err_set(e, ERR_REFUSED,
			"%s has been retired, and can no longer use dacli; stop working", id));
}

bool agent_retire(struct txn *txn, const char *id, struct err *e)
{
	struct doc d;

	if (!agent_load(txn->ws, id, &d, e))
		return e->kind == ERR_NOT_FOUND;
	doc_set(&d, "retired", "true");
	save(txn, id, &d);
	return true;
}

bool agent_retire_now(struct workspace *ws, const char *id, struct err *e)
{
	auto_txn struct txn txn = {0};

	return txn_begin(ws, &txn, e) && agent_retire(&txn, id, e) && txn_commit(&txn, e);
}

const char *token_pattern(struct arena *a)
{
	return str_format(a, TOKEN_PREFIX "[0-9a-f]{%zu}", TOKEN_LENGTH - strlen(TOKEN_PREFIX));
}
