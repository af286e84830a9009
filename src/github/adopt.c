#include "github/adopt.h"

#include "base/id.h"
#include "base/text.h"
#include "github/defuse.h"
#include "github/lookalikes.h"
#include "github/marker.h"
#include "plan/numbering.h"
#include "plan/task_create.h"
#include "plan/task_edit.h"
#include "store/lineage.h"
#include "store/task_query.h"

static const char *as_line(struct arena *a, const char *text)
{
	return text_inert(a, str_trim(str_of(defuse_undo(a, text))), TEXT_ONE_LINE);
}

bool heading_holds_criteria(const struct heading *heading, const char *section)
{
	return section ? heading_is(heading, section) : heading_is_acceptance(heading);
}

/* People also head a list with a line such as "**Acceptance criteria:**". */
static bool find_label(struct str body, const heading_list *headings, const char *section,
		       struct heading *label)
{
	struct str rest = body;

	*label = (struct heading){.level = 2, .end = body.len};
	while (str_next(&rest, '\n', &label->title)) {
		if (!heading_holds_criteria(label, section))
			continue;
		label->content = (size_t)(rest.ptr - body.ptr);
		vec_each (heading, headings)
			if (heading->start >= label->content && heading->start < label->end)
				label->end = heading->start;
		return true;
	}
	return false;
}

strv issue_criteria(struct arena *a, const char *body, const char *section)
{
	heading_list headings = markdown_headings(a, str_of(body), 0);
	checkbox_list boxes = {0};
	struct heading label;
	strv criteria = {0};
	bool headed = false;

	vec_each (heading, &headings) {
		if (!heading_holds_criteria(heading, section))
			continue;
		headed = true;
		markdown_checkboxes(a, str_of(body), heading, &boxes);
	}
	if (!headed && find_label(str_of(body), &headings, section, &label))
		markdown_checkboxes(a, str_of(body), &label, &boxes);
	vec_each (box, &boxes)
		if (*box->text)
			strv_push(a, &criteria, as_line(a, box->text));
	return strv_distinct(a, &criteria);
}

const char *issue_why_not_work(const struct issue *issue)
{
	if (issue->is_pull_request)
		return "is a pull request";
	if (!issue->is_open)
		return "is closed";
	return strstr(issue->body, MARKER_START) ? "was filed by dacli" : NULL;
}

struct adopter {
	struct workspace *ws;
	const struct actor *actor;
	const struct link *link;
	bool force;
	struct txn *txn;
	struct map mapped;	      /* from an issue's number, and from a marker, to its task */
	struct lookalikes candidates; /* unfinished, and with no issue */
	int next_seq;
};

static const char *issue_name(const struct adopter *d, int number)
{
	return str_format(d->ws->arena, "%s#%d", d->link->repo, number);
}

/* A task that cannot be read may be the one that has an issue. */
static bool survey(struct adopter *d, struct err *e)
{
	struct arena *a = d->ws->arena;
	task_summary_list summaries;
	strv projects;

	if (!projects_linked_to(d->ws, d->link->repo, &projects, e) ||
	    !task_census(d->ws, &summaries, e))
		return false;
	vec_each (summary, &summaries) {
		if (summary->shadowed || !strv_has(&projects, summary->file.project))
			continue;
		if (summary->facts.broken)
			return err_set(e, ERR_FAILED, "%s", task_problem(d->ws, summary));

		struct task *t = arena_new(a, struct task);
		if (!task_load(d->ws, &summary->file, t, e))
			return false;

		int number = mapping_get(&t->doc, d->link->repo);
		if (number) {
			map_put(&d->mapped, issue_name(d, number), t);
			continue;
		}
		map_put(&d->mapped, marker_for(d->ws, NULL, t->id), t);
		if (t->file.status != TASK_DONE && str_equal(t->file.project, d->link->project))
			lookalikes_add(&d->candidates, t);
	}
	return true;
}

