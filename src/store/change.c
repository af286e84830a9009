#include "store/change.h"

#include <errno.h>
#include <fcntl.h>

#include "base/fs.h"
#include "base/path.h"

bool same_image(struct image x, struct image y)
{
	return same_content(x.content, y.content) && S_ISLNK(x.mode) == S_ISLNK(y.mode);
}

const char *change_file(const struct workspace *ws, const char *path)
{
	return *path == '/' ? path_join(ws->arena, ws->root, path + 1)
			    : path_join(ws->arena, ws->dir, path);
}

const char *change_label(struct arena *a, const char *path)
{
	return *path == '/' ? path + 1 : path_join(a, WORKSPACE_DIR, path);
}

bool image_read(const struct workspace *ws, const char *path, struct image *image, struct err *e)
{
	const char *file = change_file(ws, path);
	auto_close int fd = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
	const char *target = fd < 0 && errno == ELOOP ? fs_readlink(ws->arena, file) : NULL;
	struct stat st;

	*image = target ? (struct image){str_of(target), S_IFLNK} : (struct image){0};
	if (target || (fd < 0 && (errno == ENOENT || errno == ENOTDIR)))
		return true;
	if (fd < 0 || fstat(fd, &st) < 0)
		return err_errno(e, "cannot read %s", file);
	image->mode = st.st_mode;
	return fd_read_file(ws->arena, fd, file, IMAGE_MAX_BYTES, &image->content, e);
}

bool changes_took_effect(const struct workspace *ws, const change_list *changes)
{
	vec_each (change, changes) {
		struct err unreadable;
		struct image now;

		if (!image_read(ws, change->path, &now, &unreadable) ||
		    !same_image(now, change->after))
			return false;
	}
	return true;
}

static bool has_git_folder(struct str path)
{
	for (struct str name; str_next(&path, '/', &name);)
		if (str_is_nocase(name, ".git"))
			return true;
	return false;
}

bool change_stays_inside(const struct workspace *ws, const char *path)
{
	struct arena *a = ws->arena;
	const char *top = fs_realpath(a, *path == '/' ? ws->root : ws->dir);
	const char *file = change_file(ws, path);
	const char *dir = path_dir(a, file);

	while (!fs_exists(dir))
		dir = path_dir(a, dir);

	/* A link that leads nowhere yet could lead anywhere once its folders are made. */
	const char *real = fs_realpath(a, dir);
	return top && real && path_within(real, top) && !has_git_folder(str_of(path)) &&
	       !has_git_folder(str_of(real + strlen(top)));
}

void part_write(struct buf *out, struct image part)
{
	if (!part.content.ptr) {
		buf_puts(out, "-\n");
		return;
	}
	buf_add_int(out, (long long)part.content.len, 1);
	if (part.mode) {
		buf_putc(out, ' ');
		buf_add_int(out, part.mode, 1);
	}
	buf_putc(out, '\n');
	buf_add(out, part.content);
}

bool part_read(struct str *in, struct image *part)
{
	struct str header;
	struct str length;
	int mode = 0;
	int len = 0;

	*part = (struct image){0};
	if (!str_next(in, '\n', &header) || !str_next(&header, ' ', &length))
		return false;
	if (str_is(length, "-"))
		return true;
	if (!str_to_int(length, &len) || (size_t)len > in->len ||
	    (header.len && !str_to_int(header, &mode)))
		return false;
	*part = (struct image){str_slice(*in, 0, (size_t)len), (mode_t)mode};
	*in = str_slice(*in, (size_t)len, in->len);
	return true;
}

struct buf changes_buffer(struct arena *a, const change_list *changes)
{
	enum {
		HEADER_BYTES = 4096,
		LENGTHS_BYTES = 64
	};
	size_t size = HEADER_BYTES;

	vec_each (change, changes)
		size += LENGTHS_BYTES + strlen(change->path) + change->before.content.len +
			change->after.content.len;
	return (struct buf){a, arena_alloc(a, size, 1), .cap = size};
}

void changes_write(struct buf *out, const change_list *changes)
{
	vec_each (change, changes) {
		part_write(out, (struct image){str_of(change->path)});
		part_write(out, change->before);
		part_write(out, change->after);
	}
}

bool changes_read(struct arena *a, struct str in, change_list *changes)
{
	*changes = (change_list){0};
	while (in.len) {
		struct change change;
		struct image path;

		if (!part_read(&in, &path) || !part_read(&in, &change.before) ||
		    !part_read(&in, &change.after))
			return false;
		change.path = path_clean(a, str_dup(a, path.content));
		if (!change.path || str_equal(change.path, ".") || str_equal(change.path, "/"))
			return false;
		vec_push(a, changes, change);
	}
	return true;
}
