#include "team/skill_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"

struct walk {
	struct arena *arena;
	skill_file_list *files;
	size_t entries, bytes;
};

static bool read_entry(struct walk *w, int parent, const char *name, const char *path,
		       struct err *e);

/* An empty `path` is the skill's own folder. */
static bool read_folder(struct walk *w, int parent, const char *name, const char *path,
			struct err *e)
{
	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	DIR *dir = fd < 0 ? NULL : fdopendir(fd);
	bool ok = true;

	if (!dir) {
		fd_close(&fd);
		return err_errno(e, "cannot list %s", *path ? path : name);
	}
	for (const struct dirent *entry; ok && (entry = readdir(dir));) {
		const char *child = entry->d_name;

		if (str_equal(child, ".") || str_equal(child, "..") ||
		    str_is_nocase(str_of(child), ".git"))
			continue;
		ok = read_entry(w, fd, child,
				str_format(w->arena, "%s%s%s", path, *path ? "/" : "", child), e);
	}
	closedir(dir);
	return ok;
}

static bool read_entry(struct walk *w, int parent, const char *name, const char *path,
		       struct err *e)
{
	struct skill_file file = {path};
	struct stat st;

	if (fstatat(parent, name, &st, AT_SYMLINK_NOFOLLOW) < 0)
		return err_errno(e, "cannot read %s", *path ? path : name);
	if (*path && ++w->entries > SKILL_MAX_FILES)
		return err_set(e, ERR_REFUSED, "it has more than %d files and folders; trim it",
			       SKILL_MAX_FILES);
	if (!text_is_utf8(str_of(path)) || !text_is_line(str_of(path)))
		return err_set(e, ERR_REFUSED, "the name of %s is not plain text; rename it", path);
	if (S_ISDIR(st.st_mode))
		return read_folder(w, parent, name, path, e);
	if (!S_ISREG(st.st_mode))
		return err_set(
			e, ERR_REFUSED,
			"%s is a %s; a skill holds only plain files and folders, so replace it",
			*path ? path : "its folder", S_ISLNK(st.st_mode) ? "link" : "special file");
	if ((size_t)st.st_size > SKILL_MAX_BYTES - w->bytes)
		return err_set(e, ERR_REFUSED, "it is over the limit of %d MiB; trim it",
			       SKILL_MAX_BYTES >> 20);

	auto_close int fd = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (!fd_read_file(w->arena, fd, path, SKILL_MAX_BYTES - w->bytes, &file.content, e))
		return false;
	w->bytes += file.content.len;
	file.executable = st.st_mode & S_IXUSR;
	vec_push(w->arena, w->files, file);
	return true;
}

static int compare_paths(const void *x, const void *y)
{
	return strcmp(((const struct skill_file *)x)->path, ((const struct skill_file *)y)->path);
}

bool skill_files_read(struct arena *a, const char *dir, skill_file_list *files, struct err *e)
{
	*files = (skill_file_list){0};
	if (!read_entry(&(struct walk){a, files}, AT_FDCWD, dir, "", e))
		return false;
	vec_sort(files, compare_paths);
	return true;
}

bool skill_files_write(struct arena *a, const skill_file_list *files, const char *dir,
		       struct err *e)
{
	vec_each (file, files)
		if (!fs_write(path_join(a, dir, file->path), file->content,
			      file->executable ? 0777 : 0666, e))
			return false;
	return true;
}
