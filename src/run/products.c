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
/* What CMake, Cargo, Maven and configure leave at the top of the folder that they fill. */
static const char *const BUILD_MARKS[] = {"CMakeCache.txt", "CACHEDIR.TAG", "maven-status",
					  "config.status", NULL};
/* Beside a mark, these say that the build was made among the sources. */
static const char *const SOURCE_MARKS[] = {"CMakeLists.txt", "Cargo.toml",   "pom.xml",
					   "configure",	     "configure.ac", NULL};
/* From the folder of pyvenv.cfg, which `python -m venv .` shares with sources. */
static const char *const VENV_PARTS[] = {"pyvenv.cfg",	"bin",	 "etc", "include", "lib/pypy*",
					 "lib/python*", "lib64", "man", "share",   NULL};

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

static bool holds_any(struct arena *a, const char *dir, const char *const *names)
{
	for (; *names; names++)
		if (fs_exists(path_join(a, dir, *names)))
			return true;
	return false;
}

static bool is_build_folder(struct arena *a, const char *dir)
{
	if (str_index(ARGV(".venv", "venv"), path_base(dir)) >= 0)
		return holds_any(a, dir, ARGV("pyvenv.cfg"));
	return holds_any(a, dir, BUILD_MARKS) && !holds_any(a, dir, SOURCE_MARKS);
}

static bool is_venv_part(struct arena *a, const char *tree, const char *path)
{
	const char *top = path_dir(a, path);
	const char *name = path_base(path);

	if (str_equal(path_base(top), "lib")) {
		top = path_dir(a, top);
		name = path_join(a, "lib", name);
	}
	for (const char *const *part = VENV_PARTS; *part; part++)
		if (path_matches(*part, name))
			return fs_exists(str_format(a, "%s/%s/pyvenv.cfg", tree, top));
	return false;
}

static bool note_if_new(const struct checkout *c, const char *base, const char *path, strv *built,
			struct err *e)
{
	bool is_old;

	if (!git_has_path(c->repo, base, path, &is_old, e))
		return false;
	if (!is_old)
		strv_push(c->repo->arena, built, path);
	return true;
}

/* What the other changes say about a new file. Both are sorted. */
struct survey {
	strv built;    /* new paths that a build made */
	strv old_oids; /* one of which a moved file has */
};

/* Asks the disk, since git may ignore a folder's mark and not the rest of it. */
static bool survey_changes(const struct checkout *c, const char *base,
			   const file_change_list *changes, struct survey *survey, struct err *e)
{
	struct arena *a = c->repo->arena;
	struct map seen = {a};

	vec_each (change, changes) {
		if (change->old_mode) {
			strv_push(a, &survey->old_oids, change->old_oid);
			continue;
		}
		for (const char *slash = change->path; (slash = strchr(slash + 1, '/'));) {
			const char *dir = str_dup(
				a, (struct str){change->path, (size_t)(slash - change->path)});

			if (!(*map_counter(&seen, dir))++ &&
			    (is_venv_part(a, c->tree, dir) ||
			     is_build_folder(a, path_join(a, c->tree, dir))) &&
			    !note_if_new(c, base, dir, &survey->built, e))
				return false;
		}
		if (is_venv_part(a, c->tree, change->path) &&
		    !note_if_new(c, base, change->path, &survey->built, e))
			return false;
	}
	strv_sort(&survey->built);
	strv_sort(&survey->old_oids);
	return true;
}

static bool is_new_product(const struct checkout *c, const struct survey *survey,
			   const struct file_change *change)
{
	const char *path = change->path;

	if (change->old_mode || strv_has_sorted(&survey->old_oids, change->new_oid))
		return false;
	if (S_ISREG(change->new_mode) && path_matches_any(CACHES, path))
		return true;
	if (path_matches_any(SAMPLES, path))
		return false;
	return roots_cover(&survey->built, path) || path_matches_any(CMAKE_STATE, path) ||
	       (S_ISREG(change->new_mode) &&
		starts_as_compiled(path_join(c->repo->arena, c->tree, path)));
}

static bool is_new_link_to(const struct checkout *c, const strv *files,
			   const struct file_change *change)
{
	struct arena *a = c->repo->arena;

	if (change->old_mode || !S_ISLNK(change->new_mode))
		return false;

	const char *top = fs_realpath(a, c->tree);
	const char *end = fs_realpath(a, path_join(a, c->tree, change->path));
	const char *file = top && end ? str_after(end, str_format(a, "%s/", top)) : NULL;
	return file && strv_has_sorted(files, file);
}

bool products_withhold(const struct checkout *c, const char *base, const strv *claims,
		       struct snapshot *snapshot, struct err *e)
{
	struct arena *a = c->repo->arena;
	file_change_list products = {0};
	file_change_list kept = {0};
	struct survey survey = {0};
	strv files = {0};

	if (!survey_changes(c, base, &snapshot->changes, &survey, e))
		return false;
	vec_each (change, &snapshot->changes)
		if (is_new_product(c, &survey, change) && !strv_has(claims, change->path))
			strv_push(a, &files, change->path);
	if (!files.len)
		return true;
	strv_sort(&files);
	/* A link such as libz.so.1 would dangle on trunk, and fail the build's own `ln -s`. */
	vec_each (change, &snapshot->changes)
		if (strv_has_sorted(&files, change->path) ||
		    (is_new_link_to(c, &files, change) && !strv_has(claims, change->path)))
			vec_push(a, &products, *change);
		else
			vec_push(a, &kept, *change);

	strv paths = changed_paths(a, &products);
	strv_push(a, &snapshot->left_out,
		  str_format(a,
			     "left out the compiled %s; have git ignore such files, or claim one "
			     "by name to keep it",
			     strv_summary(a, &paths)));
	snapshot->changes = kept;
	return checkout_withhold(c, &products, snapshot, e);
}
