#include "team/routing.h"

#include <math.h>

#include "base/path.h"
#include "prose/wording.h"
#include "store/mentions.h"

enum {
	NOT_COVERED = -2,
	UNSCOPED = -1,
};

const char *route_pattern(struct arena *a, const char *written)
{
	return path_clean(a, written + strspn(written, "/"));
}

int route_literal_length(const char *pattern)
{
	return str_equal(pattern, ".") ? 0 : (int)strcspn(pattern, "*?");
}

/* The longest literal start among the patterns that match. A plain folder covers what is in it. */
static int closest_match(struct arena *a, const strv *patterns, const char *path)
{
	int best = NOT_COVERED;

	vec_each (written, patterns) {
		const char *pattern = route_pattern(a, *written);

		if (pattern && (path_matches(pattern, path) || str_equal(pattern, ".") ||
				path_within(path, pattern))) {
			int literal = route_literal_length(pattern);

			best = literal > best ? literal : best;
		}
	}
	return best;
}

static int specificity(struct arena *a, const struct role *role, const char *path)
{
	if (closest_match(a, &role->out_of_scope, path) != NOT_COVERED)
		return NOT_COVERED;
	return role->scope.len ? closest_match(a, &role->scope, path) : UNSCOPED;
}

/* The lowest keys come first, and then the name decides. */
struct ranked {
	const struct role *role;
	double keys[3];
};

typedef VEC(struct ranked) ranking;

static int compare_ranked(const void *x, const void *y)
{
	const struct ranked *first = x;
	const struct ranked *second = y;

	for (size_t i = 0; i < COUNT_OF(first->keys); i++)
		if (first->keys[i] != second->keys[i])
			return first->keys[i] < second->keys[i] ? -1 : 1;
	return strcmp(first->role->name, second->role->name);
}

strv route_owners(struct arena *a, const role_list *roles, const char *path)
{
	ranking ranks = {0};
	strv owners = {0};

	vec_each (role, roles) {
		int closeness = specificity(a, role, path);

		if (closeness != NOT_COVERED)
			vec_push(a, &ranks, {role, {-closeness}});
	}
	vec_sort(&ranks, compare_ranked);
	vec_each (rank, &ranks)
		strv_push(a, &owners, rank->role->name);
	return owners;
}

strv route_closest_owners(struct arena *a, const role_list *roles, const char *path)
{
	strv owners = {0};
	int best = 0;

	vec_each (role, roles) {
		int closeness = specificity(a, role, path);

		if (closeness > best)
			owners = (strv){0};
		if (closeness >= best) {
			strv_push(a, &owners, role->name);
			best = closeness;
		}
	}
	return owners;
}

/* Breadth first, so each name that `from` reaches is mapped to a shortest chain. */
static struct map chains_from(struct arena *a, const role_list *roles, const char *from)
{
	struct map by_name = {a};
	struct map chains = {a};
	strv *start = arena_new(a, strv);
	strv queue = {0};

	vec_each (role, roles)
		map_put(&by_name, role->name, role);
	strv_push(a, start, from);
	map_put(&chains, from, start);
	strv_push(a, &queue, from);
	for (size_t i = 0; i < queue.len; i++) {
		const struct role *role = map_get(&by_name, queue.items[i]);
		const strv *so_far = map_get(&chains, queue.items[i]);

		if (!role)
			continue;
		vec_each (next, &role->escalate_to) {
			if (map_get(&chains, *next))
				continue;

			strv *chain = arena_new(a, strv);
			strv_extend(a, chain, so_far->items);
			strv_push(a, chain, *next);
			map_put(&chains, *next, chain);
			strv_push(a, &queue, *next);
		}
	}
	return chains;
}

strv route_chain(struct arena *a, const role_list *roles, const char *from, const strv *owners)
{
	struct map chains = chains_from(a, roles, from);
	const strv *best = NULL;

	vec_each (owner, owners) {
		const strv *chain = map_get(&chains, *owner);

		if (chain && (!best || chain->len < best->len))
			best = chain;
	}
	best = best ? best : map_get(&chains, ROLE_HUMAN);
	return best ? *best : (strv){0};
}

bool route_find(const struct workspace *ws, const char *path, const char *from,
		struct path_route *route, struct err *e)
{
	struct arena *a = ws->arena;
	const char *clean = path_clean(a, path);
	struct role origin;
	role_list roles;

	if (clean && path_within(clean, ws->root))
		clean = path_clean(a, str_format(a, ".%s", clean + strlen(ws->root)));
	if (!clean || *clean == '/')
		return err_set(e, ERR_USAGE,
			       "%s is outside the repository; give a path from its root", path);
	if ((from && !role_load(ws, from, &origin, e)) || !role_load_all(ws, false, &roles, e))
		return false;
	*route = (struct path_route){clean, route_owners(a, &roles, clean)};
	if (from)
		route->chain = route_chain(a, &roles, from, &route->owners);
	return true;
}

