#include "plan/task_edit.h"

#include "base/datum.h"
#include "plan/claims.h"
#include "plan/criterion.h"
#include "plan/depend.h"
#include "plan/ownership.h"
#include "plan/task_create.h"
#include "plan/task_status.h"
#include "plan/task_work.h"
#include "store/event.h"

const char *const task_clearable_names[] = {"priority", "verify", "claims", NULL};

static const struct checkbox *find_criterion(const struct task *t, const char *text)
{
	checkbox_list criteria = task_criteria(t);

	vec_each (criterion, &criteria)
		if (str_equal(criterion->text, text))
			return criterion;
	return NULL;
}

/* A NULL command removes the check. */
static void store_check(struct task *t, const char *command)
{
	struct arena *a = t->doc.arena;
	const char *old = doc_get(&t->doc, "verify");
	const struct checkbox *stand_in =
		old ? find_criterion(t, criterion_for_check(a, old)) : NULL;

	if (stand_in && command)
		task_reword_criterion(t, stand_in, criterion_for_check(a, command));
	else if (stand_in)
		task_drop_criterion(t, stand_in);
	doc_set(&t->doc, "verify", command);
}

void task_replace_check(struct task *t, const char *command, const char *why)
{
	struct arena *a = t->doc.arena;
	const char *old = doc_get(&t->doc, "verify");

	store_check(t, command);
	task_log(t, "check %s: %s%s%s", why, markdown_code(a, command), old ? ", in place of " : "",
		 old ? markdown_code(a, old) : "");
}

strv task_lacking_criteria(const struct task *t, const strv *wanted)
{
	struct arena *a = t->doc.arena;
	const checkbox_list criteria = task_criteria(t);
	struct map known = {a};
	strv lacking = {0};

	vec_each (criterion, &criteria)
		map_put(&known, criterion->text, criterion);
	vec_each (text, wanted) {
		if (!map_get(&known, *text))
			strv_push(a, &lacking, *text);
		map_put(&known, *text, text);
	}
	return lacking;
}

size_t task_add_criteria(struct task *t, const strv *wanted)
{
	const strv lacking = task_lacking_criteria(t, wanted);

	task_append_criteria(t, lacking.items);
	return lacking.len;
}

/* The log keeps the old value, so that an edit loses nothing. */
static bool note_change(struct arena *a, strv *changes, const char *what, const char *old,
			const char *new)
{
	if (str_equal(old, new))
		return false;
	strv_push(a, changes,
		  str_format(a, "%s %s -> %s", what, old ? markdown_code(a, old) : "none",
			     new ? markdown_code(a, new) : "none"));
	return true;
}

static const char *wanted_value(const struct task_edit *edit, const char *key, const char *given,
				const char *old)
{
	return strv_has(&edit->clear, key) ? given : str_or(given, old);
}

static void edit_labels(struct task *t, const struct task_edit *edit, strv *changes)
{
	struct arena *a = t->doc.arena;
	const char *priority = wanted_value(edit, "priority", edit->priority, task_priority(t));

	if (edit->title && note_change(a, changes, "title", doc_title(&t->doc), edit->title)) {
		doc_set_title(&t->doc, edit->title);
		t->title = edit->title;
	}
	if (note_change(a, changes, "priority", task_priority(t), priority))
		doc_set(&t->doc, "priority", priority);
}

static bool edit_criteria(struct task *t, const struct task_edit *edit, strv *changes,
			  struct err *e)
{
	struct arena *a = t->doc.arena;
	checkbox_list criteria = task_criteria(t);
	size_t expected = criteria.len - edit->drop;

	if ((size_t)edit->number > criteria.len)
		return err_set(e, ERR_USAGE, "%s has no criterion %d; see `dacli task show %s`",
			       t->file.name, edit->number, task_ref(t));
	if (edit->number) {
		const struct checkbox *chosen = &criteria.items[edit->number - 1];
		bool differs = note_change(a, changes, str_format(a, "criterion %d", edit->number),
					   criterion_whole(t, chosen), edit->text);
		struct str overflow = criterion_overflow(t, chosen);

		if (differs && overflow.len) {
			size_t from = (size_t)(overflow.ptr - t->doc.text.ptr);

			doc_replace(&t->doc, from, from + overflow.len, "");
		}

		if (edit->drop)
			task_drop_criterion(t, chosen);
		else if (differs)
			task_reword_criterion(t, chosen, edit->text);
	}

	size_t added = task_add_criteria(t, &edit->criteria);
	if (added)
		strv_push(a, changes,
			  str_format(a, "%zu criteri%s added", added, added == 1 ? "on" : "a"));
	/* A list that then starts at 2 right below a paragraph, for one, is no longer a list. */
	return task_criteria(t).len == expected + added ||
	       err_set(e, ERR_FAILED,
		       "this edit would hide a criterion; make it by hand in " WORKSPACE_DIR "/%s",
		       task_file_path(a, &t->file));
}

static void edit_check(struct task *t, const struct task_edit *edit, strv *changes)
{
	struct arena *a = t->doc.arena;
	const char *old = doc_get(&t->doc, "verify");
	const char *command = wanted_value(edit, "verify", edit->verify, old);

	if (strv_has(&edit->clear, "verify") &&
	    note_change(a, changes, "added check", doc_get(&t->doc, EXTRA_CHECK_KEY), NULL))
		doc_set(&t->doc, EXTRA_CHECK_KEY, NULL);
	if (!note_change(a, changes, "check", old, command))
		return;
	store_check(t, command);
	if (command && !task_criteria(t).len)
		task_append_criteria(t, ARGV(criterion_for_check(a, command)));
}

