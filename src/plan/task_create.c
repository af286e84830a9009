#include "plan/task_create.h"

#include <math.h>

#include "base/id.h"
#include "base/text.h"
#include "plan/claims.h"
#include "plan/depend.h"
#include "plan/duplicates.h"
#include "plan/numbering.h"
#include "prose/wording.h"
#include "store/project.h"

const char *criterion_for_check(struct arena *a, const char *command)
{
	return str_format(a, "%s exits 0", markdown_code(a, command));
}

bool estimate_store(struct doc *d, const char *given, struct err *e)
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

/* Replaces the draft's refs by ids. */
static bool resolve_relations(const struct workspace *ws, const char *project,
			      struct task_draft *draft, struct err *e)
{
	struct task_finder finder = task_finder_for(ws);
	const strv spellings = draft->depends_on;
	struct task parent;

	if (!depend_canonical(&finder, project, &spellings, &draft->depends_on, e))
		return false;
	if (!draft->parent)
		return true;
	if (!task_find(ws, draft->parent, project, &parent, e))
		return err_wrap(e, "parent");
	draft->parent = parent.id;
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

bool task_compose(struct arena *a, const struct actor *actor, const struct task_draft *draft,
		  struct task *t, struct err *e)
{
	strv claims;

	t->title = draft->title;
	t->file.slug = text_slug(a, draft->title);
	t->file.name = str_format(a, "%03d-%s", t->file.seq, t->file.slug);
	t->doc = doc_new_object(a, t->id, "task", actor->id);
	/* A launched agent is gone when its run ends, and would leave the task an orphan. */
	doc_set(&t->doc, "owner", actor->task_id ? "" : actor->id);
	doc_set(&t->doc, "priority", draft->priority);
	if ((draft->estimate && !estimate_store(&t->doc, draft->estimate, e)) ||
	    !claims_normalize(a, &draft->claims, &claims, e))
		return false;
	doc_set_list(&t->doc, "depends_on", draft->depends_on.items);
	doc_set_link(&t->doc, "parent", draft->parent);
	doc_set(&t->doc, "verify", draft->verify);
	doc_set(&t->doc, "origin", draft->origin);
	doc_set_list(&t->doc, "claims", claims.items);
	write_body(draft, &t->doc);
	return true;
}

bool task_create(struct workspace *ws, const struct actor *actor, const char *project,
		 const struct task_draft *draft, struct task *t, struct err *e)
{
	struct arena *a = ws->arena;
	struct task_draft resolved = *draft;
	auto_txn struct txn txn = {0};

	*t = (struct task){.file = {.project = project}, .id = str_format(a, "t-%s", id_ulid(a))};
	if ((!draft->allow_near_duplicate &&
	     !duplicates_refuse_by_meaning(ws, actor, project, draft->title, e)) ||
	    !txn_begin(ws, &txn, e))
		return false;
	/* A dry run may be about a project that it has only imagined. */
	if (!ws->dry_run && !txn_exists(&txn, project_path(a, project)))
		return err_set(e, ERR_NOT_FOUND, "project %s is gone; see `dacli project list`",
			       project);
	if (!resolve_relations(ws, project, &resolved, e) ||
	    !task_next_seq(ws, project, &t->file.seq, e) ||
	    !task_compose(a, actor, &resolved, t, e) ||
	    (!draft->allow_near_duplicate && !duplicates_refuse_by_words(ws, project, t->title, e)))
		return false;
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
