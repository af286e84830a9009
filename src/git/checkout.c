#include "git/checkout.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/walk.h"
#include "git/attributes.h"
#include "git/checkout_parts.h"
#include "git/includes.h"
#include "git/mirror.h"
#include "git/submodules.h"

/* From here on, read-tree's own sweep costs more than the three processes that avoid it. */
enum {
	MANY_FILES = 1000
};

struct reset {
	const struct checkout *checkout;
	const struct checkout_state *state;
	struct arena *scratch;
	struct survivors survivors;
	strv tracked; /* sorted */
	strv included;
	submodule_list submodules;
};

struct checkout checkout_at(struct repo *repo, const char *dir)
{
	return (struct checkout){repo, dir, path_join(repo->arena, dir, "tree"),
				 path_join(repo->arena, dir, "index")};
}

/* What the tree is to hold besides the tracked files. */
static bool find_extras(struct reset *r, struct err *e)
{
	const struct checkout *c = r->checkout;
	struct repo repo = *c->repo;

	repo.arena = r->scratch;
	return (c->name || includes_find(&repo, &r->tracked, &r->included, e)) &&
	       (!strv_has_sorted(&r->tracked, ".gitmodules") ||
		submodules_find(c, r->state->report, &r->submodules, e));
}

static bool list_tracked(struct reset *r, struct err *e)
{
	return checkout_git_fields(r->checkout, r->scratch, ARGV("ls-files", "-z"), &r->tracked, e);
}

static bool note_tracked(void *context, struct walk_entry *entry, UNUSED struct err *e)
{
	struct reset *r = context;

	if (!S_ISDIR(entry->st.st_mode))
		strv_push(r->scratch, &r->tracked, str_dup(r->scratch, str_of(entry->path)));
	return true;
}

/* For a tree with nothing in it but files that the index knows. */
static bool read_tree(struct reset *r, struct err *e)
{
	const struct checkout *c = r->checkout;
	const struct git_call call = {ARGV("read-tree", "--reset", "-u", r->state->commit)};
	struct proc_result said;

	if (!checkout_git(c, r->scratch, call, &said, e) || !git_check_removals(&said, e))
		return false;
	if (fs_exists(path_join(r->scratch, c->tree, ".gitmodules")))
		return list_tracked(r, e) && find_extras(r, e);
	if (!walk_tree(c->tree, NULL, note_tracked, r, e))
		return false;
	strv_sort(&r->tracked);
	return find_extras(r, e);
}

/* Makes the index that of the commit. `changed` is sorted. */
static bool update_index(const struct reset *r, strv *changed, struct err *e)
{
	struct git_call update = {ARGV("update-index", "-z", "--index-info")};
	file_change_list changes;
	strv fields;

	if (!checkout_git_fields(r->checkout, r->scratch,
				 ARGV("diff-index", "--cached", "-z", "--no-renames",
				      "--ignore-submodules=none", r->state->commit, "--"),
				 &fields, e) ||
	    !git_parse_diff(r->scratch, &fields, &changes, e))
		return false;
	*changed = changed_paths(r->scratch, &changes);
	strv_sort(changed);
	update.input = git_old_entries(r->scratch, &changes);
	return !changes.len || checkout_git(r->checkout, r->scratch, update, NULL, e);
}

/* The folders and files that are brought up to date later, by other means. */
static strv spared_paths(const struct reset *r)
{
	strv spared = {0};

	strv_extend(r->scratch, &spared, r->included.items);
	vec_each (s, &r->submodules)
		if (s->checkout.repo)
			strv_push(r->scratch, &spared, s->path);
	strv_sort(&spared);
	return spared;
}

/* A submodule's own folder can be renamed too. */
static bool is_in_doubt(const struct reset *r, const struct survivor *file)
{
	return file->may_have_moved || r->checkout->name;
}

