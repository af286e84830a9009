#include "run/slot.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "run/aside.h"
#include "run/keep.h"
#include "run/launch.h"
#include "run/record.h"
#include "run/toolchains.h"
#include "run/whereabouts.h"
#include "run/widening.h"
#include "sandbox/system.h"
#include "store/agent.h"
#include "store/config.h"
#include "store/lock.h"

/*
 * Where an idle slot keeps its tree, lest the operator's own tools take it for part of the project.
 * Jest, Vitest and most linters pass over a `.git`, and pytest always over a `__pycache__`.
 */
#define IDLE_FOLDER ".git"
#define IDLE_TREE IDLE_FOLDER "/__pycache__"

/* dacli makes none there. One that came with a clone would have it wipe or share another folder. */
static bool require_no_link(struct arena *a, const char *dir, struct err *e)
{
	const char *link = fs_readlink(a, dir) ? dir : NULL;
	strv names;

	if (!fs_list(a, dir, "", &names, e))
		return false;
	vec_each (name, &names)
		if (!link && fs_readlink(a, path_join(a, dir, *name)))
			link = path_join(a, dir, *name);
	return !link || err_set(e, ERR_REFUSED,
				"%s is a link, where dacli keeps its own files; remove it", link);
}

/* Leaves slot->ws NULL when someone else has it. */
static bool try_slot(const struct workspace *ws, struct repo *repo, const char *name,
		     struct slot *slot, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct workspace view = workspace_in(ws, &scratch);

	*slot = (struct slot){.lock = -1};
	if (!require_no_link(&scratch, slot_dir(&view, name), e) ||
	    !lock_try(&view, slot_lock_name(&scratch, name), &slot->lock, e))
		return false;
	if (slot->lock < 0)
		return true;

	const char *dir = slot_dir(ws, name);
	*slot = (struct slot){ws,
			      slot->lock,
			      checkout_at(repo, dir),
			      path_join(ws->arena, dir, "home"),
			      path_join(ws->arena, dir, "gate"),
			      path_join(ws->arena, dir, "session"),
			      vault_new(ws->arena, dir)};
	return true;
}

/* A command such as `wait` has had no need to choose a sandbox. */
static bool salvage_aside(const struct slot *slot, const struct lease *lease, struct err *e)
{
	struct str patch = {0};
	struct err has_none;
	bool ok =
		!aside_is_possible(slot) || !launch_choose_sandbox(slot->ws, &has_none) ||
		aside_put_back(slot, lease, (struct aside_terms){.was_cut_short = true}, &patch, e);

	aside_keep(slot->ws, lease->run, patch);
	return ok;
}

/* Does for a dead supervisor what it would have done at the end of its run. */
static bool salvage(struct workspace *ws, const struct slot *slot, struct err *e)
{
	struct doc outcome = doc_new_bare(ws->arena);
	struct kept_work kept = {0};
	struct lease lease;

	if (!lease_read(ws->arena, slot->checkout.dir, &lease, e))
		return false;
	if (!lease.run)
		return true;
	if (!record_has_ended(ws, lease.run)) {
		doc_set(&outcome, "outcome", "interrupted");
		doc_set(&outcome, "reason", "was ended when its supervisor died");
		if (lease.branch && lease.executor) {
			const struct whereabouts where = whereabouts_read(ws, lease.run);

			doc_set(&outcome, "left_out",
				whereabouts_of_files(ws->arena, &where, lease.run));
		} else if (lease.branch && fs_is_dir(slot->checkout.tree)) {
			if (!vault_load(slot->vault, e) || !salvage_aside(slot, &lease, e) ||
			    !keep_work(slot, &lease, &kept, e))
				return false;
			kept_work_describe(&kept, &outcome);
		}
		if (!record_end(ws, lease.run, &outcome, e))
			return false;
	}
	if (kept.ref)
		report_step(ws->report, "saved the work of the interrupted run %s at %s", lease.run,
			    kept.ref);
	return record_finalise(ws, lease.run, lease.agent, e) && slot_clear_home(slot, e) &&
	       fs_remove_tree(slot->session, e) && vault_close(slot->vault, e) &&
	       lease_remove(ws->arena, slot->checkout.dir, e);
}

static bool is_leased(const struct workspace *lasting, const char *name)
{
	auto_arena struct arena scratch = {0};
	const struct workspace ws = workspace_in(lasting, &scratch);
	struct lease lease;
	struct err unreadable;

	return !lease_read(&scratch, slot_dir(&ws, name), &lease, &unreadable) || lease.run;
}

/* Takes the lock anew, which fails while a process that was forked from its holder has it. */
static void put_to_rest(const struct workspace *lasting, struct repo *repo, const char *name)
{
	auto_arena struct arena scratch = {0};
	const struct workspace ws = workspace_in(lasting, &scratch);
	const char *dir = slot_dir(&ws, name);
	struct repo view = *repo;
	auto_close int lock = -1;
	struct err stays;

	view.arena = &scratch;

	const char *tree = checkout_at(&view, dir).tree;
	if (fs_is_dir(tree) && lock_try(&ws, slot_lock_name(&scratch, name), &lock, &stays) &&
	    lock >= 0 && !is_leased(&ws, name) && require_no_link(&scratch, dir, &stays) &&
	    fs_mkdirs(path_join(&scratch, dir, IDLE_FOLDER), &stays))
		rename(tree, path_join(&scratch, dir, IDLE_TREE));
}

