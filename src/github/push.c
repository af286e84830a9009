#include "github/push.h"

#include "base/clock.h"
#include "base/fs.h"
#include "github/comments.h"
#include "github/converge.h"

enum {
	/* An update replaces all labels, so after this long the issue is read again first. */
	LIST_FRESH_MS = 60 * 1000,
	PROGRESS_EVERY = 50,
};

#define MISSING "missing"

struct push {
	struct outlet o;
	struct workspace *ws;
	const struct push_options *options;
	struct postings postings;
	struct issue_index index;
	int64_t listed_ms;
	int created, last_created;
};

static bool read_issues(struct push *p, struct err *e)
{
	p->listed_ms = clock_steady_ms();
	return issues_read(p->o.gh, &p->o.link, "state=all", &p->index, e);
}

static struct issue *find_issue(const struct push *p, const struct posting *one)
{
	struct issue *issue = issues_by_number(&p->index, one->mapped);

	issue = issue ? issue : issues_by_marker(&p->index, one->draft.marker);
	vec_each (marker, &one->former_markers)
		issue = issue ? issue : issues_by_marker(&p->index, *marker);
	if (issue || one->kind != POSTING_TASK || !p->options->adopted)
		return issue;
	vec_each (adopted, p->options->adopted)
		if (adopted->how == ADOPTION_LINKED && str_equal(adopted->task->id, one->task->id))
			return issues_by_number(&p->index, adopted->issue->number);
	return NULL;
}

/* An issue may have been deleted because of what it said, so none is filed again unasked. */
static bool place(struct push *p, struct posting *one, struct err *e)
{
	one->issue = find_issue(p, one);
	if (one->issue) {
		one->action = one->issue->number == one->mapped ? NULL : "adopted";
		return true;
	}
	if (one->mapped && !p->options->recreate) {
		one->action = MISSING;
		return true;
	}
	if (!posting_create(&p->o, one, e))
		return err_wrap(e, "%s", one->name);
	p->last_created = one->issue->number;
	if (++p->created % PROGRESS_EVERY == 0 && !p->ws->dry_run)
		report_step(p->ws->report, "%d issues filed", p->created);
	return true;
}

static bool yield_to(struct push *p, struct posting *one, struct issue *older, struct err *e)
{
	struct arena *a = p->ws->arena;
	struct datum *fields = datum_object(a);
	const char *path = link_path(a, &p->o.link, "issues/%d", one->issue->number);

	put_text(fields, "body", str_format(a, "Duplicate of #%d", older->number));
	put_text(fields, "state", "closed");
	put_text(fields, "state_reason", "not_planned");
	put_list(fields, "labels", ARGV("duplicate"));
	one->issue = older;
	one->action = "adopted";
	return outlet_send(&p->o, &(struct outward){"PATCH", path, .fields = fields}, NULL, e);
}

/*
 * No lock reaches another clone. But numbers have no gaps, so one that this push did not get means
 * that someone else was filing too. Of two issues with one marker, the older stays.
 */
static bool settle_twins(struct push *p, struct err *e)
{
	if (p->last_created <= p->index.last_number + p->created)
		return true;
	if (!read_issues(p, e))
		return false;
	vec_each (one, &p->postings.list) {
		struct issue *oldest = issues_by_marker(&p->index, one->draft.marker);

		if (str_equal(one->action, "created") && oldest &&
		    oldest->number < one->issue->number && !yield_to(p, one, oldest, e))
			return false;
	}
	return true;
}

static bool update(struct push *p, struct posting *one, struct err *e)
{
	struct gh *gh = p->o.gh;
	bool is_stale = one->issue->number && clock_steady_ms() - p->listed_ms > LIST_FRESH_MS;

	if (!posting_is_behind(&p->o, one))
		return true;
	if ((!is_stale || issue_get(gh, &p->o.link, one->issue->number, &one->issue, e)) &&
	    posting_update(&p->o, one, e))
		return true;
	if (!p->o.is_observed || (gh->failure != GH_GONE && gh->failure != GH_MOVED))
		return err_wrap(e, "%s", one->name);
	one->action = MISSING;
	return true;
}

static bool send_all(struct push *p, struct err *e)
{
	posting_list *list = &p->postings.list;

	vec_each (one, list)
		if (one->kind != POSTING_COMMENT && !place(p, one, e))
			return false;
	if (!settle_twins(p, e))
		return false;
	vec_each (one, list)
		if (one->issue && !update(p, one, e))
			return false;
	return comments_post(&p->o, &p->index, list, e);
}

static void describe_withheld(const struct push *p, const char *what, int count, struct datum *rows)
{
	if (!count)
		return;

	struct datum *row = push_object(rows);
	put_text(row, "what", what);
	put_int(row, "count", count);
	put_text(row, "reason", outlet_why_withheld(&p->o));
}

static void describe(const struct push *p, struct datum *result)
{
	struct datum *rows = put_array(result, "changes");
	struct datum *withheld = put_array(result, "withheld");
	strv missing = {0};
	int unchanged = 0;

	vec_each (one, &p->postings.list) {
		int number = one->issue ? one->issue->number : one->mapped;

		unchanged += !one->action && one->issue;
		if (!one->action)
			continue;
		if (str_equal(one->action, MISSING))
			strv_push(p->ws->arena, &missing, one->name);

		struct datum *row = push_object(rows);
		put_text(row, "action", one->action);
		put_text(row, "kind", posting_kind_names[one->kind]);
		put_text(row, "name", one->name);
		if (number)
			put_int(row, "issue", number);
	}
	put_int(result, "unchanged", unchanged);
	describe_withheld(p, "contexts", p->postings.withheld_contexts, withheld);
	describe_withheld(p, "findings", p->postings.withheld_findings, withheld);
	describe_withheld(p, "decisions", p->postings.withheld_decisions, withheld);
	if (missing.len)
		report_warning(
			p->ws->report,
			"the issue of %s was deleted or transferred; --recreate files another",
			strv_summary(p->ws->arena, &missing));
}

bool github_push(struct gh *gh, const struct link *link, const struct push_options *options,
		 struct datum **result, struct err *e)
{
	struct push p = {.ws = gh->ws, .options = options};
	bool wants_internal = options->include_internal || options->choice.findings_as_issues;
	auto_close int lock = -1;
	struct err unsaved;

	/* The files are read under the lock, so that they hold what the push before it stored. */
	if (!issues_lock(p.ws, link, &lock, e) ||
	    !outlet_open(gh, link, options->include_internal, &p.o, e) ||
	    (wants_internal && !outlet_require_internal(&p.o, e)) ||
	    !postings_gather(&p.o, &options->choice, &p.postings, e) || !read_issues(&p, e))
		return false;
	*result = datum_object(p.ws->arena);
	put_text(*result, "project", link->project);
	put_text(*result, "repo", link->repo);
	put_text(*result, "visibility", p.o.visibility);
	put_text(*result, "policy", outlet_policy(&p.o));
	if (p.ws->dry_run)
		p.o.preview = put_array(*result, "requests");

	bool sent = send_all(&p, e);
	describe(&p, *result);
	/* Once, at the end: after a crash the markers say the same. */
	return postings_save_mappings(p.ws, link, &p.postings.list, sent ? e : &unsaved) && sent;
}
