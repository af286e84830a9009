#include "github/train.h"

#include "base/fs.h"
#include "git/objects.h"
#include "git/push.h"
#include "git/remote.h"
#include "github/issues.h"
#include "github/train_gates.h"
#include "plan/projects.h"
#include "run/attribution.h"

struct journey {
	const struct train_request *request;
	struct workspace *ws;
	struct outlet outlet;
	struct repo repo;
	struct train train;
	const struct pull *pull; /* the train's own, or NULL */
	const char *source_now, *target_now;
	const char *obstacle;
	const char *kept_because; /* of the source branch */
	bool source_deleted;
};

static bool check_request(const struct train_request *request, struct err *e)
{
	if (!branch_name_is_valid(request->source) || !branch_name_is_valid(request->target) ||
	    str_equal(request->source, request->target))
		return err_set(e, ERR_USAGE, "--source and --target must name two branches");
	return !request->merge || train_may_merge(request->project) ||
	       err_set(e, ERR_REFUSED,
		       "dacli may not merge trains of %s; leave out --merge, or run `dacli release "
		       "train authority --project %s --allow-merge`",
		       request->project->slug, request->project->slug);
}

static bool is_under_way(const struct train *train)
{
	return train->source_commit && !train->merge_commit;
}

/* One whose number was not saved in time is known by its commit. */
static bool is_its_own(const struct train *train, const struct pull *pull)
{
	return is_under_way(train) &&
	       (train->pull ? train->pull == pull->number
			    : pull->state == PULL_MERGED && str_equal(pull->base, train->target) &&
				      str_equal(pull->head_commit, train->source_commit));
}

static bool observe(struct journey *j, struct err *e)
{
	struct arena *a = j->ws->arena;
	struct train *train = &j->train;
	const struct pull *pull;

	if (!train_load(j->ws, train, e) ||
	    !remote_read(&j->repo, branch_ref(a, train->source), &j->source_now, e) ||
	    !remote_read(&j->repo, branch_ref(a, train->target), &j->target_now, e) ||
	    !pull_find(j->outlet.gh, &train->link, train->source, &pull, e))
		return false;
	if (!pull || (pull->state != PULL_OPEN && !is_its_own(train, pull)))
		return true;
	j->pull = pull;
	return pull->state != PULL_OPEN || str_equal(pull->base, train->target) ||
	       err_set(e, ERR_REFUSED, "%s already has a pull request into %s; close %s first",
		       train->source, pull->base, pull->url);
}

static bool require_something_new(struct journey *j, struct err *e)
{
	const struct train *train = &j->train;
	const json_t *comparison;

	if (!gh_get(j->outlet.gh,
		    link_path(j->ws->arena, &train->link, "compare/%s...%s?per_page=1",
			      j->target_now, j->source_now),
		    &comparison, e))
		return false;
	return js_get_int(comparison, "ahead_by") > 0 ||
	       err_set(e, ERR_REFUSED, "%s has all of %s on GitHub; push something to promote",
		       train->target, train->source);
}

static bool require_unmoved(const struct journey *j, const char *name, const char *planned,
			    const char *now, struct err *e)
{
	return str_equal(planned, now) ||
	       err_set(e, ERR_REFUSED,
		       "%s has moved from %s to %s since the train was planned; review that, then "
		       "add --restart",
		       name, git_short(j->ws->arena, planned), git_short(j->ws->arena, now));
}

/* Gates are only ever added, until the train lands or its pull request is closed. */
static bool plan(struct journey *j, struct err *e)
{
	const struct train_request *request = j->request;
	struct train *train = &j->train;
	bool goes_on = is_under_way(train) && !(j->pull && j->pull->state == PULL_CLOSED);

	if (!j->source_now || !j->target_now)
		return err_set(e, ERR_NOT_FOUND, "%s has no branch %s; push it", train->link.repo,
			       j->source_now ? train->target : train->source);
	if (goes_on && !request->restart &&
	    !(require_unmoved(j, train->source, train->source_commit, j->source_now, e) &&
	      require_unmoved(j, train->target, train->target_commit, j->target_now, e)))
		return false;
	if (j->pull && j->pull->state != PULL_OPEN)
		j->pull = NULL;
	if (!j->pull && !require_something_new(j, e))
		return false;
	if (!goes_on)
		*train = (struct train){train->link, train->source, train->target,
					.doc = train->doc};
	train->source_commit = j->source_now;
	train->target_commit = j->target_now;
	train->pull = j->pull ? j->pull->number : 0;
	train->reviews = request->reviews > train->reviews ? request->reviews : train->reviews;
	vec_each (check, &request->checks)
		strv_push_unique(j->ws->arena, &train->checks, *check);
	strv_sort(&train->checks);
	return txn_note_effect(j->ws, e) && train_save(j->ws, train, e);
}

static bool open_pull(struct journey *j, struct err *e)
{
	struct arena *a = j->ws->arena;
	struct train *train = &j->train;
	const struct pull_draft draft = {
		train->source,
		train->target,
		train->source_commit,
		str_format(a, "Promote %s to %s", train->source, train->target),
		"Opened by `dacli release train`, which merges only the commit that it planned.",
		.about = "train"};

	if (!pull_create(&j->outlet, &draft, &j->pull, e))
		return false;
	train->pull = j->pull ? j->pull->number : 0;
	return train_save(j->ws, train, e);
}

