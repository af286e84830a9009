#include "github/pulls.h"

#include <sys/param.h>

#include "base/interrupt.h"
#include "git/objects.h"
#include "github/linking.h"
#include "github/rollup.h"

enum {
	/* GitHub gives a query ten seconds, and checks are slow to gather. */
	BRANCHES_PER_QUERY = 25,
	FIRST_PAUSE_MS = 250,
	LAST_PAUSE_MS = 16 * 1000,
};

const char *const check_state_names[] = {"absent", "passed", "stopped", "pending", "failed", NULL};
const char *const pull_state_names[] = {"open", "closed", "merged", NULL};

#define CHECKS_FIELDS "pageInfo{hasNextPage endCursor} nodes{" ROLLUP_FIELDS "}"

#define PULL_FRAGMENT                                                                              \
	"fragment pull on PullRequest{id number url body state isDraft isCrossRepository "         \
	"headRefName headRefOid baseRefName mergeCommit{oid} mergeStateStatus reviewDecision "     \
	"autoMergeRequest{enabledAt} commits(last:1){nodes{commit{oid "                            \
	"statusCheckRollup{contexts(first:100){" CHECKS_FIELDS "}}}}}}"

#define CHECKS_QUERY                                                                               \
	"query CommitChecks($owner:String!,$name:String!,$oid:GitObjectID!,$after:String){"        \
	"repository(owner:$owner,name:$name){object(oid:$oid){...on Commit{"                       \
	"statusCheckRollup{contexts(first:100,after:$after){" CHECKS_FIELDS "}}}}}}"

static struct datum *variables_for(struct arena *a, const struct link *link)
{
	struct datum *variables = datum_object(a);
	size_t slash = strcspn(link->repo, "/");

	put_bytes(variables, "owner", (struct str){link->repo, slash});
	put_text(variables, "name", link->repo + slash + 1);
	return variables;
}

/* It goes to git, as an argument. */
static const char *commit_at(struct arena *a, const json_t *object, const char *key)
{
	const char *oid = js_copy(a, object, key);

	return oid && git_is_object_id(oid) ? oid : NULL;
}

static bool read_checks(struct gh *gh, const struct link *link, const json_t *node,
			struct pull *pull, struct err *e)
{
	struct arena *a = gh->ws->arena;
	const json_t *commit = json_object_get(
		json_array_get(js_dig(node, ARGV("commits", "nodes")), 0), "commit");
	const json_t *contexts = js_dig(commit, ARGV("statusCheckRollup", "contexts"));
	const json_t *nodes = json_object_get(contexts, "nodes");

	/* The last commit that GitHub lists is not always the head. */
	if (!str_equal(js_get(commit, "oid"), pull->head_commit))
		return true;
	if (json_is_true(js_dig(contexts, ARGV("pageInfo", "hasNextPage")))) {
		struct datum *variables = variables_for(a, link);

		put_text(variables, "oid", pull->head_commit);
		if (!gh_query_list(gh, CHECKS_QUERY, variables,
				   ARGV("repository", "object", "statusCheckRollup", "contexts"),
				   &nodes, e))
			return false;
	}
	rollup_read(a, nodes, pull);
	return true;
}

static bool read_pull(struct gh *gh, const struct link *link, const json_t *node, struct pull *pull,
		      struct err *e)
{
	struct arena *a = gh->ws->arena;
	int state = str_index(ARGV("OPEN", "CLOSED", "MERGED"), str_or(js_get(node, "state"), ""));

	*pull = (struct pull){
		.number = (int)js_get_int(node, "number"),
		.state = (enum pull_state)state,
		.node_id = js_copy(a, node, "id"),
		.url = js_copy(a, node, "url"),
		.body = str_or(js_copy(a, node, "body"), ""),
		.head = js_copy(a, node, "headRefName"),
		.base = js_copy(a, node, "baseRefName"),
		.head_commit = commit_at(a, node, "headRefOid"),
		.merge_commit = commit_at(a, json_object_get(node, "mergeCommit"), "oid"),
		.is_draft = json_is_true(json_object_get(node, "isDraft")),
		.auto_merges = json_is_object(json_object_get(node, "autoMergeRequest")),
		.merge_state = js_copy(a, node, "mergeStateStatus"),
		.review = js_copy(a, node, "reviewDecision"),
	};
	if (state < 0 || !pull->url || !pull->head || !pull->base || !pull->head_commit)
		return err_set(e, ERR_FAILED,
			       "GitHub described a pull request only in part; retry");
	return read_checks(gh, link, node, pull, e);
}

