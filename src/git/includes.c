#include "git/includes.h"

#include <ctype.h>
#include <limits.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"

strv ignored_roots(struct arena *a, const strv *listing)
{
	strv roots = {0};

	/* A folder that comes with its contents is not ignored itself: it only has nothing else. */
	vec_each (entry, listing) {
		bool is_folder = str_ends(*entry, "/");

		if (!(is_folder && str_after(entry[1], *entry)))
			strv_push(a, &roots,
				  str_dup(a, (struct str){*entry, strlen(*entry) - is_folder}));
	}
	strv_sort(&roots);
	return roots;
}

bool roots_cover(const strv *roots, const char *path)
{
	char above[PATH_MAX];

	for (const char *slash = path; roots->len && (slash = strchr(slash + 1, '/'));) {
		size_t len = (size_t)(slash - path);

		if (len >= sizeof(above))
			break;
		*(char *)mempcpy(above, path, len) = '\0';
		if (strv_has_sorted(roots, above))
			return true;
	}
	return strv_has_sorted(roots, path);
}

/* Excluding the workspace keeps git out of the agents' checkouts. */
static bool list_excluded(const struct repo *repo, const char *rules, strv *roots, struct err *e)
{
	const struct git_call call = {ARGV("ls-files", "-z", "--others", "--ignored", "--directory",
					   rules, "--exclude", WORKSPACE_DIR)};
	strv listing;

	if (!git_fields(repo, &call, &listing, e))
		return false;
	*roots = ignored_roots(repo->arena, &listing);
	return true;
}

static bool holds_any(struct arena *a, const char *folder, const strv *sorted)
{
	const char *prefix = str_format(a, "%s/", folder);
	size_t low = 0;

	for (size_t high = sorted->len; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(sorted->items[middle], prefix) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low < sorted->len && str_after(sorted->items[low], prefix);
}

bool includes_find(const struct repo *repo, const strv *tracked, strv *roots, struct err *e)
{
	struct arena *a = repo->arena;
	const char *file = path_join(a, repo->root, INCLUDES_FILE);
	strv both = {0};
	strv ignored;
	strv named;

	*roots = (strv){0};
	if (!fs_exists(file))
		return true;
	/* What a link leads to is not protected from an agent's change. */
	if (fs_readlink(a, file) || !fs_is_file(file))
		return err_set(e, ERR_FAILED, "%s is a link or a folder; make it a plain file",
			       file);
	if (!list_excluded(repo, "--exclude-from=" INCLUDES_FILE, &named, e) ||
	    (named.len && !list_excluded(repo, "--exclude-standard", &ignored, e)))
		return false;
	if (!named.len)
		return true;
	vec_each (path, &named)
		if (roots_cover(&ignored, *path))
			strv_push(a, &both, *path);
	vec_each (path, &ignored)
		if (roots_cover(&named, *path) && !strv_has_sorted(&named, *path))
			strv_push(a, &both, *path);
	vec_each (path, &both)
		if (!path_matches_any(ARGV(WORKSPACE_DIR), *path) && !roots_cover(tracked, *path) &&
		    !holds_any(a, *path, tracked))
			strv_push(a, roots, *path);
	strv_sort(roots);
	return true;
}

/* Why git would match nothing that was meant by `line`, or NULL. */
static const char *slip_in(struct arena *a, const char *line, const char *root)
{
	const char *text = line + strspn(line, " \t");
	const char *cr = strchr(line, '\r');

	if (cr && cr[1])
		return "ends in CR alone, which git reads past; give the file LF line ends";
	if (*text == '#' || !str_trim(str_of(text)).len)
		return NULL;
	if (text != line)
		return "starts with a blank; remove it";
	if (str_after(line, "./"))
		return "starts with ./; remove the dot";
	/* A checkout at /app may have a folder named app. */
	if (str_after(line, "../") || str_after(line, "~/") ||
	    (path_within(line, root) && !fs_exists(path_join(a, root, root))))
		return "is not a path from the top of the checkout; write it as one";
	for (const char *hash = line; (hash = strchr(hash + 1, '#'));)
		if (isblank((unsigned char)hash[-1]) && hash[-2] != '\\')
			return "ends in a comment; put that on a line of its own";
	return NULL;
}

void includes_warn(const struct repo *repo, struct reporter *report)
{
	struct arena *a = repo->arena;
	const char *file = path_join(a, repo->root, INCLUDES_FILE);
	struct err reported_at_checkout;
	struct str text;
	struct str line;

	if (!fs_is_file(file) || !fs_read(a, file, PTRDIFF_MAX, &text, &reported_at_checkout))
		return;
	text = str_without_bom(text);
	for (int number = 1; str_next(&text, '\n', &line); number++) {
		const char *slip = slip_in(a, str_dup(a, line), repo->root);

		if (slip)
			report_warning(report, INCLUDES_FILE ":%d matches nothing, since it %s",
				       number, slip);
	}
}

static bool is_copy(const char *original_dir, const char *copy_dir, const char *path)
{
	auto_arena struct arena scratch = {0};
	const char *original = path_join(&scratch, original_dir, path);
	const char *copy = path_join(&scratch, copy_dir, path);
	struct str theirs;
	struct str ours;
	struct err unreadable;
	struct stat a;
	struct stat b;

	if (lstat(original, &a) < 0 || lstat(copy, &b) < 0 || a.st_size != b.st_size ||
	    (a.st_mode & S_IFMT) != (b.st_mode & S_IFMT))
		return false;
	if (S_ISLNK(a.st_mode))
		return str_equal(fs_readlink(&scratch, original), fs_readlink(&scratch, copy));
	return S_ISREG(a.st_mode) &&
	       fs_read(&scratch, original, PTRDIFF_MAX, &theirs, &unreadable) &&
	       fs_read(&scratch, copy, PTRDIFF_MAX, &ours, &unreadable) &&
	       same_content(theirs, ours);
}

bool includes_drop_copies(const struct repo *repo, const char *worktree, strv *paths, struct err *e)
{
	strv kept = {0};
	strv roots = {0};

	if (paths->len && !includes_find(repo, &(strv){0}, &roots, e))
		return false;
	vec_each (path, paths)
		if (!roots_cover(&roots, *path) || !is_copy(repo->root, worktree, *path))
			strv_push(repo->arena, &kept, *path);
	*paths = kept;
	return true;
}
