#include "run/usage_watch.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/lines.h"
#include "run/decoder.h"

enum {
	MAX_ENTRIES = 4096,
	WAKE_BYTES = 8 * 1024 * 1024,
	CATCH_UP_BYTES = 256 * 1024 * 1024,
};

/* One pass over the files. */
struct sweep {
	struct usage_watch *watch;
	struct arena *arena;
	struct buf line;
	int entries_left;
	off_t bytes_left;
};

static void on_line(void *context, struct str line)
{
	struct stream *stream = context;
	json_auto_t *record = js_parse_object(line);

	if (record)
		stream->decoder->usage_record(stream, record);
}

static struct followed *follow(struct usage_watch *w, ino_t inode)
{
	for (size_t i = 0; i < w->count; i++)
		if (w->files[i].inode == inode)
			return &w->files[i];
	if (w->count == USAGE_WATCH_MAX_FILES)
		return NULL;
	w->files[w->count] = (struct followed){inode};
	return &w->files[w->count++];
}

static void read_file(struct sweep *sweep, int dir, const char *name)
{
	auto_close int fd = openat(dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat st;

	if (fd < 0 || fstat(fd, &st) < 0 || !S_ISREG(st.st_mode))
		return;

	struct followed *file = follow(sweep->watch, st.st_ino);
	if (!file)
		return;

	struct lines lines = {sweep->line, on_line, sweep->watch->stream};
	off_t from = file->cursor <= st.st_size ? file->cursor : 0;
	off_t reached =
		lines_read(&lines, fd, from, from + MIN(st.st_size - from, sweep->bytes_left));
	sweep->bytes_left -= reached - from;
	/* An unfinished line is read again next time, unless it is too long ever to be finished. */
	file->cursor = reached - (lines.waiting < WAKE_BYTES ? (off_t)lines.waiting : 0);
	sweep->line = lines.kept;
	buf_clear(&sweep->line);
}

/* The watch is added before the folder is listed, so that nothing falls between the two. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the pattern
static void walk(struct sweep *sweep, int parent, const char *name, const char *const *pattern)
{
	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	DIR *dir = fd < 0 ? NULL : fdopendir(fd);

	if (!dir) {
		fd_close(&fd);
		return;
	}
	if (sweep->watch->fd >= 0)
		inotify_add_watch(
			sweep->watch->fd, str_format(sweep->arena, "/proc/self/fd/%d", fd),
			IN_MASK_ADD | IN_CREATE | IN_MOVED_TO | (pattern[1] ? 0 : IN_MODIFY));
	for (struct dirent *entry; sweep->entries_left-- > 0 && (entry = readdir(dir));) {
		if (fnmatch(*pattern, entry->d_name, FNM_PERIOD) != 0)
			continue;
		if (pattern[1])
			walk(sweep, fd, entry->d_name, pattern + 1);
		else
			read_file(sweep, fd, entry->d_name);
	}
	closedir(dir);
}

static void read_news(struct usage_watch *w, off_t bytes)
{
	auto_arena struct arena scratch = {0};
	struct sweep sweep = {
		w, &scratch, {&scratch}, .entries_left = MAX_ENTRIES, .bytes_left = bytes};

	for (const char *const *glob = w->stream->decoder->usage_files; *glob; glob++)
		walk(&sweep, AT_FDCWD, w->home, strv_split(&scratch, *glob, '/').items);
}

bool usage_watch_start(struct usage_watch *w, const char *home, struct stream *stream)
{
	*w = (struct usage_watch){-1, home};
	if (!stream->decoder || !stream->decoder->usage_files)
		return true;
	w->stream = stream;
	w->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	read_news(w, CATCH_UP_BYTES);
	/* The stream remembers each count, and from here on adds only its growth. */
	stream->input_tokens = stream->output_tokens = stream->turns = 0;
	stream->has_usage = false;
	return w->fd >= 0;
}

void usage_watch_serve(struct usage_watch *w)
{
	char events[16 * 1024];

	if (read(w->fd, events, sizeof(events)) > 0)
		read_news(w, WAKE_BYTES);
}

void usage_watch_stop(struct usage_watch *w)
{
	if (!w->stream)
		return;
	fd_close(&w->fd);
	read_news(w, CATCH_UP_BYTES);
	w->stream = NULL;
}
