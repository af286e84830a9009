#include "cleanup/artifacts.h"

#include <dirent.h>

#include "base/digest.h"
#include "base/fs.h"
#include "base/path.h"

/* Under runs/, which is never committed. */
#define QUARANTINE "runs/.quarantine/%s/%s"

static bool is_temporary(const char *name)
{
	return str_ends(name, ".tmp") || str_after(name, ASIDE_PREFIX);
}

/* Reads the file at `path`, and gives the identity that it would have at `home`. */
static bool identify(const struct workspace *ws, const char *path, const char *home,
		     struct image *image, const char **identity, struct err *e)
{
	struct digest digest;

	if (!change_stays_inside(ws, path))
		return err_set(e, ERR_REFUSED,
			       "a link leads %s out of the workspace; remove the link", path);
	if (!image_read(ws, path, image, e))
		return false;
	if (!image->content.ptr)
		return err_set(e, ERR_NOT_FOUND, "%s is gone; see `dacli history`",
			       change_label(ws->arena, path));
	digest_start(&digest);
	digest_add(&digest, (struct str){home, strlen(home) + 1});
	digest_add(&digest, image->content);
	*identity = str_after(digest_finish(ws->arena, &digest), "sha256:");
	return true;
}

static void judge(const struct inventory *inv, const char *run, struct remnant *r)
{
	const struct workspace *ws = inv->ws;
	const char *hold = inventory_task_holds(inv, r->task);
	struct err unusable;
	struct image image;
	struct stat st;

	if (hold || run_is_live(ws, run))
		remnant_keep(r, str_or(hold, "its run has not ended"));
	else if (lstat(change_file(ws, r->name), &st) < 0 || !S_ISREG(st.st_mode) ||
		 st.st_size > DOC_MAX_BYTES)
		remnant_keep(r, str_format(ws->arena, "it is not a file of at most %d MiB",
					   DOC_MAX_BYTES >> 20));
	else if (!identify(ws, r->name, r->name, &image, &r->state, &unusable))
		remnant_keep(r, str_dup(ws->arena, str_of(unusable.text)));
	else
		remnant_release(r, "it is a temporary file of a run that has ended");
}

bool inventory_add_artifacts(struct inventory *inv, const char *run, const struct task_summary *t,
			     struct err *e)
{
	struct arena *a = inv->ws->arena;
	const char *record = workspace_path(inv->ws, "runs/%s", run);
	DIR *dir = opendir(record); /* fs_list leaves hidden names out */
	strv names = {0};

	if (!dir)
		return err_errno(e, "cannot list %s", record);
	for (const struct dirent *entry; (entry = readdir(dir));)
		if (is_temporary(entry->d_name))
			strv_push(a, &names, str_format(a, "runs/%s/%s", run, entry->d_name));
	closedir(dir);
	strv_sort(&names);
	vec_each (name, &names) {
		struct remnant r = {REMNANT_ARTIFACT, *name, .task = t};

		judge(inv, run, &r);
		vec_push(a, &inv->remnants, r);
	}
	return true;
}

static bool move(struct txn *txn, const char *from, const char *to, const struct remnant *artifact,
		 struct err *e)
{
	struct arena *a = txn->ws->arena;
	const char *identity;
	struct image image;

	if (!identify(txn->ws, from, artifact->name, &image, &identity, e))
		return false;
	if (!str_equal(identity, artifact->state))
		return err_set(e, ERR_REFUSED, "%s has changed since the plan; move it by hand",
			       change_label(a, from));
	if (!change_stays_inside(txn->ws, to))
		return err_set(e, ERR_REFUSED,
			       "a link leads %s out of the workspace; remove the link", to);
	txn_put_image(txn, to, image);
	txn_remove(txn, from);
	return true;
}

bool artifact_quarantine(struct txn *txn, const char *plan, const struct remnant *artifact,
			 struct err *e)
{
	return move(txn, artifact->name,
		    str_format(txn->ws->arena, QUARANTINE, plan, artifact->state), artifact, e);
}

bool artifact_restore(struct workspace *ws, const char *plan, const char *path,
		      const char *identity, struct err *e)
{
	auto_txn struct txn txn = {0};

	/* A plan can arrive with a clone. */
	if (!path_matches("runs/*/*", path) || !is_temporary(path_base(path)) ||
	    !path_is_name(identity))
		return err_set(e, ERR_REFUSED,
			       "%s is not a temporary file of a run; move it by hand", path);
	if (!txn_begin(ws, &txn, e))
		return false;
	if (txn_exists(&txn, path))
		return err_set(e, ERR_REFUSED, "%s is there already; move it away first",
			       change_label(ws->arena, path));
	return move(&txn, str_format(ws->arena, QUARANTINE, plan, identity), path,
		    &(struct remnant){REMNANT_ARTIFACT, path, identity}, e) &&
	       txn_commit(&txn, e);
}
