#include "cleanup/slots.h"

#include <stdio.h>

#include "base/fs.h"
#include "base/path.h"
#include "store/lock.h"

#define BIN ".removed"

static bool judge(const struct workspace *ws, struct remnant *slot, bool is_taken, struct err *e)
{
	struct lease lease;

	if (is_taken)
		return remnant_keep(slot, "it is in use");
	if (!lease_read(ws->arena, slot_dir(ws, path_base(slot->name)), &lease, e))
		return false;
	if (lease.run)
		return remnant_keep(
			slot,
			str_format(ws->arena,
				   "it holds the work of a run; save that with `dacli wait %s`",
				   lease.run));
	return remnant_release(slot, "it is idle; the next run makes another");
}

bool inventory_add_slots(struct inventory *inv, struct err *e)
{
	const struct workspace *ws = inv->ws;
	strv names;

	if (!slot_names(ws, &names, e))
		return false;
	vec_each (name, &names) {
		struct remnant slot = {REMNANT_SLOT, path_join(ws->arena, "worktrees", *name)};
		int number;

		if (!str_to_int(str_of(*name + 1), &number))
			remnant_keep(&slot, "dacli did not make it");
		else if (path_within(inv->cwd, worktree_path(ws, *name)))
			remnant_keep(&slot, "you are in it");
		else if (!judge(ws, &slot, lock_is_held(ws, slot_lock_name(ws->arena, *name)), e))
			return false;
		vec_push(ws->arena, &inv->remnants, slot);
	}
	return true;
}

/* It leaves in one step, so that no run is ever given half of it. */
bool slot_remove(const struct workspace *ws, struct remnant *slot, struct err *e)
{
	const char *name = path_base(slot->name);
	const char *binned = path_join(ws->arena, slot_dir(ws, BIN), name);
	auto_close int lock = -1;

	if (!lock_try(ws, slot_lock_name(ws->arena, name), &lock, e) ||
	    !judge(ws, slot, lock < 0, e))
		return false;
	return !slot->is_removable ||
	       (fs_mkdirs(slot_dir(ws, BIN), e) && (rename(slot_dir(ws, name), binned) == 0 ||
						    err_errno(e, "cannot remove %s", slot->name)));
}

bool slots_empty_bin(const struct workspace *ws, struct err *e)
{
	return fs_remove_tree(slot_dir(ws, BIN), e);
}
