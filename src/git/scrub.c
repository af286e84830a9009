#include "git/scrub.h"

#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/walk.h"

enum {
	TOUCHED_MAX_FILES = 256,
	TOUCHED_MAX_BYTES = 1024 * 1024,
};

/* It has either `touched`, and keeps what was, or `survivors`. */
struct scrub {
	struct arena *arena;
	const char *tree;
	struct timespec since;
	struct touched *touched;
	struct survivors *survivors;
	mode_t folder_mode;
	strv thinned; /* the folders that may now be empty */
};

static bool was_touched(struct timespec since, const struct stat *st)
{
	return st->st_ctim.tv_sec != since.tv_sec ? st->st_ctim.tv_sec > since.tv_sec
						  : st->st_ctim.tv_nsec >= since.tv_nsec;
}

static bool set_mode(const struct scrub *scrub, const struct walk_entry *entry, mode_t mode,
		     struct err *e)
{
	return (entry->st.st_mode & ALLPERMS) == mode ||
	       chmod(path_join(scrub->arena, scrub->tree, entry->path), mode) == 0 ||
	       err_errno(e, "cannot restore the permissions of %s/%s", scrub->tree, entry->path);
}

static void note_touched(const struct scrub *scrub, const struct walk_entry *entry)
{
	struct touched *touched = scrub->touched;

	if (touched->too_much || !was_touched(scrub->since, &entry->st))
		return;
	vec_push(touched->arena, &touched->files,
		 {path_join(touched->arena, scrub->tree, entry->path), entry->st.st_mode});
	touched->bytes += entry->st.st_size;
	touched->too_much =
		touched->files.len > TOUCHED_MAX_FILES || touched->bytes > TOUCHED_MAX_BYTES;
}

static void note_survivor(struct scrub *scrub, struct walk_entry *entry)
{
	struct survivors *left = scrub->survivors;
	struct arena *a = scrub->arena;

	entry->marked |= was_touched(scrub->since, &entry->st);
	if (!S_ISDIR(entry->st.st_mode))
		vec_push(a, &left->files, {str_dup(a, str_of(entry->path)), entry->marked});
	else if (entry->marked)
		strv_push(a, &scrub->thinned, str_dup(a, str_of(entry->path)));
}

static bool discard(struct scrub *scrub, const char *path, struct err *e)
{
	const char *folder = path_dir(scrub->arena, path);
	strv *thinned = &scrub->thinned;

	if (!thinned->len || !str_equal(thinned->items[thinned->len - 1], folder))
		strv_push(scrub->arena, thinned, folder);
	return fs_remove_tree(path_join(scrub->arena, scrub->tree, path), e);
}

static void remove_empty_folders(const struct scrub *scrub)
{
	struct arena *a = scrub->arena;

	vec_each (folder, &scrub->thinned)
		for (const char *at = *folder;
		     !str_equal(at, ".") && rmdir(path_join(a, scrub->tree, at)) == 0;)
			at = path_dir(a, at);
}

static bool visit(void *context, struct walk_entry *entry, struct err *e)
{
	struct scrub *scrub = context;
	mode_t mode = entry->st.st_mode;

	entry->skip = str_equal(entry->name, ".git") ||
		      !(S_ISDIR(mode) || S_ISREG(mode) || S_ISLNK(mode)) ||
		      (scrub->survivors && !S_ISDIR(mode) && was_touched(scrub->since, &entry->st));
	if (entry->skip)
		return discard(scrub, entry->path, e);
	if (scrub->survivors)
		note_survivor(scrub, entry);
	else
		note_touched(scrub, entry);
	if (S_ISDIR(mode))
		return set_mode(scrub, entry, scrub->folder_mode, e);
	return S_ISLNK(mode) || set_mode(scrub, entry, (mode & ALLPERMS) | S_IRUSR, e);
}

static bool scrub_tree(struct scrub *scrub, struct err *e)
{
	struct walk_entry top = {""};
	mode_t mask = umask(0);

	umask(mask);
	scrub->folder_mode = (ACCESSPERMS & ~mask) | S_IRWXU;
	if (lstat(scrub->tree, &top.st) < 0)
		return err_errno(e, "cannot read %s", scrub->tree);
	return set_mode(scrub, &top, scrub->folder_mode, e) &&
	       walk_tree(scrub->tree, NULL, visit, scrub, e);
}

bool scrub_for_git(const char *tree, struct touched *touched, struct err *e)
{
	auto_arena struct arena scratch = {0};

	return scrub_tree(&(struct scrub){&scratch, tree, touched->since, touched}, e);
}

bool scrub_touched_since(const char *tree, struct timespec since, struct survivors *left,
			 struct err *e)
{
	struct scrub scrub = {left->arena, tree, since, .survivors = left};
	struct err unreadable;

	/* What cannot be walked, such as a path beyond PATH_MAX, can still be removed. */
	if (!scrub_tree(&scrub, &unreadable)) {
		left->files.len = 0;
		return fs_remove_tree(tree, e);
	}
	remove_empty_folders(&scrub);
	return true;
}

bool scrub_files(const char *tree, const strv *paths, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct scrub scrub = {&scratch, tree};

	vec_each (path, paths)
		if (!discard(&scrub, *path, e))
			return false;
	remove_empty_folders(&scrub);
	return true;
}
