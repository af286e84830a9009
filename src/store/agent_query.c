#include "store/agent_query.h"

#include "base/digest.h"
#include "store/index.h"

enum field_name {
	ID,
	GRANT,
	ROLE,
	TASK,
	PARENT,
	CREATED,
	RETIRED,
	FIELD_COUNT,
};

/* One that is broken has no grant. */
static void add_agent(struct index *ix, const struct index_entry *entry)
{
	const struct doc d = entry->doc ? *entry->doc : doc_new(entry->ws->arena);
	const struct actor actor = actor_of(entry->name, &d);
	const char *fields[FIELD_COUNT] = {
		[ID] = actor.id,
		[GRANT] = entry->doc ? grant_names[actor.grant] : NULL,
		[ROLE] = actor.role,
		[TASK] = actor.task_id,
		[PARENT] = doc_link(&d, "parent"),
		[CREATED] = doc_get(&d, "created"),
		[RETIRED] = doc_is_true(&d, "retired") ? "true" : NULL,
	};

	sql_run(ix, "INSERT INTO agent VALUES(?,?,?,?)", "lttb", entry->row, actor.id,
		doc_get(&d, "token_hash"), fields_pack(d.arena, fields, FIELD_COUNT));
}

static struct index *agent_index(const struct workspace *ws)
{
	static const char *const REMOVALS[] = {"DELETE FROM agent WHERE row=?", NULL};
	static const struct collection AGENTS = {
		.name = "agents",
		.schema = "CREATE TABLE agent(row INTEGER PRIMARY KEY,id,token_hash,fields);"
			  "CREATE INDEX by_token ON agent(token_hash)",
		.add = add_agent,
		.removals = REMOVALS,
	};

	return index_of(ws, &AGENTS);
}

static void refresh(struct index *ix)
{
	index_refresh(ix, "", &(shelf_list){&(struct shelf){"agents", .sees_edits = true}, 1});
}

bool agent_summaries(const struct workspace *ws, agent_summary_list *agents, struct err *e)
{
	struct index *ix = agent_index(ws);

	while (index_attempt(ix)) {
		*agents = (agent_summary_list){0};
		refresh(ix);
		for (struct query q = sql_query(ix, "SELECT fields FROM agent ORDER BY id", "");
		     sql_next(&q);) {
			const char *fields[FIELD_COUNT];
			struct actor unread;
			struct err problem;

			fields_unpack(ws->arena, sql_bytes(&q, 0), fields, FIELD_COUNT);
			const char *id = str_or(fields[ID], "");
			if (fields[GRANT])
				vec_push(ws->arena, agents,
					 {{id, str_equal(fields[GRANT], "rw") ? GRANT_RW : GRANT_RO,
					   fields[ROLE], fields[TASK]},
					  fields[PARENT],
					  fields[CREATED],
					  fields[RETIRED] != NULL});
			else if (index_first_mention(ix, id) &&
				 !actor_load(ws, id, &unread, &problem))
				report_warning(ws->report, "skipped %s", problem.text);
		}
	}
	return index_result(ix, e);
}

/* The index only suggests a file. What is in that file now decides. */
static bool find_holder(struct index *ix, const struct workspace *ws, const char *hash,
			const char **id, struct doc *d)
{
	struct query q =
		sql_query(ix, "SELECT id FROM agent WHERE token_hash=? ORDER BY id", "t", hash);
	struct err gone;

	*id = sql_next(&q) ? str_dup(ws->arena, sql_bytes(&q, 0)) : NULL;
	return *id && agent_load(ws, *id, d, &gone) && str_equal(doc_get(d, "token_hash"), hash);
}

static bool look_up_token(const struct workspace *ws, struct str token, bool *found,
			  const char **id, struct doc *d, struct err *e)
{
	const char *hash = digest_of(ws->arena, token);
	struct index *ix = agent_index(ws);

	while (index_attempt(ix)) {
		*found = find_holder(ix, ws, hash, id, d);
		if (!*found) {
			refresh(ix);
			*found = find_holder(ix, ws, hash, id, d);
		}
	}
	return index_result(ix, e);
}

/* Whether any identity, retired or not, has that token. */
static bool agent_has_token(const struct workspace *ws, struct str token, bool *found,
			    struct err *e)
{
	const char *id;
	struct doc d;

	return look_up_token(ws, token, found, &id, &d, e);
}

bool actor_from_token(const struct workspace *ws, const char *token, struct actor *actor,
		      struct err *e)
{
	const char *id = NULL;
	bool found = false;
	struct doc d;

	if (!token) {
		*actor = (struct actor){.id = ROOT_AGENT, .grant = GRANT_RW, .role = "root"};
		return true;
	}
	if (!*token)
		return err_set(e, ERR_REFUSED,
			       "DACLI_AGENT is set but empty; give it a token, or unset it");

	if (!look_up_token(ws, str_of(token), &found, &id, &d, e))
		return false;
	if (!found)
		return err_set(e, ERR_FAILED,
			       "the token in DACLI_AGENT is not known here; unset it");

	*actor = actor_of(id, &d);
	/* A run is known by its broker, so its token is worthless anywhere else. */
	return (!actor->task_id && !doc_is_true(&d, "retired")) ||
	       err_set(e, ERR_REFUSED,
		       "the token of %s is not valid here: it is retired, or belongs to a run; "
		       "unset DACLI_AGENT",
		       id);
}

static bool is_token_digit(char c)
{
	return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
}

bool agent_tokens_in(const struct workspace *ws, const char *text, struct secrets *secrets,
		     struct err *e)
{
	while (*text) {
		struct str word = {text};
		bool known = false;

		while (is_token_digit(text[word.len]))
			word.len++;
		if (word.len == TOKEN_LENGTH && !agent_has_token(ws, word, &known, e))
			return false;
		if (known)
			secrets_add(secrets, word);
		text += word.len ? word.len : 1;
	}
	return true;
}