static bool try_to_merge(struct journey *j, struct err *e)
{
	const struct train *train = &j->train;

	if (j->request->merge && pull_is_unsettled(j->pull) &&
	    !pull_reread(j->outlet.gh, &train->link, &j->pull, e))
		return false;
	if (!require_unmoved(j, train->source, train->source_commit, j->pull->head_commit, e) ||
	    !train_judge(j->outlet.gh, train, j->pull, &j->obstacle, e))
		return false;
	if (!j->request->merge)
		return true;
	if (j->obstacle)
		return j->ws->dry_run ||
		       err_set(e, ERR_REFUSED, "%s; run this again once that is settled",
			       j->obstacle);
	return pull_merge(&j->outlet, &(struct pull_merge){train->source_commit, MERGE_COMMIT},
			  &j->pull, e);
}

static bool find_reason_to_keep(struct journey *j, const char *landed, struct err *e)
{
	struct arena *a = j->ws->arena;
	const struct train *train = &j->train;
	const char *name = gh_escape(a, train->source);
	const json_t *branch;
	bool is_base;

	if (!gh_get(j->outlet.gh, link_path(a, &train->link, "branches/%s", name), &branch, e) ||
	    !pulls_exist_into(j->outlet.gh, &train->link, train->source, &is_base, e))
		return false;
	if (str_equal(train->source, js_get(j->outlet.repository, "default_branch")) ||
	    str_equal(train->source, project_landing(j->request->project).base))
		j->kept_because = "work lands on it";
	else if (!json_is_false(json_object_get(branch, "protected")))
		j->kept_because = "it is protected";
	else if (is_base)
		j->kept_because = "pull requests into it are open";
	else if (!str_equal(j->source_now, train->source_commit) ||
		 !git_contains(&j->repo, landed, train->source_commit))
		j->kept_because = "it has commits that the target lacks";
	return true;
}

/* GitHub may have done so itself, with the merge. */
static bool retire_source(struct journey *j, const char *landed, struct err *e)
{
	const struct train *train = &j->train;

	if (!remote_read(&j->repo, branch_ref(j->ws->arena, train->source), &j->source_now, e) ||
	    (j->source_now && !find_reason_to_keep(j, landed, e)))
		return false;
	j->source_deleted = !j->kept_because;
	return !j->source_now || j->kept_because ||
	       (outlet_confirm(&j->outlet, false, e) &&
		push_removal(&j->repo, train->source, train->source_commit, e));
}

/* GitHub's word that it merged is not taken for it. */
static bool settle(struct journey *j, struct err *e)
{
	struct train *train = &j->train;
	const struct pull *pull = j->pull;
	const char *landed;

	if (!str_equal(pull->head_commit, train->source_commit) ||
	    !str_equal(pull->base, train->target))
		return err_set(e, ERR_REFUSED,
			       "%s was merged, but not as planned; review it, and start the next "
			       "train with --restart",
			       pull->url);
	if (j->ws->dry_run)
		return true;
	if (!remote_fetch_branch(&j->repo, train->target, &landed, e))
		return false;
	if (!pull->merge_commit || !git_contains(&j->repo, landed, pull->merge_commit))
		return err_set(e, ERR_FAILED,
			       "GitHub calls %s merged, but %s lacks the merge; run this again, or "
			       "add --restart",
			       pull->url, train->target);
	if (!attribution_tasks(j->ws, &j->repo, train->target_commit, pull->merge_commit,
			       &train->tasks, e) ||
	    !retire_source(j, landed, e))
		return false;
	train->pull = pull->number;
	train->merge_commit = pull->merge_commit;
	return txn_note_effect(j->ws, e) && train_save(j->ws, train, e);
}

static bool is_merged(const struct journey *j)
{
	return j->pull && j->pull->state == PULL_MERGED;
}

static bool advance(struct journey *j, struct err *e)
{
	const struct train *train = &j->train;

	if (train->merge_commit && !j->request->restart &&
	    (!j->source_now || str_equal(j->source_now, train->source_commit)))
		return true;
	if (is_merged(j) && !j->request->restart)
		return settle(j, e);
	return plan(j, e) && (j->pull || open_pull(j, e)) && (!j->pull || try_to_merge(j, e)) &&
	       (!is_merged(j) || settle(j, e));
}

static const char *state_of(const struct journey *j)
{
	if (j->train.merge_commit)
		return "landed";
	if (!j->pull)
		return "planned";
	if (is_merged(j))
		return "merged";
	return j->obstacle ? "waiting" : "ready";
}

static void describe(const struct journey *j, struct datum *result)
{
	const struct train *train = &j->train;

	put_text(result, "plan", train_plan(j->ws->arena, train, result));
	put_text(result, "state", state_of(j));
	if (train->pull)
		put_int(result, "pull", train->pull);
	put_text(result, "url", j->pull ? j->pull->url : NULL);
	put_text(result, "obstacle", j->obstacle);
	put_text(result, "merge_sha", train->merge_commit);
	put_list(result, "tasks", train->tasks.items);
	put_bool(result, "source_deleted", j->source_deleted);
	put_text(result, "source_kept_because", j->kept_because);
}

bool train_run(struct gh *gh, const struct train_request *request, struct datum *result,
	       struct err *e)
{
	struct journey j = {request, gh->ws,
			    .train = {.source = request->source, .target = request->target}};
	const struct link *link = &j.train.link;
	auto_close int lock = -1;

	if (!check_request(request, e) || !link_of(request->project, &j.train.link, e) ||
	    !repo_open(j.ws->arena, j.ws->root, &j.repo, e) ||
	    !remote_require_named(&j.repo, link->repo, e) ||
	    !outlet_open(gh, link, false, &j.outlet, e) || !issues_lock(j.ws, link, &lock, e) ||
	    !observe(&j, e) || !advance(&j, e))
		return false;
	describe(&j, result);
	return true;
}
