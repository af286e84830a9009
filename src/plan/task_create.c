#include "plan/task_create.h"

#include <math.h>

#include "base/id.h"
#include "base/text.h"
#include "plan/claims.h"
#include "plan/depend.h"
#include "plan/numbering.h"
#include "plan/wording.h"

const char *criterion_for_check(struct arena *a, const char *command)
{
	return str_format(a, "%s exits 0", markdown_code(a, command));
}

static bool set_estimate(struct doc *d, const char *given, struct err *e)
{
	strv parts = strv_split(d->arena, given, ',');
	double points[3] = {0};
	bool valid = parts.len == COUNT_OF(points);

	for (size_t i = 0; valid && i < parts.len; i++) {
		char *end;

		points[i] = strtod(parts.items[i], &end);
		valid = !*end && isfinite(points[i]) && points[i] >= (i ? points[i - 1] : 0);
	}
	if (!valid)
		return err_set(
			e, ERR_USAGE,
			"the estimate '%s' must be three numbers o,m,p with 0 <= o <= m <= p",
			given);
	doc_set(d, "estimate",
		str_format(d->arena, "{optimistic: %g, probable: %g, pessimistic: %g}", points[0],
			   points[1], points[2]));
	return true;
}

static bool set_relations(struct task_finder *finder, const struct task_draft *draft,
			  struct task *t, struct err *e)
{
	const struct task_file *file = NULL;
	struct task parent;
	strv dependencies;

	if (!depend_canonical(finder, t->file.project, &draft->depends_on, &dependencies, e))
		return false;
	doc_set_list(&t->doc, "depends_on", dependencies.items);
	if (!draft->parent)
		return true;
	if (!task_finder_find(finder, draft->parent, t->file.project, &file, e) ||
	    !task_load(finder->ws, file, &parent, e))
		return err_wrap(e, "parent");
	doc_set_link(&t->doc, "parent", parent.id);
	return true;
}

static void write_body(const struct task_draft *draft, struct doc *d)
{
	struct buf boxes = {d->arena};

	doc_append(d, str_format(d->arena, "# %s", draft->title));
	doc_add_prose(d, "So that", draft->so_that);
	doc_add_prose(d, "Context", draft->context);
	vec_each (criterion, &draft->criteria)
		buf_printf(&boxes, "- [ ] %s\n", *criterion);
	if (!boxes.len && draft->verify)
		buf_printf(&boxes, "- [ ] %s\n", criterion_for_check(d->arena, draft->verify));
	doc_append(d, str_format(d->arena, "## Acceptance\n%s## Log", buf_text(&boxes)));
}

static bool refuse_near_duplicate(const struct workspace *ws, const struct task *t, struct err *e)
{
	strv stems = wording_stems(ws->arena, t->title);
	task_summary_list others;

	if (!task_summaries(ws, t->file.project, TASK_IN(TASK_OPEN) | TASK_IN(TASK_ACTIVE), &others,
			    e))
		return false;
	vec_each (other, &others) {
		strv other_stems = wording_stems(ws->arena, other->title);

		if (wording_is_near_duplicate(&stems, &other_stems))
			return err_set(
				e, ERR_REFUSED,
				"this looks like task %s (%s); add --force if it is different work",
				other->file.name, other->title);
	}
	return true;
}

bool task_create(struct workspace *ws, const struct actor *actor, const char *project,
		 const struct task_draft *draft, struct task *t, struct err *e)
{
	struct arena *a = ws->arena;
	auto_txn struct txn txn = {0};
	struct task_finder finder = task_finder_for(ws);
	strv claims;

	*t = (struct task){.file = {.project = project, .slug = text_slug(a, draft->title)},
			   .id = str_format(a, "t-%s", id_ulid(a)),
			   .title = draft->title};
	t->doc = doc_new_object(a, t->id, "task", actor->id);
	/* A launched agent is gone when its run ends, and would leave the task an orphan. */
	doc_set(&t->doc, "owner", actor->task_id ? "" : actor->id);
	doc_set(&t->doc, "priority", draft->priority);
	if ((draft->estimate && !set_estimate(&t->doc, draft->estimate, e)) ||
	    !claims_normalize(a, &draft->claims, &claims, e))
		return false;

	if (!txn_begin(ws, &txn, e) || !set_relations(&finder, draft, t, e) ||
	    (!draft->allow_near_duplicate && !refuse_near_duplicate(ws, t, e)) ||
	    !task_next_seq(ws, project, &t->file.seq, e))
		return false;
	t->file.name = str_format(a, "%03d-%s", t->file.seq, t->file.slug);
	doc_set(&t->doc, "verify", draft->verify);
	doc_set_list(&t->doc, "claims", claims.items);
	write_body(draft, &t->doc);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

void task_warn_of_wording(const struct workspace *ws, const struct task *t)
{
	const char *vague = wording_vague_word(ws->arena, t->title);

	if (vague)
		report_warning(ws->report, "'%s' is vague; say in the title what will be true",
			       vague);
	if (!task_criteria(t).len)
		report_warning(ws->report,
			       "%s has no criteria; --accept and --verify say when it is done",
			       t->file.name);
}
