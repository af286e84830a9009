#include "git/snapshot.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "git/checkout_parts.h"
#include "git/includes.h"
#include "git/submodules.h"
#include "git/untouched.h"

/* core.fileMode=false often outlives the file system that needed it, and would drop a chmod. */
static bool keeps_modes(const struct checkout *c)
{
	const char *index = c->index;
	struct stat before;
	struct stat after;

	return stat(index, &before) == 0 && chmod(index, before.st_mode ^ S_IXUSR) == 0 &&
	       stat(index, &after) == 0 && chmod(index, before.st_mode) == 0 &&
	       before.st_mode != after.st_mode;
}

/* So does core.ignoreCase=true, with which renaming README to Readme would only delete it. */
static bool tells_case(const struct checkout *c)
{
	return !fs_exists(checkout_file(c, "INDEX"));
}

bool checkout_scrub(const struct checkout *c, struct touched *touched, struct err *e)
{
	struct stat ready = {0}; /* without it, everything counts as touched */

	stat(checkout_file(c, "ready"), &ready);
	*touched = (struct touched){c->repo->arena, ready.st_ctim};
	return scrub_for_git(c->tree, touched, e);
}

bool checkout_unsaved(const struct checkout *c, strv *paths, struct err *e)
{
	return checkout_git_fields(
		c, c->repo->arena,
		ARGV("ls-files", "-z", "--modified", "--others", "--exclude-standard"), paths, e);
}

/* --ignore-errors is for files that git cannot hold, but it passes over a full disk too. */
static bool stored_what_it_read(const struct proc_result *added, struct err *e)
{
	return !strstr(added->err.ptr, "failed to insert into database") ||
	       err_set(e, ERR_FAILED, "git add failed: %.*s", STR_ARG(str_trim(added->err)));
}

static bool store_files(const struct checkout *c, const char *base, struct snapshot *snapshot,
			struct err *e)
{
	struct arena *a = c->repo->arena;
	struct proc_result added;
	struct proc_result written;
	strv add = {0};

	if (keeps_modes(c))
		strv_extend(a, &add, ARGV("-c", "core.fileMode=true"));
	if (tells_case(c))
		strv_extend(a, &add, ARGV("-c", "core.ignoreCase=false"));
	strv_extend(a, &add, ARGV("add", "--all", "--ignore-errors"));
	*snapshot = (struct snapshot){0};
	if (!fs_remove_tree(str_format(a, "%s.lock", c->index), e) ||
	    !checkout_git(c, a, (struct git_call){add.items, .may_say_no = true}, &added, e) ||
	    !stored_what_it_read(&added, e) ||
	    !checkout_git(c, a, (struct git_call){ARGV("write-tree")}, &written, e))
		return false;
	if (added.code)
		strv_push(a, &snapshot->left_out,
			  str_format(a, "git cannot store some of the agent's files: %.*s",
				     STR_ARG(str_trim(added.err))));
	snapshot->tree = str_dup(a, str_trim(written.out));
	return git_diff(c->repo, base, snapshot->tree, &snapshot->changes, e);
}

static const char *change_key(struct arena *a, const struct file_change *change)
{
	return str_format(a, "%o %s %s", change->new_mode, change->new_oid, change->path);
}

bool checkout_withhold(const struct checkout *c, const file_change_list *changes,
		       struct snapshot *snapshot, struct err *e)
{
	return git_tree_reverting(c->repo, snapshot->tree, changes,
				  checkout_file(c, "scratch-index"), &snapshot->tree, e);
}

/* What was ignored when it was given stays out, whatever has become of .gitignore since. */
static bool withhold_given(const struct checkout *c, const char *base, struct snapshot *snapshot,
			   struct err *e)
{
	struct arena *a = c->repo->arena;
	file_change_list withheld = {0};
	file_change_list kept = {0};
	strv unignored = {0};
	strv untouched;
	strv included;
	strv ignored;
	strv written;

	if (!checkout_recall(c, NOTE_INCLUDED, &included, e) ||
	    !checkout_recall(c, NOTE_IGNORED, &ignored, e) ||
	    !checkout_recall(c, NOTE_SETUP_WROTE, &written, e) ||
	    !untouched_find(c, base, &snapshot->changes, &untouched, e))
		return false;
	vec_each (change, &snapshot->changes) {
		bool was_ignored =
			roots_cover(&included, change->path) || roots_cover(&ignored, change->path);

		if (was_ignored)
			strv_push(a, &unignored, change->path);
		if (was_ignored || strv_has_sorted(&untouched, change->path) ||
		    (written.len && strv_has_sorted(&written, change_key(a, change))))
			vec_push(a, &withheld, *change);
		else
			vec_push(a, &kept, *change);
	}
	if (unignored.len)
		strv_push(a, &snapshot->left_out,
			  str_format(a,
				     "git no longer ignores %s, which the checkout was given; that "
				     "is not saved",
				     strv_summary(a, &unignored)));
	snapshot->changes = kept;
	return !withheld.len || checkout_withhold(c, &withheld, snapshot, e);
}

bool checkout_snapshot(const struct checkout *c, const char *base, struct snapshot *snapshot,
		       struct err *e)
{
	return store_files(c, base, snapshot, e) && withhold_given(c, base, snapshot, e);
}

/* On a second name for the index, which git replaces and so leaves the first as it is. */
static bool note_given(const struct checkout *c, const char *base, struct err *e)
{
	struct arena *a = c->repo->arena;
	struct checkout aside = *c;
	struct snapshot given;
	strv written = {0};
	strv listing;

	aside.index = checkout_file(c, "scratch-index");
	if (!fs_remove_tree(aside.index, e))
		return false;
	if (link(c->index, aside.index) < 0)
		return err_errno(e, "cannot create %s", aside.index);
	if (!store_files(&aside, base, &given, e) ||
	    !checkout_git_fields(c, a,
				 ARGV("ls-files", "-z", "--others", "--ignored", "--directory",
				      "--exclude-standard"),
				 &listing, e))
		return false;
	vec_each (change, &given.changes)
		strv_push(a, &written, change_key(a, change));
	strv_sort(&written);

	strv ignored = ignored_roots(a, &listing);
	return checkout_note(c, NOTE_SETUP_WROTE, &written, e) &&
	       checkout_note(c, NOTE_IGNORED, &ignored, e);
}

static bool adopt_one(const struct checkout *c, const struct checkout_state *state, struct err *e)
{
	return note_given(c, state->commit, e) && checkout_make_git_dir(c, state, e);
}

bool checkout_adopt(const struct checkout *c, const struct checkout_state *state, struct err *e)
{
	submodule_list submodules;
	struct touched touched;

	/* Parents come first, so that git meets no .git below the folder that it is reading. */
	if (!checkout_scrub(c, &touched, e) || !adopt_one(c, state, e) ||
	    !submodules_recall(c, &submodules, e))
		return false;
	vec_each (s, &submodules) {
		const struct checkout_state its = submodule_state(s, state);

		if (s->checkout.repo && !adopt_one(&s->checkout, &its, e))
			return false;
	}
	return true;
}
