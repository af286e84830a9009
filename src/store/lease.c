#include "store/lease.h"

#include <stddef.h>

#include "base/fs.h"
#include "base/path.h"
#include "store/lock.h"

#define TEXT(member)                                                                               \
	{                                                                                          \
#member, offsetof(struct lease, member)                                            \
	}

static const struct {
	const char *key;
	size_t offset;
} TEXTS[] = {
	TEXT(run),  TEXT(task),	      TEXT(task_id),  TEXT(title),  TEXT(agent),
	TEXT(role), TEXT(runtime),    TEXT(model),    TEXT(branch), TEXT(tip),
	TEXT(base), TEXT(parent_run), TEXT(executor),
};

static const char **member_at(const struct lease *lease, size_t offset)
{
	return (const char **)((const char *)lease + offset);
}

static const char *path_in(struct arena *a, const char *checkout_dir)
{
	return path_join(a, checkout_dir, "lease");
}

bool lease_write(struct arena *a, const char *checkout_dir, const struct lease *lease,
		 struct err *e)
{
	struct doc d = doc_new(a);

	for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
		doc_set(&d, TEXTS[i].key, *member_at(lease, TEXTS[i].offset));
	doc_set_list(&d, "claims", lease->claims.items);
	doc_set_list(&d, "ancestors", lease->ancestors.items);
	doc_set_int(&d, "depth", lease->depth);
	doc_set_int(&d, "budget", lease->budget);
	return fs_replace(path_in(a, checkout_dir), d.text, 0666, e);
}

bool lease_read(struct arena *a, const char *checkout_dir, struct lease *lease, struct err *e)
{
	struct doc d;

	*lease = (struct lease){0};
	if (!doc_load(a, path_in(a, checkout_dir), &d, e))
		return e->kind == ERR_NOT_FOUND;
	for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
		*member_at(lease, TEXTS[i].offset) = doc_get(&d, TEXTS[i].key);
	lease->slot = checkout_dir;
	lease->claims = doc_list(&d, "claims");
	lease->ancestors = doc_list(&d, "ancestors");
	lease->depth = doc_get_int(&d, "depth");
	lease->budget = doc_get_int(&d, "budget");
	return true;
}

bool lease_remove(struct arena *a, const char *checkout_dir, struct err *e)
{
	return fs_unlink(path_in(a, checkout_dir), e);
}

const char *slot_dir(const struct workspace *ws, const char *name)
{
	return workspace_path(ws, "worktrees/%s", name);
}

const char *slot_lock_name(struct arena *a, const char *name)
{
	return str_format(a, "slot %s", name);
}

bool slot_names(const struct workspace *ws, strv *names, struct err *e)
{
	strv all;

	*names = (strv){0};
	if (!fs_list(ws->arena, workspace_path(ws, "worktrees"), "", &all, e))
		return false;
	vec_each (name, &all)
		if (**name == '_')
			strv_push(ws->arena, names, *name);
	return true;
}

const char *run_lock_name(struct arena *a, const char *run)
{
	return str_format(a, "run %s", run);
}

bool run_is_live(const struct workspace *ws, const char *run)
{
	return lock_is_held(ws, run_lock_name(ws->arena, run));
}

static bool read_all(const struct workspace *ws, bool live_only, lease_list *leases, struct err *e)
{
	strv names;

	*leases = (lease_list){0};
	if (!slot_names(ws, &names, e))
		return false;
	vec_each (name, &names) {
		struct lease lease;

		if (!lease_read(ws->arena, slot_dir(ws, *name), &lease, e))
			return false;
		if (lease.run && (!live_only || run_is_live(ws, lease.run)))
			vec_push(ws->arena, leases, lease);
	}
	return true;
}

bool leases_live(const struct workspace *ws, lease_list *leases, struct err *e)
{
	return read_all(ws, true, leases, e);
}

bool leases_all(const struct workspace *ws, lease_list *leases, struct err *e)
{
	return read_all(ws, false, leases, e);
}

const struct lease *lease_of_run(const lease_list *leases, const char *run)
{
	vec_each (lease, leases)
		if (str_equal(lease->run, run))
			return lease;
	return NULL;
}
