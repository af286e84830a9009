#include "store/journal.h"

#include <stdint.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "store/lock.h"

static const char *pending_path(const struct workspace *ws)
{
	return workspace_path(ws, JOURNAL_DIR "/pending");
}

/* Checked here and now, because the link before it may have changed where its path leads. */
static bool put_link(const struct workspace *ws, const struct change *change, struct err *e)
{
	const char *file = change_file(ws, change->path);

	if (!change_stays_inside(ws, change->path))
		return err_set(
			e, ERR_REFUSED,
			"%s leads out of the workspace; replace the link in its path with a folder",
			file);
	return fs_mkdirs(path_dir(ws->arena, file), e) && fs_unlink(file, e) &&
	       (symlink(str_dup(ws->arena, change->after.content), file) == 0 ||
		err_errno(e, "cannot write %s", file));
}

/* A file that comes back gets the permissions that it had, whatever the umask. */
static bool finish(const struct workspace *ws, const struct change *change, struct err *e)
{
	if (S_ISLNK(change->after.mode))
		return put_link(ws, change, e);
	return change->before.content.ptr || !S_ISREG(change->after.mode) ||
	       chmod(change_file(ws, change->path), change->after.mode & 0777) == 0 ||
	       err_errno(e, "cannot set the permissions of %s", change->path);
}

/* Removals go last, so that a reader who takes no lock always finds a moved file somewhere. */
static bool put_all(const struct workspace *ws, const change_list *changes, struct err *e)
{
	VEC(struct fs_update) updates = {0};

	for (int removing = 0; removing <= 1; removing++)
		vec_each (change, changes)
			if ((change->after.content.ptr == NULL) == removing &&
			    !S_ISLNK(change->after.mode))
				vec_push(ws->arena, &updates,
					 {change_file(ws, change->path), change->after.content,
					  change->after.mode ? change->after.mode & 0777 : 0666});
	if (!fs_update_all(workspace_path(ws, JOURNAL_DIR), updates.items, updates.len, e))
		return false;
	for (int links = 0; links <= 1; links++)
		vec_each (change, changes)
			if (S_ISLNK(change->after.mode) == links && !finish(ws, change, e))
				return false;
	return true;
}

static bool write_pending(const struct workspace *ws, const change_list *changes, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct buf journal = changes_buffer(&scratch, changes);

	changes_write(&journal, changes);

	const struct fs_update pending = {pending_path(ws), buf_str(&journal), 0666};
	return fs_update_all(workspace_path(ws, JOURNAL_DIR), &pending, 1, e);
}

bool journal_apply(const struct workspace *ws, const change_list *changes, struct err *e)
{
	bool is_atomic = changes->len <= 1; /* as one rename is */
	struct err ignored;

	if ((is_atomic || write_pending(ws, changes, e)) && put_all(ws, changes, e) &&
	    (is_atomic || fs_unlink(pending_path(ws), e)))
		return true;
	/* Only the last sync failed. To call that a failure would have the change made twice. */
	if (!journal_is_pending(ws) && changes_took_effect(ws, changes)) {
		report_warning(ws->report,
			       "the change is made, but may not survive a loss of power: %s",
			       e->text);
		return true;
	}
	journal_roll_back(ws, &ignored); /* if this fails too, the next command tries again */
	return false;
}

bool journal_is_pending(const struct workspace *ws)
{
	return fs_exists(pending_path(ws));
}

static bool refuse_damaged(const struct workspace *ws, struct err *e)
{
	return err_set(e, ERR_FAILED, "%s is damaged; inspect it, then delete it",
		       pending_path(ws));
}

bool journal_roll_back(const struct workspace *ws, struct err *e)
{
	change_list reversals = {0};
	change_list changes;
	struct str journal;

	if (!fs_read_optional(ws->arena, pending_path(ws), PTRDIFF_MAX, &journal, e))
		return false;
	if (!journal.ptr)
		return true;
	if (!changes_read(ws->arena, journal, &changes))
		return refuse_damaged(ws, e);
	vec_each (change, &changes) {
		struct image now;

		if (!change_stays_inside(ws, change->path))
			return refuse_damaged(ws, e);
		if (!image_read(ws, change->path, &now, e))
			return false;
		if (same_image(now, change->after))
			vec_push(ws->arena, &reversals, {change->path, now, change->before});
	}
	return put_all(ws, &reversals, e) && fs_unlink(pending_path(ws), e);
}