/* `nodes` has the newest first. */
static const json_t *choose(const json_t *nodes)
{
	const json_t *newest = NULL;

	for (size_t i = 0; i < json_array_size(nodes); i++) {
		const json_t *node = json_array_get(nodes, i);

		if (!json_is_false(json_object_get(node, "isCrossRepository")))
			continue;
		if (str_equal(js_get(node, "state"), "OPEN"))
			return node;
		newest = newest ? newest : node;
	}
	return newest;
}

static bool find_some(struct gh *gh, const struct link *link, const strv *branches,
		      struct map *pulls, struct err *e)
{
	struct arena *a = gh->ws->arena;
	struct datum *variables = variables_for(a, link);
	struct buf parameters = {a};
	struct buf fields = {a};
	const json_t *data;

	for (size_t i = 0; i < branches->len; i++) {
		put_text(variables, str_format(a, "b%zu", i), branches->items[i]);
		buf_printf(&parameters, ",$b%zu:String!", i);
		buf_printf(&fields,
			   "b%zu:pullRequests(headRefName:$b%zu,first:10,"
			   "orderBy:{field:CREATED_AT,direction:DESC}){nodes{...pull}} ",
			   i, i);
	}
	if (!gh_query(gh,
		      str_format(a,
				 "query PullsOfBranches($owner:String!,$name:String!%s){"
				 "repository(owner:$owner,name:$name){%s}} " PULL_FRAGMENT,
				 buf_text(&parameters), buf_text(&fields)),
		      variables, &data, e))
		return false;
	for (size_t i = 0; i < branches->len; i++) {
		const json_t *nodes =
			js_dig(data, ARGV("repository", str_format(a, "b%zu", i), "nodes"));
		const json_t *node = choose(nodes);
		struct pull *pull = node ? arena_new(a, struct pull) : NULL;

		if (!json_is_array(nodes))
			return err_set(e, ERR_FAILED, "GitHub sent no pull requests of %s; retry",
				       link->repo);
		if (pull && !read_pull(gh, link, node, pull, e))
			return false;
		map_put(pulls, branches->items[i], pull);
	}
	return true;
}

bool pulls_find(struct gh *gh, const struct link *link, const strv *branches, struct map *pulls,
		struct err *e)
{
	if (!link_turn_to(gh, link, e))
		return false;
	*pulls = (struct map){gh->ws->arena};
	for (size_t done = 0; done < branches->len; done += BRANCHES_PER_QUERY) {
		const strv some = {branches->items + done,
				   MIN(branches->len - done, BRANCHES_PER_QUERY)};

		if (!find_some(gh, link, &some, pulls, e))
			return false;
	}
	return true;
}

bool pull_find(struct gh *gh, const struct link *link, const char *branch, const struct pull **pull,
	       struct err *e)
{
	struct map pulls;

	if (!pulls_find(gh, link, &(strv){&branch, 1}, &pulls, e))
		return false;
	*pull = map_get(&pulls, branch);
	return true;
}

bool pulls_exist_into(struct gh *gh, const struct link *link, const char *branch, bool *exist,
		      struct err *e)
{
	struct arena *a = gh->ws->arena;
	const json_t *pulls;

	if (!link_turn_to(gh, link, e))
		return false;
	if (!gh_get(gh,
		    link_path(a, link, "pulls?state=open&base=%s&per_page=1", gh_escape(a, branch)),
		    &pulls, e))
		return false;
	*exist = json_array_size(pulls);
	return true;
}

bool pull_is_unsettled(const struct pull *pull)
{
	return pull->state == PULL_OPEN && str_equal(pull->merge_state, "UNKNOWN");
}

bool pull_reread(struct gh *gh, const struct link *link, const struct pull **pull, struct err *e)
{
	const struct pull *before = *pull;

	for (int pause_ms = FIRST_PAUSE_MS; pause_ms <= LAST_PAUSE_MS; pause_ms *= 2) {
		const struct pull *now;

		if (!pull_find(gh, link, before->head, &now, e))
			return false;
		if (!now || now->number != before->number || !str_equal(now->base, before->base))
			return err_set(e, ERR_REFUSED,
				       "pull request #%d has just been replaced, or given another "
				       "base; see %s",
				       before->number, before->url);
		*pull = now;
		if (!pull_is_unsettled(now))
			return true;
		if (!interrupt_sleep(pause_ms, -1))
			return err_set(e, ERR_INTERRUPTED, "interrupted while waiting for GitHub");
	}
	return err_set(
		e, ERR_REFUSED,
		"GitHub cannot yet say whether pull request #%d may be merged; run this again",
		before->number);
}
