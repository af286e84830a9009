#include "undo/history.h"

#include "git/repo.h"

static struct past_op *op_numbered(const struct history *h, int number)
{
	return map_get(&h->by_number, str_format(h->ws->arena, "%d", number));
}

static struct past_op *op_of(struct history *h, const struct oplog_entry *entry)
{
	struct arena *a = h->ws->arena;
	struct past_op *past = op_numbered(h, entry->op.number);
	struct past_op *undone = op_numbered(h, entry->op.undoes);

	if (past)
		return past;
	past = arena_new(a, struct past_op);
	*past = (struct past_op){entry->op, entry->time, .is_whole = entry->is_first};
	map_put(&h->by_number, str_format(a, "%d", entry->op.number), past);
	vec_push(a, &h->ops, past);
	if (undone)
		undone->undone_by = past;
	return past;
}

bool history_load(const struct workspace *ws, struct history *h, struct err *e)
{
	struct arena *a = ws->arena;

	*h = (struct history){ws, .by_number = {a}, .touches = {a}};
	if (!oplog_read(ws, &h->entries, e))
		return false;
	vec_each (entry, &h->entries) {
		struct past_op *past = op_of(h, entry);

		vec_push(a, &past->entries, entry);
		past->op.final =
			str_or(past->op.final, entry->op.final); /* it may become so late */
		vec_each (change, &entry->files) {
			struct touch *touch = arena_new(a, struct touch);

			*touch = (struct touch){past, entry, change,
						history_last_touch(h, change->path)};
			map_put(&h->touches, change->path, touch);
		}
	}
	return true;
}

const struct touch *history_last_touch(const struct history *h, const char *path)
{
	return map_get(&h->touches, path);
}

bool past_op_stands(const struct past_op *past)
{
	return !past->undone_by && !past->op.takes_back;
}

/* The last of the undos that began with it, or itself. */
static const struct past_op *last_word(const struct past_op *past)
{
	while (past->undone_by)
		past = past->undone_by;
	return past;
}

static bool is_undone(const struct past_op *past)
{
	return last_word(past)->op.takes_back != past->op.takes_back;
}

const char *past_op_label(struct arena *a, const struct past_op *past)
{
	return str_format(a, "operation %d (`%s`)", past->op.number, past->op.command);
}

bool history_find(const struct history *h, int number, const struct past_op **past, struct err *e)
{
	*past = op_numbered(h, number);
	return *past || err_set(e, ERR_NOT_FOUND,
				"the journal has no operation %d; see `dacli history`", number);
}

static bool find_latest(const struct history *h, const struct actor *actor,
			const struct past_op **latest, struct err *e)
{
	for (size_t i = h->ops.len; i-- > 0;) {
		*latest = h->ops.items[i];
		if (past_op_stands(*latest) && str_equal((*latest)->op.actor, actor->id))
			return true;
	}
	return err_set(e, ERR_NOT_FOUND, "%s has nothing to undo; see `dacli history`", actor->id);
}

bool history_choose(const struct history *h, const struct actor *actor, int number,
		    const struct past_op **chosen, struct err *e)
{
	const struct past_op *past;

	if (!(number ? history_find(h, number, &past, e) : find_latest(h, actor, &past, e)))
		return false;

	const char *label = past_op_label(h->ws->arena, past);
	*chosen = last_word(past);
	if (is_undone(past))
		return err_set(e, ERR_REFUSED,
			       "%s is already undone; `dacli undo %d` brings it back", label,
			       (*chosen)->op.number);
	if (!actor_is_root(actor) && !str_equal((*chosen)->op.actor, actor->id))
		return err_set(e, ERR_REFUSED, "%s was done by %s; only they or root can undo it",
			       past_op_label(h->ws->arena, *chosen), (*chosen)->op.actor);
	if (!past->op.final && (*chosen)->is_whole)
		return true;
	return err_set(
		e, ERR_REFUSED,
		"%s cannot be undone: %s. To undo another, give its number from `dacli history`",
		label, str_or(past->op.final, "the journal no longer has all of it"));
}

/* NULL if it landed nothing. */
static const char *landed_commit(const struct past_op *past)
{
	const char *commit = NULL;

	vec_each (entry, &past->entries)
		vec_each (change, &(*entry)->git)
			if (change->kind == GIT_LANDING)
				commit = change->after;
	return commit;
}

void past_op_describe(const struct past_op *past, struct datum *row)
{
	put_int(row, "op", past->op.number);
	put_text(row, "time", past->time);
	put_text(row, "actor", past->op.actor);
	put_text(row, "command", past->op.command);
	put_text(row, "irreversible", past->op.final);
	if (past->op.undoes)
		put_int(row, "undoes", past->op.undoes);
	else
		put_text(row, "landed", landed_commit(past));
	if (is_undone(past))
		put_int(row, "undone_by", last_word(past)->op.number);
}

static const char *verb_for(const void *before, const void *after)
{
	if (!before)
		return "added";
	return after ? "changed" : "removed";
}

void past_op_list_changes(struct arena *a, const struct past_op *past, struct datum *lines)
{
	vec_each (entry, &past->entries) {
		vec_each (change, &(*entry)->git)
			put_text(lines, NULL,
				 str_format(a, "%s %s %s (%s)",
					    verb_for(change->before, change->after),
					    change->kind == GIT_WORKTREE ? "worktree"
					    : change->kind == GIT_REF	 ? "ref"
									 : "branch",
					    change->name,
					    git_short(a, str_or(change->after,
								str_or(change->before, "")))));
		vec_each (change, &(*entry)->files)
			put_text(lines, NULL,
				 str_format(a, "%s %s",
					    verb_for(change->before.content.ptr,
						     change->after.content.ptr),
					    change_label(a, change->path)));
	}
}
