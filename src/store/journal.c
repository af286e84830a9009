#include "store/journal.h"

#include <stdint.h>

#include "base/fs.h"
#include "base/path.h"
#include "store/lock.h"

static const char *pending_path(const struct workspace *ws)
{
	return workspace_path(ws, JOURNAL_DIR "/pending");
}

bool same_content(struct str x, struct str y)
{
	if (!x.ptr || !y.ptr)
		return x.ptr == y.ptr;
	return x.len == y.len && memcmp(x.ptr, y.ptr, x.len) == 0;
}

/* A change is three parts: path, before, after. A part is "-\n", or its length, "\n" and bytes. */
static void write_part(struct buf *journal, struct str part)
{
	if (part.ptr)
		buf_printf(journal, "%zu\n", part.len);
	else
		buf_puts(journal, "-\n");
	buf_add(journal, part);
}

static bool read_part(struct str *journal, struct str *part)
{
	struct str header;
	int len = 0;

	*part = (struct str){0};
	if (!str_next(journal, '\n', &header))
		return false;
	if (str_is(header, "-"))
		return true;
	if (!str_to_int(header, &len) || (size_t)len > journal->len)
		return false;
	*part = str_slice(*journal, 0, (size_t)len);
	*journal = str_slice(*journal, (size_t)len, journal->len);
	return true;
}

/* Removals go last, so that a reader who takes no lock always finds a moved file somewhere. */
static bool put_all(const struct workspace *ws, const change_list *changes, struct err *e)
{
	VEC(struct fs_update) updates = {0};

	for (int removing = 0; removing <= 1; removing++)
		vec_each (change, changes)
			if ((change->after.ptr == NULL) == removing)
				vec_push(ws->arena, &updates,
					 {workspace_path(ws, "%s", change->path), change->after,
					  change->executable ? 0777 : 0666});
	return fs_update_all(ws->dir, updates.items, updates.len, e);
}

bool journal_apply(const struct workspace *ws, const change_list *changes, struct err *e)
{
	struct buf journal = {ws->arena};
	struct err ignored;

	if (changes->len <= 1)
		return put_all(ws, changes, e); /* one rename is atomic already */
	vec_each (change, changes) {
		write_part(&journal, str_of(change->path));
		write_part(&journal, change->before);
		write_part(&journal, change->after);
	}
	if (fs_replace(pending_path(ws), buf_str(&journal), 0666, e) && put_all(ws, changes, e) &&
	    fs_unlink(pending_path(ws), e))
		return true;
	journal_roll_back(ws, &ignored); /* if this fails too, the next command tries again */
	return false;
}

bool journal_is_pending(const struct workspace *ws)
{
	return fs_exists(pending_path(ws));
}

static bool read_change(struct arena *a, struct str *journal, struct change *change)
{
	struct str path;

	if (!read_part(journal, &path) || !read_part(journal, &change->before) ||
	    !read_part(journal, &change->after))
		return false;
	change->path = path_clean(a, str_dup(a, path));
	return change->path && change->path[0] != '/';
}

/* A journal can arrive with a cloned repository, next to a link that leads out of the workspace. */
static bool stays_inside(const struct workspace *ws, const char *path)
{
	const char *workspace = fs_realpath(ws->arena, ws->dir);
	const char *dir = NULL;

	while (!dir) {
		path = path_dir(ws->arena, path);
		dir = fs_realpath(ws->arena, path);
	}
	return workspace && path_within(dir, workspace);
}

bool journal_roll_back(const struct workspace *ws, struct err *e)
{
	change_list reversals = {0};
	struct str journal;

	if (!fs_read_optional(ws->arena, pending_path(ws), PTRDIFF_MAX, &journal, e))
		return false;
	if (!journal.ptr)
		return true;
	while (journal.len) {
		struct change change;
		struct str now;

		if (!read_change(ws->arena, &journal, &change) ||
		    !stays_inside(ws, workspace_path(ws, "%s", change.path)))
			return err_set(e, ERR_FAILED, "%s is damaged; inspect it, then delete it",
				       pending_path(ws));
		if (!fs_read_optional(ws->arena, workspace_path(ws, "%s", change.path),
				      DOC_MAX_BYTES, &now, e))
			return false;
		if (same_content(now, change.after))
			vec_push(ws->arena, &reversals, {change.path, now, change.before});
	}
	return put_all(ws, &reversals, e) && fs_unlink(pending_path(ws), e);
}
