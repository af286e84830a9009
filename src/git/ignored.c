#include "git/ignored.h"

#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/id.h"
#include "base/path.h"

enum {
	ID_DIGITS = 12
};

const char *ignored_folder(const struct repo *repo, const char *id)
{
	return str_format(repo->arena, "%s/dacli-ignored/%s", repo->git_dir, id);
}

/* With `may_share`, the copy can be a second name of the same file, which is already on disk. */
static bool copy_file(const char *from_dir, const char *to_dir, const char *path, bool may_share,
		      struct err *e)
{
	auto_arena struct arena scratch = {0};
	const char *from = path_join(&scratch, from_dir, path);
	const char *to = path_join(&scratch, to_dir, path);
	const char *target = fs_readlink(&scratch, from);
	struct str content;
	struct stat st;

	if (!fs_mkdirs(path_dir(&scratch, to), e))
		return false;
	if (target)
		return symlink(target, to) == 0 || err_errno(e, "cannot create %s", to);
	if (may_share && link(from, to) == 0)
		return true;
	return (stat(from, &st) == 0 || err_errno(e, "cannot read %s", from)) &&
	       fs_read(&scratch, from, PTRDIFF_MAX, &content, e) &&
	       fs_write(to, content, st.st_mode & 0777, e);
}

bool ignored_save(const struct repo *repo, const char *worktree, const strv *paths, const char **id,
		  struct err *e)
{
	*id = id_random_hex(repo->arena, ID_DIGITS);

	const char *folder = ignored_folder(repo, *id);
	vec_each (path, paths)
		if (!copy_file(worktree, folder, *path, true, e))
			return false;
	return true;
}

bool ignored_restore(const struct repo *repo, const char *worktree, const char *id, struct err *e)
{
	const char *folder = ignored_folder(repo, id);
	/* To an index that does not exist, every file is another. */
	const struct git_call list = {ARGV("ls-files", "-z", "--others"), folder,
				      ARGV("GIT_DIR", repo->git_dir, "GIT_WORK_TREE", folder,
					   "GIT_INDEX_FILE", ignored_folder(repo, "no-index"))};
	strv paths = {0};

	if (fs_is_dir(folder) && !git_fields(repo, &list, &paths, e))
		return false;
	vec_each (path, &paths)
		if (!copy_file(folder, worktree, *path, false, e))
			return false;
	return true;
}