/* Removes what does not belong. Git writes or verifies only what the scrub cannot vouch for. */
static bool mend(struct reset *r, struct err *e)
{
	struct git_call write = {ARGV("checkout-index", "--force", "--index", "-z", "--stdin")};
	struct arena *a = r->scratch;
	struct map unclaimed = {a};
	strv wanted = {0};
	strv strays = {0};
	strv changed;

	if (!update_index(r, &changed, e) || !list_tracked(r, e) || !find_extras(r, e))
		return false;
	vec_each (file, &r->survivors.files)
		map_put(&unclaimed, file->path, file);
	vec_each (path, &r->tracked) {
		struct survivor *file = map_get(&unclaimed, *path);
		bool doubted = file && is_in_doubt(r, file);

		if (file) /* git would obey misplaced attributes before it got to verify them */
			file->belongs = !strv_has_sorted(&changed, *path) &&
					!(doubted && str_equal(path_base(*path), ATTRIBUTES_FILE));
		if (!file || !file->belongs || doubted)
			strv_push(a, &wanted, *path);
	}

	strv spared = spared_paths(r);
	vec_each (file, &r->survivors.files)
		if (!file->belongs && !roots_cover(&spared, file->path))
			strv_push(a, &strays, file->path);
	write.input = strv_pack(a, &wanted);
	return scrub_files(r->checkout->tree, &strays, e) &&
	       (!wanted.len || checkout_git(r->checkout, a, write, NULL, e));
}

static bool needs_mending(const struct reset *r)
{
	vec_each (file, &r->survivors.files)
		if (is_in_doubt(r, file))
			return true;
	return r->survivors.files.len >= MANY_FILES ||
	       fs_exists(checkout_file(r->checkout, NOTE_INCLUDED)) ||
	       fs_exists(checkout_file(r->checkout, NOTE_SUBMODULES));
}

static bool add_extras(const struct reset *r, struct err *e)
{
	const struct checkout *c = r->checkout;
	const struct mirror copies = {c->repo->root, c->tree, &r->included,
				      checkout_file(c, "copied")};

	return (mirror_update(&copies, e) || err_wrap(e, INCLUDES_FILE)) &&
	       checkout_note(c, NOTE_INCLUDED, &r->included, e) &&
	       checkout_note(c, NOTE_IGNORED, &(strv){0}, e) &&
	       checkout_note(c, NOTE_SETUP_WROTE, &(strv){0}, e) &&
	       submodules_fill(c, &r->submodules, r->state, e);
}

bool checkout_reset(const struct checkout *c, const struct checkout_state *state, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct reset r = {c, state, &scratch, {&scratch}};
	/* Written last, so its time divides what dacli wrote from what came after. */
	const char *ready = checkout_file(c, "ready");
	const char *old_rules = fs_peek(&scratch, ready);
	struct attributes attributes;
	struct stat st;
	bool reused =
		state->commit && stat(ready, &st) == 0 && unlink(ready) == 0 && fs_is_dir(c->tree);

	if (reused ? !scrub_touched_since(c->tree, st.st_ctim, &r.survivors, e)
		   : !fs_remove_tree(ready, e) || !fs_remove_tree(c->tree, e) ||
			     !fs_remove_tree(c->index, e))
		return false;
	if (!fs_mkdirs(c->tree, e) || !fs_remove_tree(checkout_file(c, "index.lock"), e) ||
	    (state->commit && !(reused && needs_mending(&r) ? mend : read_tree)(&r, e)) ||
	    !attributes_scan(&scratch, c->repo->git_dir, c->tree, &r.tracked, &attributes, e))
		return false;

	/* A file that should be encrypted, or kept in LFS, would be stored as it is. */
	if (attributes.name_filters && c->repo->is_cache)
		return err_set(
			e, ERR_REFUSED,
			"the repository's attributes or your own name a filter, such as LFS or "
			"git-crypt, and filters do not travel; use --executor local or "
			"`dacli config default_executor local`");

	/* Git does not rewrite a file when only its rules change, so this starts afresh. */
	const char *settings =
		c->repo->overrides ? str_join(&scratch, c->repo->overrides->items, " ") : "";
	const char *rules =
		str_format(&scratch, "%s%s", *settings ? digest_of(&scratch, str_of(settings)) : "",
			   attributes.digest);
	if (reused && !str_equal(rules, old_rules))
		return checkout_reset(c, state, e);
	return checkout_make_git_dir(c, state, e) && add_extras(&r, e) &&
	       fs_write(ready, str_of(rules), 0666, e);
}

bool checkout_furnish(const struct checkout *c, struct reporter *report, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct reset r = {c, &(struct checkout_state){.report = report}, &scratch};

	return list_tracked(&r, e) && find_extras(&r, e) && add_extras(&r, e);
}
