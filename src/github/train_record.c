#include "github/train_record.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/fs.h"
#include "git/objects.h"
#include "store/sealed_plan.h"

#define PLAN_KIND "release"
#define AUTHORITY_KEY "release_merge_authority"

enum {
	NAME_DIGITS = 16
};

static const char *path_of(struct arena *a, const struct train *train)
{
	const char *route =
		str_format(a, "%s\n%s\n%s", train->link.repo, train->source, train->target);

	return str_format(a, "plans/" PLAN_KIND "/train-%s.md",
			  digest_short(a, str_of(route), NAME_DIGITS));
}

bool train_load(const struct workspace *ws, struct train *train, struct err *e)
{
	const char *path = workspace_path(ws, "%s", path_of(ws->arena, train));
	struct doc *d = &train->doc;

	*d = doc_new(ws->arena);
	if (!fs_exists(path))
		return true;
	if (!doc_load(ws->arena, path, d, e))
		return false;
	train->source_commit = doc_get(d, "source_sha");
	train->target_commit = doc_get(d, "target_sha");
	train->checks = doc_list(d, "required_checks");
	train->merge_commit = doc_get(d, "merge_sha");
	train->tasks = doc_list(d, "tasks");
	return (git_is_object_id(str_or(train->source_commit, "")) &&
		git_is_object_id(str_or(train->target_commit, "")) &&
		str_to_int(str_of(doc_get(d, "required_reviews")), &train->reviews) &&
		str_to_int(str_of(doc_get(d, "pull")), &train->pull)) ||
	       err_set(e, ERR_FAILED,
		       "%s is damaged; restore it, or delete it and give the gates again", path);
}

const char *train_plan(struct arena *a, const struct train *train, struct datum *plan)
{
	put_text(plan, "schema", "release-train/v1");
	put_text(plan, "project", train->link.project);
	put_text(plan, "repo", train->link.repo);
	put_text(plan, "source", train->source);
	put_text(plan, "source_sha", train->source_commit);
	put_text(plan, "target", train->target);
	put_text(plan, "target_sha", train->target_commit);
	put_list(plan, "required_checks", train->checks.items);
	put_int(plan, "required_reviews", train->reviews);
	return plan_id(a, plan);
}

static void log_step(struct doc *d, const char *text)
{
	doc_append_to(d, "Log", str_format(d->arena, "- %s %s", clock_stamp(d->arena), text));
}

bool train_save(struct workspace *ws, struct train *train, struct err *e)
{
	struct arena *a = ws->arena;
	struct datum *plan = datum_object(a);
	const char *id = train_plan(a, train, plan);
	auto_txn struct txn txn = {0};
	struct doc *d = &train->doc;
	const struct str before = d->text;

	if (!str_equal(doc_get(d, "plan"), id))
		log_step(d, str_format(a, "plan %s", id));
	if (train->merge_commit && !str_equal(doc_get(d, "merge_sha"), train->merge_commit))
		log_step(d, str_format(a, "%s landed as %s by #%d; tasks: %s", train->source_commit,
				       train->merge_commit, train->pull,
				       str_join(a, train->tasks.items, ", ")));
	doc_set(d, "plan", id);
	doc_set(d, "source", train->source);
	doc_set(d, "source_sha", train->source_commit);
	doc_set(d, "target", train->target);
	doc_set(d, "target_sha", train->target_commit);
	doc_set_list(d, "required_checks", train->checks.items);
	doc_set_int(d, "required_reviews", train->reviews);
	doc_set_int(d, "pull", train->pull);
	doc_set(d, "merge_sha", train->merge_commit);
	doc_set_list(d, "tasks", train->tasks.items);
	if (same_content(before, d->text))
		return true;
	if (!txn_begin(ws, &txn, e) || !plan_seal(&txn, PLAN_KIND, plan, NULL, &id, e))
		return false;
	txn_put(&txn, path_of(a, train), d->text);
	return txn_commit(&txn, e);
}

bool train_may_merge(const struct project *p)
{
	return doc_is_true(&p->doc, AUTHORITY_KEY);
}

bool train_set_authority(struct workspace *ws, const char *project, bool may_merge, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct project p;

	if (!txn_begin(ws, &txn, e) || !project_load(ws, project, &p, e))
		return false;
	doc_set(&p.doc, AUTHORITY_KEY, may_merge ? "true" : NULL);
	project_save(&txn, &p);
	return txn_commit(&txn, e);
}
