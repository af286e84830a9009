/* What an operation changed in all, and whether that is still what is there. */
#include "base/fs.h"
#include "base/path.h"
#include "store/event.h"
#include "undo/reversal.h"

bool image_parse(struct arena *a, struct image image, struct doc *d)
{
	struct err broken;

	return image.content.ptr && !S_ISLNK(image.mode) &&
	       doc_parse(a, "", (struct str){str_dup(a, image.content), image.content.len}, d,
			 &broken);
}

enum record_kind record_kind_of(const struct reversal *r, const struct change *change)
{
	struct doc d;

	if (r->is_total)
		return RECORD_OTHER;
	/* One that went to the archive, or came from it, was only moved. */
	if (path_within(change->path, "events"))
		return map_get(&r->by_path, event_archive_path(r->ws->arena, change->path))
			       ? RECORD_OTHER
			       : RECORD_EVENT;
	if (!path_within(change->path, "agents") || !image_parse(r->ws->arena, change->after, &d))
		return RECORD_OTHER;
	return doc_link(&d, "task") ? RECORD_OF_RUN : RECORD_IDENTITY;
}

bool reversal_is_later(const struct reversal *r, const struct past_op *past)
{
	return past_op_stands(past) && past->entries.items[0] > r->target->entries.items[0];
}

const char *reversal_remedy(const struct reversal *r, const char *path, const char *otherwise)
{
	for (const struct touch *t = history_last_touch(r->history, path); t; t = t->previous)
		if (reversal_is_later(r, t->by))
			return str_format(r->ws->arena, "; undo %s first",
					  past_op_label(r->ws->arena, t->by));
	return str_format(r->ws->arena, "; %s", otherwise);
}

/* `culprit` is NULL for an edit that the log knows nothing of. */
static bool refuse(const struct reversal *r, const char *path, const struct past_op *culprit,
		   const char *when, struct err *e)
{
	struct arena *a = r->ws->arena;

	if (!culprit)
		return err_set(e, ERR_REFUSED,
			       "%s was edited by hand %s; take that edit back first, or make the "
			       "change yourself",
			       change_label(a, path), when);
	return err_set(e, ERR_REFUSED, "%s was changed %s by %s; undo that first",
		       change_label(a, path), when, past_op_label(a, culprit));
}

static const struct past_op *writer_before(const struct reversal *r, const struct change *change)
{
	const struct touch *t = history_last_touch(r->history, change->path);

	while (t->change != change)
		t = t->previous;
	return t->previous && t->previous->by != r->target ? t->previous->by : NULL;
}

/* The change of `entry` that does not start from what the target had last written; or NULL. */
static const struct change *find_break(const struct reversal *r, const struct oplog_entry *entry)
{
	vec_each (change, &entry->files) {
		const struct change *so_far = map_get(&r->by_path, change->path);

		if (so_far && !same_image(so_far->after, change->before))
			return change;
	}
	return NULL;
}

static bool join_entries(struct reversal *r, strv *paths, struct err *e)
{
	struct arena *a = r->ws->arena;

	vec_each (entry, &r->target->entries) {
		const struct change *broken = find_break(r, *entry);

		if (broken && !r->landing)
			return refuse(r, broken->path, writer_before(r, broken), "meanwhile", e);
		/* A task that was edited while the engine had it goes back as far as that edit. */
		if (broken) {
			r->by_path = (struct map){a};
			*paths = (strv){0};
		}
		vec_each (change, &(*entry)->files) {
			struct change *so_far = map_get(&r->by_path, change->path);

			if (record_kind_of(r, change) == RECORD_OF_RUN)
				continue;
			if (!so_far) {
				so_far = arena_new(a, struct change);
				*so_far = *change;
				map_put(&r->by_path, change->path, so_far);
				strv_push(a, paths, change->path);
			}
			so_far->after = change->after;
		}
	}
	return true;
}

bool reversal_finds_archived(const struct reversal *r, const struct change *change)
{
	struct err unreadable;
	struct image archived;

	if (record_kind_of(r, change) != RECORD_EVENT || !change->after.content.ptr ||
	    fs_exists(change_file(r->ws, change->path)))
		return false;

	const char *path = event_archive_path(r->ws->arena, change->path);
	return change_stays_inside(r->ws, path) &&
	       image_read(r->ws, path, &archived, &unreadable) &&
	       same_image(archived, change->after);
}

static bool require_unchanged(const struct reversal *r, const struct change *change, struct err *e)
{
	const struct touch *last = history_last_touch(r->history, change->path);
	struct image now;

	if (!change_stays_inside(r->ws, change->path))
		return err_set(e, ERR_REFUSED,
			       "%s leads out of the workspace, or into .git; change it by hand",
			       change_label(r->ws->arena, change->path));
	if (reversal_finds_archived(r, change))
		return true;
	/* Even one that wrote the same bytes meant them, unless both are being brought back. */
	for (const struct touch *t = last; t->by != r->target; t = t->previous)
		if (past_op_stands(t->by) && !(t->by->op.undoes && r->target->op.takes_back))
			return refuse(r, change->path, t->by, "later", e);
	/* A new identity is retired as it now is, so nothing is overwritten. */
	if (record_kind_of(r, change) == RECORD_IDENTITY && !change->before.content.ptr)
		return true;
	if (!image_read(r->ws, change->path, &now, e))
		return false;
	return same_image(now, change->after) ||
	       refuse(r, change->path, same_image(now, last->change->after) ? last->by : NULL,
		      "later", e);
}

static void survey(struct reversal *r)
{
	vec_each (entry, &r->target->entries) {
		vec_each (change, &(*entry)->files)
			r->is_total |= str_equal(change->path, "config.yml") &&
				       !(change->before.content.ptr && change->after.content.ptr);
		vec_each (change, &(*entry)->git)
			if (change->kind == GIT_LANDING && !r->target->op.takes_back)
				r->landing = change;
	}
}

bool reversal_gather(struct reversal *r, struct err *e)
{
	strv paths = {0};

	survey(r);
	r->by_path = (struct map){r->ws->arena};
	if (!join_entries(r, &paths, e))
		return false;
	vec_each (path, &paths) {
		const struct change *change = map_get(&r->by_path, *path);

		if (same_image(change->before, change->after))
			continue;
		if (!require_unchanged(r, change, e))
			return false;
		vec_push(r->ws->arena, &r->files, *change);
	}
	return true;
}
