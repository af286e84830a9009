#include "plan/decompose.h"

#include <ctype.h>

#include "base/digest.h"
#include "base/id.h"
#include "plan/claims.h"
#include "plan/criterion.h"
#include "plan/depend.h"
#include "plan/numbering.h"
#include "plan/task_create.h"
#include "store/lineage.h"
#include "store/mentions.h"

#define CHILD_ESTIMATE "1,2,3"

enum {
	LARGEST_LEAF = 8,
	ULID_TIME_LENGTH = 10,
};

static bool require_oversized_leaf(const struct task *t, const task_summary_list *children,
				   struct err *e)
{
	struct estimate estimate;

	if (children->len || task_is_milestone(t))
		return err_set(e, ERR_REFUSED,
			       "%s has children already; see `dacli task aggregate`", t->file.name);
	if (!task_estimate(t, &estimate) || estimate_expected(&estimate) <= LARGEST_LEAF)
		return err_set(
			e, ERR_REFUSED,
			"only a task estimated above %d is split, and %s is at %g; see `dacli "
			"task estimate`",
			LARGEST_LEAF, t->file.name, estimate_expected(&estimate));
	return task_criteria(t).len >= 2 || err_set(e, ERR_REFUSED,
						    "%s needs two criteria to be split; add some "
						    "with `dacli task edit %s --accept`",
						    t->file.name, task_ref(t));
}

/* The same at review and at apply: the parent's time, then a hash in place of the randomness. */
static const char *child_id(const struct task *parent, size_t index, const char *criterion)
{
	struct arena *a = parent->doc.arena;
	const char *ulid = str_after(parent->id, "t-");
	const char *seed = str_format(a, "%s\n%zu\n%s", parent->id, index, criterion);
	char *id = str_format(
		a, "%.*s%.*s", ULID_TIME_LENGTH, id_is_ulid(str_of(ulid)) ? ulid : "0000000000",
		ULID_LENGTH - ULID_TIME_LENGTH, str_after(digest_of(a, str_of(seed)), "sha256:"));

	for (char *p = id; *p; p++)
		*p = (char)toupper((unsigned char)*p);
	return str_format(a, "t-%s", id);
}

/* Never outside the parent's fence, nor a part of its check: a claim approves changes to that. */
static strv first_claim_in(const struct task *parent, const char *text)
{
	struct arena *a = parent->doc.arena;
	strv fence = doc_list(&parent->doc, "claims");
	strv checked = paths_mentioned(a, str_of(doc_get(&parent->doc, "verify")));
	strv paths = paths_mentioned(a, str_of(text));

	vec_each (path, &paths) {
		struct err unclaimable;
		strv claim;

		if (claims_cover(&fence, *path) && !strv_has(&checked, *path) &&
		    claims_normalize(a, &(strv){path, 1}, &claim, &unclaimable))
			return claim;
	}
	return (strv){0};
}

static strv claims_for(const struct task *parent, const char *criterion)
{
	strv claims = first_claim_in(parent, criterion);

	if (!claims.len)
		claims = doc_list(&parent->doc, "claims");
	return claims.len ? claims
			  : first_claim_in(parent,
					   str_format(parent->doc.arena, "%s\n%s", parent->title,
						      task_description(parent)));
}

static bool draft_child(const struct task *parent, const char *criterion, struct task_draft *draft,
			struct err *e)
{
	struct arena *a = parent->doc.arena;
	const char *check = doc_get(&parent->doc, "verify");

	*draft = (struct task_draft){
		.title = criterion,
		.priority = task_priority(parent),
		.estimate = CHILD_ESTIMATE,
		.so_that = doc_section(&parent->doc, "So that"),
		.context = doc_section(&parent->doc, "Context"),
		.parent = parent->id,
		.verify =
			check && str_equal(criterion, criterion_for_check(a, check)) ? check : NULL,
		.claims = claims_for(parent, criterion),
	};
	strv_push(a, &draft->criteria, criterion);
	if (!*criterion)
		return err_set(e, ERR_REFUSED, "%s has an empty criterion; see `dacli task edit`",
			       parent->file.name);
	return draft->claims.len ||
	       err_set(e, ERR_REFUSED,
		       "neither '%s' nor its task names a path to claim; run `dacli task edit %s "
		       "--claim <paths>`",
		       criterion, task_ref(parent));
}

static void describe_child(const struct task *child, const struct task_draft *draft,
			   struct datum *row)
{
	put_text(row, "id", child->id);
	put_text(row, "name", child->file.name);
	put_text(row, "title", child->title);
	put_text(row, "estimate", draft->estimate);
	put_text(row, "verify", draft->verify);
	put_list(row, "claims", draft->claims.items);
	put_list(row, "depends_on", draft->depends_on.items);
}

bool task_decompose(struct workspace *ws, const struct regrouping *r, struct err *e)
{
	struct arena *a = ws->arena;
	struct task *parent = r->parent;
	struct task_finder finder = task_finder_for(ws);
	auto_txn struct txn txn = {0};
	task_summary_list existing;
	strv inherited;
	strv ids = {0};
	int seq;

	if (!regrouping_begin(ws, &txn, r, "task-decomposition/v1", &existing, e) ||
	    !require_oversized_leaf(parent, &existing, e))
		return false;

	strv edges = doc_list(&parent->doc, "depends_on");
	if (!depend_canonical(&finder, parent->file.project, &edges, &inherited, e) ||
	    !task_next_seq(ws, parent->file.project, &seq, e))
		return false;

	checkbox_list criteria = task_criteria(parent);
	struct datum *rows = put_array(r->plan, "children");
	vec_each (criterion, &criteria) {
		const char *text = criterion_whole(parent, criterion);
		struct task child = {.file = {parent->file.project, .seq = seq++},
				     .id = child_id(parent, ids.len, text)};
		struct task_draft draft;

		if (!draft_child(parent, text, &draft, e))
			return false;
		/* What the whole had to wait for, each part does. */
		strv_extend(a, &draft.depends_on, inherited.items);
		if (ids.len)
			strv_push(a, &draft.depends_on, str_format(a, "%s:SS", ids.items[0]));
		if (!task_compose(a, r->actor, &draft, &child, e))
			return false;
		lineage_store(lineage_of(ws, (struct object){task_file_path(a, &parent->file),
							     &parent->doc}),
			      &child.doc);
		task_save(&txn, &child);
		describe_child(&child, &draft, push_object(rows));
		strv_push(a, &ids, child.id);
	}
	strv_extend(a, &inherited, ids.items);
	doc_set_list(&parent->doc, "depends_on", inherited.items);
	return regrouping_commit(&txn, r, "decompose", &ids, e);
}
