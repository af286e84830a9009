#include "plan/slice.h"

#include "base/id.h"
#include "plan/depend.h"
#include "plan/numbering.h"
#include "plan/task_work.h"
#include "store/lineage.h"

#define SLICES_KEY "slices"
#define NUMBER_KEY "slice_generation"
#define PARENT_GENERATION_KEY "parent_generation"
#define OPTIONAL_KEY "slice_optional"

const char *slice_parent_id(const struct task *t)
{
	return slice_number(t) ? doc_link(&t->doc, "parent") : NULL;
}

int slice_number(const struct task *slice)
{
	return doc_get_int(&slice->doc, NUMBER_KEY);
}

bool slice_is_optional(const struct task *slice)
{
	return doc_is_true(&slice->doc, OPTIONAL_KEY);
}

static const char *generation_of(const struct task *parent)
{
	return str_or(doc_get(&parent->doc, "generation"), "0");
}

static bool is_current(const struct task *parent, const struct task *slice)
{
	return str_equal(doc_get(&slice->doc, PARENT_GENERATION_KEY), generation_of(parent));
}

static bool load_slices(const struct workspace *ws, const struct task *parent, task_list *slices,
			struct err *e)
{
	strv ids = doc_list(&parent->doc, SLICES_KEY);

	*slices = (task_list){0};
	vec_each (id, &ids) {
		struct task slice;

		if (!task_find(ws, *id, parent->file.project, &slice, e))
			return err_wrap(e, "the `" SLICES_KEY "` of %s", parent->file.name);
		vec_push(ws->arena, slices, slice);
	}
	return true;
}

bool slices_current(const struct workspace *ws, const struct task *parent, task_list *slices,
		    struct err *e)
{
	task_list all;

	*slices = (task_list){0};
	if (!load_slices(ws, parent, &all, e))
		return false;
	vec_each (slice, &all)
		if (is_current(parent, slice))
			vec_push(ws->arena, slices, *slice);
	return true;
}

bool slice_find(const struct workspace *ws, const char *ref, struct task *slice, struct err *e)
{
	const char *slash = strrchr(ref, '/');
	struct task parent;
	task_list slices;
	int number;

	if (!slash || !str_to_int(str_of(str_after(slash, "/g")), &number))
		return err_set(e, ERR_USAGE, "a slice is named <ref>/g<N>, as in 7/g1, not '%s'",
			       ref);
	if (!task_find(ws, str_dup(ws->arena, (struct str){ref, (size_t)(slash - ref)}), NULL,
		       &parent, e) ||
	    !load_slices(ws, &parent, &slices, e))
		return false;
	vec_each (candidate, &slices) {
		if (slice_number(candidate) == number) {
			*slice = *candidate;
			return true;
		}
	}
	return err_set(e, ERR_NOT_FOUND, "%s has no slice g%d; see `dacli slice add`",
		       parent.file.name, number);
}

static bool require_sliceable(const struct task *t, struct err *e)
{
	if (slice_parent_id(t))
		return err_set(e, ERR_REFUSED,
			       "%s is itself a slice; add the new one to its parent", t->file.name);
	if (t->file.status == TASK_DONE)
		return err_set(e, ERR_REFUSED, "%s is done; see `dacli task reopen`", t->file.name);
	return task_require_workable(t, e);
}

/* What the whole has to wait for, each part does; but not for the other parts. */
static bool inherit_edges(struct task_finder *finder, const struct task *parent, strv *edges,
			  struct err *e)
{
	struct arena *a = finder->ws->arena;
	strv spellings = doc_list(&parent->doc, "depends_on");
	strv siblings = doc_list(&parent->doc, SLICES_KEY);
	strv canonical;

	if (!depend_canonical(finder, parent->file.project, &spellings, &canonical, e))
		return false;
	vec_each (edge, &canonical)
		if (!strv_has(&siblings, depend_ref(a, *edge)))
			strv_push(a, edges, *edge);
	return true;
}

static bool compose(const struct workspace *ws, const struct actor *actor,
		    const struct slice_draft *wanted, int number, struct task *slice, struct err *e)
{
	struct arena *a = ws->arena;
	struct task_finder finder = task_finder_for(ws);
	const struct task *parent = wanted->parent;
	struct task_draft draft = {
		.title = wanted->title,
		.priority = task_priority(parent),
		.so_that = doc_section(&parent->doc, "So that"),
		.context = doc_section(&parent->doc, "Context"),
		.parent = parent->id,
		.verify = wanted->verify,
		.criteria = wanted->criteria,
		.claims = doc_list(&parent->doc, "claims"),
	};

	*slice = (struct task){.file = {parent->file.project},
			       .id = str_format(a, "t-%s", id_ulid(a))};
	if (!inherit_edges(&finder, parent, &draft.depends_on, e) ||
	    !task_next_seq(ws, parent->file.project, &slice->file.seq, e) ||
	    !task_compose(a, actor, &draft, slice, e))
		return false;
	doc_set(&slice->doc, "task_kind", "slice");
	doc_set_int(&slice->doc, NUMBER_KEY, number);
	doc_set(&slice->doc, PARENT_GENERATION_KEY, generation_of(parent));
	doc_set(&slice->doc, OPTIONAL_KEY, wanted->optional ? "true" : NULL);
	lineage_store(
		lineage_of(ws, (struct object){task_file_path(a, &parent->file), &parent->doc}),
		&slice->doc);
	return true;
}