static const char *listed(struct arena *a, const strv *items)
{
	return items->len ? str_join(a, items->items, ", ") : NULL;
}

static bool edit_claims(struct task *t, const struct task_edit *edit, strv *changes, struct err *e)
{
	struct arena *a = t->doc.arena;
	strv old = doc_list(&t->doc, "claims");
	strv reclaimed = doc_list(&t->doc, RECLAIMED_KEY);
	strv claims;

	if (!edit->claims.len && !strv_has(&edit->clear, "claims"))
		return true;
	if (!claims_normalize(a, &edit->claims, &claims, e))
		return false;
	if (note_change(a, changes, "claims", listed(a, &old), listed(a, &claims)))
		doc_set_list(&t->doc, "claims", claims.items);
	if (note_change(a, changes, "reclaimed claims", listed(a, &reclaimed), NULL))
		doc_set(&t->doc, RECLAIMED_KEY, NULL);
	return true;
}

/* Criteria, check and claims are what work is judged by, so they hold still during and after it. */
static bool edit_terms(struct txn *txn, const struct actor *actor, struct task *t,
		       const struct task_edit *edit, strv *changes, struct err *e)
{
	size_t before = changes->len;

	if (!edit_criteria(t, edit, changes, e))
		return false;
	if (changes->len > before && (edit->text || edit->criteria.len) &&
	    !task_void_done(txn, actor, t, e))
		return false;
	edit_check(t, edit, changes);
	if (!edit_claims(t, edit, changes, e))
		return false;
	if (changes->len > before && t->file.status == TASK_DONE)
		return err_set(
			e, ERR_REFUSED,
			"%s is done, so its criteria, check and claims are fixed; see `dacli "
			"task reopen`",
			t->file.name);
	return changes->len == before || task_require_idle(txn->ws, t, e);
}

static bool validate(const struct task_edit *edit, struct err *e)
{
	if ((edit->text != NULL) + edit->drop != (edit->number > 0))
		return err_set(e, ERR_USAGE, "give --n <number> with either --text or --drop");
	return edit->title || edit->priority || edit->verify || edit->claims.len ||
	       edit->clear.len || edit->criteria.len || edit->number ||
	       err_set(e, ERR_USAGE, "say what to change, such as with --title or --verify");
}

bool task_edit(struct workspace *ws, const struct actor *actor, struct task *t,
	       const struct task_edit *edit, strv *changes, struct err *e)
{
	auto_txn struct txn txn = {0};

	*changes = (strv){0};
	if (!validate(edit, e) || !task_begin(ws, &txn, t, e) || !ownership_require(actor, t, e))
		return false;
	edit_labels(t, edit, changes);
	if (!edit_terms(&txn, actor, t, edit, changes, e))
		return false;
	if (changes->len)
		task_log(t, "edited by %s: %s", actor->id,
			 str_join(ws->arena, changes->items, "; "));
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool task_set_estimate(struct workspace *ws, const struct actor *actor, struct task *t,
		       const char *estimate, bool force, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!task_begin(ws, &txn, t, e) || !estimate_store(&t->doc, estimate, e) ||
	    !ownership_require(actor, t, e))
		return false;
	if (!actor_may_change(actor, task_owner(t))) {
		if (!force)
			return err_set(e, ERR_REFUSED,
				       "%s belongs to %s; add --force to take it over",
				       t->file.name, task_owner(t));
		if (!ownership_seize(ws, actor, t, "to estimate it", e))
			return false;
	}
	task_log(t, "estimated by %s: %s", actor->id, estimate);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool task_depend(struct workspace *ws, const struct actor *actor, struct task *t, const strv *add,
		 const strv *remove, const char **proposal, struct err *e)
{
	struct task_finder finder = task_finder_for(ws);
	struct datum *body = datum_object(ws->arena);
	auto_txn struct txn txn = {0};
	strv added;
	strv removed;

	if (!add->len && !remove->len)
		return err_set(e, ERR_USAGE, "give --add or --remove");
	if (!task_begin(ws, &txn, t, e) ||
	    !depend_canonical(&finder, t->file.project, add, &added, e) ||
	    !depend_select(&finder, t, remove, &removed, e))
		return false;

	/* A proposal is tried too, on a copy, so that its author hears of a cycle at once. */
	struct task edited = *t;
	if (!depend_edit(&finder, &edited, &added, &removed, e))
		return false;
	put_list(body, "add", added.items);
	put_list(body, "remove", removed.items);

	struct event event = {.kind = "dependency",
			      .author = actor->id,
			      .about = t->id,
			      .body = datum_json(ws->arena, body)};
	event_append(&txn, &event);
	*proposal = actor_may_change(actor, task_owner(t)) ? NULL : event.id;
	if (!*proposal) {
		*t = edited;
		task_log(t, "dependency edit by %s (event %s)", actor->id, event.id);
		event_mark_applied(&txn, &event);
		task_save(&txn, t);
	}
	return txn_commit(&txn, e);
}
