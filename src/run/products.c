#include "run/products.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "git/includes.h"

/* ELF, a static library with its symbol table, and a Java class. */
static const char *const MAGICS[] = {"\177ELF", "!<arch>\n/ ", "\xca\xfe\xba\xbe"};
/* These are read as .gitignore would read them. */
static const char *const CACHES[] = {"__pycache__", NULL};
static const char *const CMAKE_STATE[] = {"CMakeCache.txt", "CMakeFiles", NULL};
static const char *const SAMPLES[] = {"testdata", "fixtures", NULL};
/* What CMake, Cargo, Maven, venv and configure leave at the top of the folder that they fill. */
static const char *const BUILD_MARKS[] = {"CMakeCache.txt", "CACHEDIR.TAG", "maven-status",
					  "pyvenv.cfg", "config.status"};

static bool starts_as_compiled(const char *file)
{
	auto_close int fd = open(file, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	char head[16] = {0};

	if (fd < 0 || read(fd, head, sizeof(head) - 1) < 0)
		return false;
	for (size_t i = 0; i < COUNT_OF(MAGICS); i++)
		if (str_after(head, MAGICS[i]))
			return true;
	return false;
}

static bool is_marked_as_built(struct arena *a, const char *dir)
{
	for (size_t i = 0; i < COUNT_OF(BUILD_MARKS); i++)
		if (fs_exists(path_join(a, dir, BUILD_MARKS[i])))
			return !fs_exists(path_join(a, dir, "CMakeLists.txt")) &&
			       !fs_exists(path_join(a, dir, "configure"));
	return false;
}

/* Asks the disk, since git may ignore a folder's mark and not the rest of it. */
static bool find_new_build_folders(const struct checkout *c, const char *base,
				   const file_change_list *changes, strv *folders, struct err *e)
{
	struct arena *a = c->repo->arena;
	struct map seen = {a};

	vec_each (change, changes) {
		if (change->old_mode)
			continue;
		for (const char *slash = change->path; (slash = strchr(slash + 1, '/'));) {
			const char *dir = str_dup(
				a, (struct str){change->path, (size_t)(slash - change->path)});
			bool is_old;

			if ((*map_counter(&seen, dir))++ ||
			    !is_marked_as_built(a, path_join(a, c->tree, dir)))
				continue;
			if (!git_has_path(c->repo, base, dir, &is_old, e))
				return false;
			if (!is_old)
				strv_push(a, folders, dir);
		}
	}
	strv_sort(folders);
	return true;
}

static bool is_new_product(const struct checkout *c, const strv *build_folders,
			   const struct file_change *change)
{
	const char *path = change->path;

	if (change->old_mode)
		return false;
	if (S_ISREG(change->new_mode) && path_matches_any(CACHES, path))
		return true;
	if (path_matches_any(SAMPLES, path))
		return false;
	return roots_cover(build_folders, path) || path_matches_any(CMAKE_STATE, path) ||
	       (S_ISREG(change->new_mode) &&
		starts_as_compiled(path_join(c->repo->arena, c->tree, path)));
}

bool products_withhold(const struct checkout *c, const char *base, const strv *claims,
		       struct snapshot *snapshot, struct err *e)
{
	struct arena *a = c->repo->arena;
	file_change_list products = {0};
	file_change_list kept = {0};
	strv build_folders = {0};
	strv moved = {0};

	if (!find_new_build_folders(c, base, &snapshot->changes, &build_folders, e))
		return false;
	vec_each (change, &snapshot->changes)
		if (change->old_mode)
			strv_push(a, &moved, change->old_oid);
	strv_sort(&moved);
	vec_each (change, &snapshot->changes)
		if (is_new_product(c, &build_folders, change) && !strv_has(claims, change->path) &&
		    !strv_has_sorted(&moved, change->new_oid))
			vec_push(a, &products, *change);
		else
			vec_push(a, &kept, *change);
	if (!products.len)
		return true;

	strv paths = changed_paths(a, &products);
	strv_push(a, &snapshot->left_out,
		  str_format(a,
			     "left out the compiled %s; have git ignore such files, or claim one "
			     "by name to keep it",
			     strv_summary(a, &paths)));
	snapshot->changes = kept;
	return checkout_withhold(c, &products, snapshot, e);
}
