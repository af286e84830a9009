#include "land/authors.h"

#include "git/history.h"
#include "land/memo.h"
#include "run/attribution.h"
#include "store/config.h"

#define MEMO "authors"

enum {
	/* Reading fewer than this again takes less time than writing all of them down. */
	WORTH_KEEPING = 100,
	/* Commits read from before the oldest that matters, as dates tie and clocks are wrong. */
	MARGIN = 200,
};

struct reading {
	const struct repo *repo;
	struct arena *arena;
	const char *domain, *agent_key, *role_key, *run_key;
	bool names_people;
	authored_list *found;
};

static struct reading reading_into(const struct workspace *ws, const struct repo *repo,
				   authored_list *found)
{
	struct arena *a = ws->arena;

	*found = (authored_list){0};
	return (struct reading){repo,
				a,
				str_format(a, "@%s", config_text(ws, CONFIG_ATTRIBUTION_DOMAIN)),
				str_format(a, "%s:", trailer_key(ws, "Agent")),
				str_format(a, "%s:", trailer_key(ws, "Role")),
				str_format(a, "%s:", trailer_key(ws, "Run")),
				.found = found};
}

/* The last line with that key, anywhere: a squash indents trailers, or puts text after them. */
static const char *trailer_in(struct arena *a, const char *body, const char *key)
{
	struct str rest = str_of(body);
	struct str value = {0};

	for (struct str line; str_next(&rest, '\n', &line);) {
		line = str_trim(line);
		if (str_starts(line, key))
			value = str_trim(str_slice(line, strlen(key), line.len));
	}
	return value.len ? str_dup(a, value) : NULL;
}

/* From "<id> (<role>)". */
static const char *role_in(struct arena *a, const char *name)
{
	const char *open = strstr(name, " (");

	return open && str_ends(open, ")") ? str_dup(a, (struct str){open + 2, strlen(open) - 3})
					   : NULL;
}

static void add_commit(void *context, const struct commit_facts *facts)
{
	const struct reading *r = context;
	struct arena *a = r->arena;
	const char *body = strchrnul(facts->message, '\n');
	struct authored commit = {
		str_dup(a, str_of(facts->commit)), trailer_in(a, body, r->agent_key),
		.run = trailer_in(a, body, r->run_key), .is_merge = strchr(facts->parents, ' ')};

	commit.role = commit.agent ? trailer_in(a, body, r->role_key) : NULL;
	/* The domain may be one that people use too. */
	if (str_after(facts->email, "a-") && str_ends(facts->email, r->domain)) {
		const char *author = str_dup(
			a, (struct str){facts->email, strlen(facts->email) - strlen(r->domain)});

		if (!commit.role || !str_equal(author, commit.agent))
			commit.role = role_in(a, facts->name);
		commit.agent = author;
	}
	if (commit.run)
		commit.subject =
			str_dup(a, (struct str){facts->message, (size_t)(body - facts->message)});
	if (r->names_people)
		commit.person = str_dup(a, str_of(facts->known_as));
	vec_push(a, r->found, commit);
}

bool authors_of(const struct workspace *ws, const struct repo *repo, const strv *commits,
		authored_list *found, struct err *e)
{
	struct reading r = reading_into(ws, repo, found);

	r.names_people = true;
	return git_visit_commits(repo, ARGV("--no-walk"), commits, add_commit, &r, e);
}

/* A memo starts with these. */
enum {
	TIPS,
	SINCE, /* the time from which it is complete */
	HEAD_COUNT
};

/* It then has these for each commit. */
enum {
	COMMIT,
	AGENT,
	ROLE,
	RUN,
	SUBJECT,
	MERGE,
	FIELD_COUNT
};

static void keep(const struct workspace *ws, const char *basis, const strv *tips, long long since,
		 const authored_list *commits)
{
	auto_arena struct arena scratch = {0};
	strv fields = {0};

	strv_push(&scratch, &fields, str_join(&scratch, tips->items, " "));
	strv_push(&scratch, &fields, str_format(&scratch, "%lld", since));
	vec_each (c, commits)
		strv_extend(&scratch, &fields,
			    ARGV(c->commit, str_or(c->agent, ""), str_or(c->role, ""),
				 str_or(c->run, ""), str_or(c->subject, ""),
				 c->is_merge ? "m" : ""));
	memo_keep(ws, MEMO, basis, &fields);
}

static long long complete_since(const strv *memo)
{
	return strtoll(memo->items[SINCE], NULL, 10);
}

static const char *unless_empty(const char *text)
{
	return *text ? text : NULL;
}

static void note_commit(void *context, const struct commit_facts *facts)
{
	struct map *set = context;

	map_put(set, str_dup(set->arena, str_of(facts->commit)), set);
}

static void recall(const struct reading *r, const strv *memo, const struct map *left_out)
{
	for (size_t i = HEAD_COUNT; i + FIELD_COUNT <= memo->len; i += FIELD_COUNT) {
		const char **row = memo->items + i;

		if (!map_get(left_out, row[COMMIT]))
			vec_push(r->arena, r->found,
				 {row[COMMIT], unless_empty(row[AGENT]), unless_empty(row[ROLE]),
				  unless_empty(row[RUN]), *row[RUN] ? row[SUBJECT] : NULL,
				  .is_merge = *row[MERGE]});
	}
}

bool authors_of_history(const struct workspace *ws, const struct repo *repo, const strv *tips,
			const struct ref *oldest, authored_list *found, struct err *e)
{
	struct reading r = reading_into(ws, repo, found);
	long long since = oldest ? oldest->time : 0;
	strv sorted = strv_distinct(r.arena, tips);
	struct map changed = {r.arena};
	const char *basis;
	struct err pruned;

	if (!git_history_basis(repo, &basis, e))
		return false;
	basis = str_format(r.arena, "%s %s %s", r.domain, r.run_key, basis);
	strv_sort(&sorted);

	strv memo = memo_read(ws, MEMO, basis);
	if (memo.len && complete_since(&memo) > since)
		memo = (strv){0};

	strv known = strv_split(r.arena, memo.len ? memo.items[TIPS] : "", ' ');
	strv dropped = git_revisions_beyond(r.arena, &known, &sorted);
	if (!git_visit_commits(repo, NULL, &dropped, note_commit, &changed, &pruned))
		memo = known = (strv){0};

	strv added = git_revisions_beyond(r.arena, &sorted, &known);
	if (memo.len)
		since = complete_since(&memo);
	else if (since) /* a shorter history has no such commit, and is read whole */
		strv_push(r.arena, &added, str_format(r.arena, "^%s~%d", oldest->commit, MARGIN));
	if (!git_visit_commits(repo, since ? ARGV("--ignore-missing") : NULL, &added, add_commit,
			       &r, e))
		return false;

	bool is_outdated = changed.len + found->len >= WORTH_KEEPING;
	/* Where clocks were wrong, git may list a commit that the memo has too. */
	for (size_t i = 0; memo.len && i < found->len; i++)
		map_put(&changed, found->items[i].commit, &changed);
	recall(&r, &memo, &changed);
	if (is_outdated)
		keep(ws, basis, &sorted, since, found);
	return true;
}