bool slots_visit_abandoned(struct workspace *ws, struct repo *repo, slot_salvager *visit,
			   struct err *e)
{
	strv names;

	if (!slot_names(ws, &names, e))
		return false;
	vec_each (name, &names) {
		struct slot slot = {0};
		struct err stuck;

		if (!is_leased(ws, *name))
			put_to_rest(ws, repo, *name); /* its last user may have been killed */
		else if (!try_slot(ws, repo, *name, &slot, e))
			return false;
		if (slot.ws && !visit(ws, &slot, &stuck))
			report_warning(ws->report,
				       "unsaved work is in %s; copy it, then delete %s: %s",
				       slot.checkout.tree, slot.checkout.dir, stuck.text);
		slot_release(&slot);
	}
	return true;
}

bool slots_salvage(struct workspace *ws, struct repo *repo, struct err *e)
{
	return slots_visit_abandoned(ws, repo, salvage, e);
}

/* A tree that cannot be brought back is only a cache, and is made afresh. */
static bool wake(const struct slot *slot, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const char *dir = slot->checkout.dir;

	if (!fs_exists(slot->checkout.tree))
		rename(path_join(&scratch, dir, IDLE_TREE), slot->checkout.tree);
	return fs_remove_tree(path_join(&scratch, dir, IDLE_FOLDER), e) &&
	       require_no_link(&scratch, dir, e);
}

bool slot_take_free(const struct workspace *ws, struct repo *repo, struct slot *slot, struct err *e)
{
	*slot = (struct slot){0};
	for (int number = 1; !slot->ws; number++) {
		const char *name = str_format(ws->arena, "_%d", number);

		if (!try_slot(ws, repo, name, slot, e))
			return false;
		if (slot->ws && is_leased(ws, name))
			slot_release(slot);
	}
	return wake(slot, e);
}

bool slot_clear_home(const struct slot *slot, struct err *e)
{
	return fs_remove_tree(slot->home, e) && fs_remove_tree(slot->gate, e);
}

bool slot_make_home(const struct slot *slot, struct err *e)
{
	const char *dir = slot->checkout.dir;

	/* Closed to other users, who could otherwise read the login or reach the broker. */
	return fs_mkdirs(dir, e) &&
	       (chmod(dir, S_IRWXU) == 0 || err_errno(e, "cannot protect %s", dir)) &&
	       slot_clear_home(slot, e) && fs_mkdirs(slot->home, e);
}

bool slot_reset(const struct slot *slot, const struct checkout_state *state, struct err *e)
{
	const char *dir = slot->checkout.dir;
	struct lease lease;

	if (!lease_read(slot->ws->arena, dir, &lease, e))
		return false;
	if (lease.run)
		return err_set(e, ERR_FAILED,
			       "%s still holds the work of run %s; run this again to save it",
			       slot->checkout.tree, lease.run);
	/* Asked again, since trunk may have followed origin. */
	return widening_permit_includes(slot->ws, slot->checkout.repo, e) &&
	       slot_make_home(slot, e) && checkout_reset(&slot->checkout, state, e);
}

void slot_release(struct slot *slot)
{
	if (!slot->ws)
		return;
	fd_close(&slot->lock);
	put_to_rest(slot->ws, slot->checkout.repo, path_base(slot->checkout.dir));
	slot->ws = NULL;
}

struct launch_plan slot_plan(const struct slot *slot, bool writable, bool unconfined)
{
	const struct workspace *ws = slot->ws;
	const struct repo *repo = slot->checkout.repo;
	enum access given = writable ? ACCESS_WRITE : ACCESS_READ;
	struct launch_plan plan = {ws->arena, .cwd = slot->checkout.tree, .original = repo->root,
				   .unconfined = unconfined};
	strv objects = checkout_object_dirs(&slot->checkout);
	strv readable = config_list(ws, CONFIG_SANDBOX_READ);
	strv shared = config_list(ws, CONFIG_SANDBOX_WRITE);

	plan_add_system(&plan, ARGV(repo->root, ws->root));
	toolchains_show(&plan);
	vec_each (path, &readable)
		plan_add(&plan, ACCESS_READ, *path);
	vec_each (path, &shared)
		plan_add(&plan, given, *path);
	/* After the settings, which therefore cannot open these by naming a folder above them. */
	plan_add(&plan, ACCESS_HIDDEN, ws->dir);
	plan_add(&plan, ACCESS_HIDDEN, repo->git_dir);
	vec_each (dir, &objects)
		plan_add(&plan, ACCESS_READ, *dir);
	plan_add(&plan, given, slot->checkout.tree);
	plan_add(&plan, ACCESS_WRITE, slot->home);
	plan_add_java_caches(&plan);

	env_inherit(plan.arena, &plan.env, config_list(ws, CONFIG_SANDBOX_ENV).items);
	env_set(plan.arena, &plan.env, "HOME", slot->home);
	/* Codex leaves out its helper programs when HOME lies inside TMPDIR. */
	bool in_tmp = path_within(slot->home, "/tmp") && fs_is_dir("/var/tmp");
	env_set(plan.arena, &plan.env, "TMPDIR", in_tmp ? "/var/tmp" : "/tmp");
	return plan;
}

bool slot_export_path(const struct slot *slot, const struct launch_plan *plan, struct err *e)
{
	struct arena *a = plan->arena;
	const char *path = text_shell_word(a, env_get(&plan->env, "PATH"));

	return fs_write(path_join(a, slot->home, ".profile"),
			str_of(str_format(a, "export PATH=%s\n", path)), 0666, e);
}