static void warn_if_different(const struct workspace *ws, const struct slice_draft *draft,
			      const struct task *slice)
{
	checkbox_list boxes = task_criteria(slice);
	bool same = draft->optional == slice_is_optional(slice) &&
		    str_equal(draft->verify, doc_get(&slice->doc, "verify")) &&
		    boxes.len == draft->criteria.len;

	vec_each (box, &boxes)
		same = same && strv_has(&draft->criteria, box->text);
	if (!same)
		report_warning(ws->report,
			       "%s has that title and keeps its own terms; see `dacli task edit`",
			       slice->file.name);
}

bool slice_add(struct workspace *ws, const struct actor *actor, const struct slice_draft *draft,
	       struct task *slice, bool *reused, struct err *e)
{
	struct task *parent = draft->parent;
	auto_txn struct txn txn = {0};
	task_list slices;
	int highest = 0;

	*reused = false;
	if (!actor_require_root(actor, "add a slice", e) || !task_begin(ws, &txn, parent, e) ||
	    !load_slices(ws, parent, &slices, e))
		return false;
	vec_each (known, &slices) {
		if (is_current(parent, known) && str_equal(known->title, draft->title)) {
			warn_if_different(ws, draft, known);
			*slice = *known;
			*reused = true;
			return true;
		}
		highest = slice_number(known) > highest ? slice_number(known) : highest;
	}
	if (!require_sliceable(parent, e) || !task_require_idle(ws, parent, e) ||
	    !compose(ws, actor, draft, highest + 1, slice, e))
		return false;
	doc_extend_list(&parent->doc, SLICES_KEY, ARGV(slice->id));
	if (!draft->optional)
		doc_extend_list(&parent->doc, "depends_on", ARGV(slice->id));
	task_log(parent, "slice g%d (%s) added by %s", highest + 1, slice->file.name, actor->id);
	task_save(&txn, slice);
	task_save(&txn, parent);
	return txn_commit(&txn, e);
}

static bool require_delivered(const struct workspace *ws, const struct task *parent,
			      const struct task *slice, struct err *e)
{
	const char *number = doc_get(&slice->doc, SLICE_PR_KEY);

	if (!task_require_delivered(ws, slice, e))
		return false;
	return !number || doc_get(&slice->doc, SLICE_MERGE_KEY) ||
	       err_set(e, ERR_REFUSED,
		       "pull request #%s of %s was open when last seen; once it is merged, run "
		       "`dacli slice reconcile --task %s`",
		       number, slice->file.name, task_ref(parent));
}

bool slices_require_delivered(const struct workspace *ws, const struct task *t, struct err *e)
{
	task_list slices;

	if (!load_slices(ws, t, &slices, e))
		return false;
	vec_each (slice, &slices)
		if (!slice_is_optional(slice) && !require_delivered(ws, t, slice, e))
			return err_wrap(e, "%s waits for slice g%d", t->file.name,
					slice_number(slice));
	return true;
}

bool slice_require_unmerged(const struct task *t, struct err *e)
{
	return !doc_get(&t->doc, SLICE_MERGE_KEY) ||
	       err_set(e, ERR_REFUSED,
		       "%s was merged; correct it in a new slice, with `dacli slice add`",
		       t->file.name);
}

static void shorten_list(struct doc *d, const char *key, const char *item)
{
	strv items = doc_list(d, key);
	strv kept = {0};

	vec_each (other, &items)
		if (!str_equal(*other, item))
			strv_push(d->arena, &kept, *other);
	doc_set_list(d, key, kept.items);
}

bool slice_detach(struct txn *txn, const struct task *t, const struct task_file **parent,
		  struct err *e)
{
	struct task *whole = arena_new(txn->ws->arena, struct task);
	const char *id = slice_parent_id(t);

	*parent = NULL;
	if (!id)
		return true;
	if (!task_find(txn->ws, id, t->file.project, whole, e))
		return e->kind == ERR_NOT_FOUND;
	if (task_is_milestone(whole))
		return true;
	shorten_list(&whole->doc, SLICES_KEY, t->id);
	shorten_list(&whole->doc, "depends_on", t->id);
	task_log(whole, "slice g%d (%s) removed", slice_number(t), t->file.name);
	task_save(txn, whole);
	*parent = &whole->file;
	return true;
}
