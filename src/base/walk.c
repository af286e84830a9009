#include "base/walk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/workers.h"

enum {
	FOLDERS_PER_ROUND = 256,
	FOLDERS_PER_THREAD = 32,
	LISTING_BYTES = 32 * 1024,
};

struct folder {
	const char *prefix; /* empty, or ending in a slash */
	bool marked;
	VEC(struct walk_entry) entries;
	int error;
};

struct walk {
	const char *top;
	int top_fd;
	walk_visitor *visit;
	void *context;
	struct arena *arena;
	VEC(struct folder) queue;
	size_t done; /* of the queue */
	struct arena scratch[MAX_WORKERS];
};

static void add_entry(struct arena *a, struct folder *folder, int dir, const char *name)
{
	size_t prefix_len = strlen(folder->prefix);
	char *path = arena_alloc(a, prefix_len + strlen(name) + 1, 1);
	struct walk_entry entry = {path, .marked = folder->marked};

	stpcpy(stpcpy(path, folder->prefix), name);
	entry.name = path_base(path);
	if (fstatat(dir, name, &entry.st, AT_SYMLINK_NOFOLLOW) == 0)
		vec_push(a, &folder->entries, entry);
	else if (errno != ENOENT)
		folder->error = errno;
}

/* Not readdir, which would add two system calls for each folder. */
static void read_folder(void *context, size_t item, size_t worker)
{
	struct walk *walk = context;
	struct folder *folder = &walk->queue.items[walk->done + item];
	auto_close int dir = openat(walk->top_fd, *folder->prefix ? folder->prefix : ".",
				    O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	_Alignas(struct dirent64) char listing[LISTING_BYTES];
	ssize_t size = -1;

	while (dir >= 0 && (size = getdents64(dir, listing, sizeof(listing))) > 0) {
		const struct dirent64 *found;

		for (ssize_t at = 0; at < size; at += found->d_reclen) {
			found = (const void *)(listing + at);
			if (!str_equal(found->d_name, ".") && !str_equal(found->d_name, ".."))
				add_entry(&walk->scratch[worker], folder, dir, found->d_name);
		}
	}
	if (size < 0 && errno != ENOENT)
		folder->error = errno;
}

static bool visit_entries(struct walk *walk, struct folder folder, struct err *e)
{
	errno = folder.error;
	if (folder.error)
		return err_errno(e, "cannot read %s/%.200s", walk->top, folder.prefix);
	vec_each (entry, &folder.entries) {
		if (!walk->visit(walk->context, entry, e))
			return false;
		if (S_ISDIR(entry->st.st_mode) && !entry->skip)
			vec_push(walk->arena, &walk->queue,
				 {str_format(walk->arena, "%s/", entry->path), entry->marked});
	}
	return true;
}

static bool take_round(struct walk *walk, struct err *e)
{
	size_t count = MIN(walk->queue.len - walk->done, FOLDERS_PER_ROUND);
	bool ok = true;

	workers_run(&(struct workload){count, FOLDERS_PER_THREAD, read_folder, walk});
	for (; ok && count; count--)
		ok = visit_entries(walk, walk->queue.items[walk->done++], e);
	for (size_t i = 0; i < MAX_WORKERS; i++)
		arena_free(&walk->scratch[i]);
	return ok;
}

bool walk_tree(const char *top, const strv *starts, walk_visitor *visit, void *context,
	       struct err *e)
{
	auto_arena struct arena arena = {0};
	auto_close int top_fd = open(top, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct walk walk = {top, top_fd, visit, context, &arena};
	struct folder first = {""};

	if (top_fd < 0)
		return err_errno(e, "cannot read %s", top);
	if (starts)
		vec_each (path, starts)
			add_entry(&arena, &first, top_fd, *path);
	else
		vec_push(&arena, &walk.queue, first);

	bool ok = visit_entries(&walk, first, e);
	while (ok && walk.done < walk.queue.len)
		ok = take_round(&walk, e);
	return ok;
}