/* Leaves it as ADOPTION_CREATED if no task is like it. */
static void match(struct adopter *d, const struct task_draft *draft, struct adopted *one)
{
	auto_arena struct arena scratch = {0};
	task_pointers alike = lookalikes_of(&d->candidates, &scratch, draft->title);
	struct task *same = NULL;
	struct task *similar = NULL;
	int same_count = 0;

	vec_each (t, &alike) {
		if (mapping_get(&(*t)->doc, d->link->repo))
			continue; /* an earlier issue has just been linked to it */
		if (str_is_nocase(str_of((*t)->title), draft->title) &&
		    !task_lacking_criteria(*t, &draft->criteria).len) {
			same = *t;
			same_count++;
		}
		similar = similar ? similar : *t;
	}
	if (same_count == 1)
		*one = (struct adopted){one->issue, same, ADOPTION_LINKED};
	else if (similar && !d->force)
		*one = (struct adopted){one->issue, similar, ADOPTION_DOUBTFUL};
}

static bool compose(struct adopter *d, const struct task_draft *draft, struct adopted *one,
		    struct err *e)
{
	struct arena *a = d->ws->arena;
	struct task *t = arena_new(a, struct task);

	if (!d->next_seq && !task_next_seq(d->ws, d->link->project, &d->next_seq, e))
		return false;
	*t = (struct task){.file = {.project = d->link->project, .seq = d->next_seq++},
			   .id = str_format(a, "t-%s", id_ulid(a))};
	if (!task_compose(a, d->actor, draft, t, e))
		return false;
	doc_mark_external(&t->doc, str_format(a, "github:%s", issue_name(d, one->issue->number)));
	one->task = t;
	return true;
}

static bool adopt(struct adopter *d, struct adopted *one, struct err *e)
{
	struct arena *a = d->ws->arena;
	const struct issue *issue = one->issue;
	const char *name = issue_name(d, issue->number);
	strv markers = issue->markers_count ? markers_in(a, issue->body) : (strv){0};

	one->task = map_get(&d->mapped, name);
	vec_each (marker, &markers)
		one->task = one->task ? one->task : map_get(&d->mapped, *marker);
	one->how = one->task ? ADOPTION_KNOWN : ADOPTION_CREATED;
	if (one->task && mapping_get(&one->task->doc, d->link->repo))
		return true;
	if (!one->task) {
		const char *title = as_line(a, issue->title);
		const struct task_draft draft = {
			.title = *title ? title : name,
			.context = str_trim(str_of(issue->body)).len ? issue->body : NULL,
			.criteria = issue_criteria(a, issue->body, NULL),
		};

		if (issue_why_not_work(issue))
			return err_set(e, ERR_REFUSED, "%s %s, so no task is made of it", name,
				       issue_why_not_work(issue));
		match(d, &draft, one);
		if (one->how == ADOPTION_DOUBTFUL)
			return true;
		if (!one->task && !compose(d, &draft, one, e))
			return false;
	}
	mapping_set(&one->task->doc, d->link->repo, issue->number);
	task_log(one->task, "%s %s, filed by %s",
		 one->how == ADOPTION_CREATED ? "pulled from" : "linked to", name, issue->author);
	task_save(d->txn, one->task);
	return true;
}

bool issues_adopt(struct workspace *ws, const struct actor *actor, const struct link *link,
		  bool force, adopted_list *list, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct adopter d = {
		ws, actor, link, force, &txn, .mapped = {ws->arena}, .candidates = {{ws->arena}}};

	if (!txn_begin(ws, &txn, e) || !survey(&d, e))
		return false;
	vec_each (one, list)
		if (!adopt(&d, one, e))
			return false;
	return txn_commit(&txn, e);
}

bool adoptions_require_certain(struct arena *a, const struct link *link, const adopted_list *list,
			       struct err *e)
{
	strv doubts = {0};
	int first = 0;

	vec_each (one, list) {
		if (one->how != ADOPTION_DOUBTFUL)
			continue;
		first = first ? first : one->issue->number;
		strv_push(a, &doubts,
			  str_format(a, "issue %d looks like task %s", one->issue->number,
				     one->task->file.name));
	}
	return !first ||
	       err_set(e, ERR_REFUSED,
		       "%s. If it is the same work, give the task the issue's title and criteria; "
		       "if not, run `dacli github pull %s --issue %d --force`",
		       strv_summary(a, &doubts), link->project, first);
}

bool issue_adopt(struct workspace *ws, const struct actor *actor, const struct link *link,
		 const struct issue *issue, struct task *t, enum adoption *how, struct err *e)
{
	struct adopted one = {issue};
	adopted_list list = {&one, 1};

	if (!issues_adopt(ws, actor, link, false, &list, e) ||
	    !adoptions_require_certain(ws->arena, link, &list, e))
		return false;
	*t = *one.task;
	*how = one.how;
	return true;
}