const char *kind_of_title(struct arena *a, const char *title)
{
	static const char *const VERBS[][2] = {
		{"implementer",
		 "fix implement add build write create refactor remove update repair migrate"},
		{"reviewer", "review audit verify inspect validate assess"},
		{"researcher",
		 "research investigate spike explore study survey evaluate analyse analyze"},
		{"planner", "plan decompose estimate prioritise prioritize schedule triage"},
		{"designer", "design prototype sketch architect wireframe redesign"},
	};
	strv first = wording_keywords(a, str_dup(a, (struct str){title, strcspn(title, " ")}), 1);

	for (size_t i = 0; first.len && i < COUNT_OF(VERBS); i++) {
		strv verbs = strv_split(a, VERBS[i][1], ' ');

		if (strv_has(&verbs, first.items[0]))
			return VERBS[i][0];
	}
	return NULL;
}

int role_cost_tier(const struct role *role)
{
	static const char *const CHEAPEST_FIRST[] = {"haiku", "sonnet", "opus"};

	if (role->cost_tier)
		return role->cost_tier;
	for (size_t i = 0; role->model && i < COUNT_OF(CHEAPEST_FIRST); i++)
		if (strcasestr(role->model, CHEAPEST_FIRST[i]))
			return (int)i + 1;
	return COST_TIER_UNSET;
}

static void choose_kind(const struct task *t, const struct project *project, const char *given,
			struct assignment *assignment)
{
	strv allowed = doc_list(&project->doc, "phase_allows");
	const char *const sources[][2] = {
		{"flag", given},
		{"task", doc_choice(&t->doc, "role_kind", role_kind_names)},
		{"title", kind_of_title(t->doc.arena, t->title)},
		{"phase", allowed.len ? allowed.items[0] : NULL},
		{"default", "implementer"},
	};
	size_t i = 0;

	while (!sources[i][1])
		i++;
	assignment->kind_source = sources[i][0];
	assignment->kind = sources[i][1];
}

/* The title's words that describe the role too, and the task's paths that are in its scope. */
static int affinity(const struct role *role, const struct task *t)
{
	struct arena *a = t->doc.arena;
	strv wanted = wording_stems(a, t->title);
	strv offered =
		wording_stems(a, str_format(a, "%s %s %s", role->name, str_or(role->summary, ""),
					    str_join(a, role->capability_tags.items, " ")));
	strv paths = paths_mentioned(
		a, str_of(str_format(a, "%s\n%s", t->title, str_or(task_description(t), ""))));
	int score = 0;

	strv_extend(a, &paths, doc_list(&t->doc, "claims").items);
	vec_each (stem, &wanted)
		score += strv_has_sorted(&offered, *stem);
	vec_each (path, &paths)
		score += specificity(a, role, *path) > UNSCOPED;
	return score;
}

/* Appends those of that kind that take so many points, the cheapest first. */
static void add_fitting(const role_list *roles, const struct task *t, const char *kind,
			double points, role_list *fitting)
{
	struct arena *a = t->doc.arena;
	ranking ranks = {0};

	vec_each (role, roles) {
		double capacity = role->max_points > 0 ? role->max_points : INFINITY;

		if (str_equal(role->kind, kind) && capacity >= points)
			vec_push(a, &ranks,
				 {role, {role_cost_tier(role), -affinity(role, t), capacity}});
	}
	vec_sort(&ranks, compare_ranked);
	vec_each (rank, &ranks)
		vec_push(a, fitting, *rank->role);
}

role_list route_candidates(const struct workspace *ws, const struct project *project,
			   const struct task *t)
{
	strv allowed = doc_list(&project->doc, "phase_allows");
	role_list candidates = {0};
	struct assignment own;
	struct err unreadable;
	role_list roles;
	strv kinds = {0};

	if (!role_load_all(ws, false, &roles, &unreadable) || !roles.len)
		return candidates;
	choose_kind(t, project, NULL, &own);
	strv_push(ws->arena, &kinds, own.kind);
	strv_push_unique(ws->arena, &kinds, "implementer");
	vec_each (kind, &allowed)
		strv_push_unique(ws->arena, &kinds, *kind);
	vec_each (kind, &kinds)
		add_fitting(&roles, t, *kind, 0, &candidates);
	return candidates;
}

bool route_assign(const struct workspace *ws, const struct task *t, const char *kind,
		  struct assignment *assignment, struct err *e)
{
	struct estimate estimate;
	struct project project;
	struct err gate;
	role_list roles;

	if (!task_estimate(t, &estimate))
		return err_set(e, ERR_REFUSED,
			       "%s has no estimate, so no role can be sized to it; give it one "
			       "with `dacli task estimate`",
			       t->file.name);
	if (!project_load(ws, t->file.project, &project, e) || !role_load_all(ws, false, &roles, e))
		return false;
	*assignment = (struct assignment){.points = estimate_expected(&estimate)};
	choose_kind(t, &project, kind, assignment);
	add_fitting(&roles, t, assignment->kind, assignment->points, &assignment->fitting);
	if (!assignment->fitting.len)
		return err_set(e, ERR_REFUSED,
			       "no role of kind %s takes %.1f points; split %s, or run `dacli role "
			       "add <name> --kind %s`",
			       assignment->kind, assignment->points, t->file.name,
			       assignment->kind);
	if (!role_may_take(assignment->fitting.items, &project, t, &gate))
		report_warning(ws->report, "a launch would be refused: %s", gate.text);
	return true;
}
