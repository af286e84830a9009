#include "store/oplog.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "store/journal.h"
#include "store/lock.h"
#include "store/oplog_codec.h"

#define LOG JOURNAL_DIR "/log"
#define OLD_LOG JOURNAL_DIR "/log.old"

void operation_split(struct workspace *ws, const char *part)
{
	const struct operation *from = ws->operation;
	const char *whole = str_or(from->whole, from->command);

	ws->operation = arena_new(ws->arena, struct operation);
	*ws->operation = (struct operation){.actor = from->actor,
					    .command = str_format(ws->arena, "%s: %s", whole, part),
					    .whole = whole,
					    .final = from->final};
}

/* Adds one file's entries. `last` is the trailer of the last of them. */
static bool scan(const struct workspace *ws, const char *name, oplog_entry_list *entries,
		 struct trailer *last, struct err *e)
{
	struct trailer trailer = {0};
	struct oplog_entry entry;
	struct str log;

	*last = trailer;
	if (!fs_read_optional(ws->arena, change_file(ws, name), PTRDIFF_MAX, &log, e))
		return false;
	while (frame_next(ws->arena, log, &entry, &trailer)) {
		/* An entry is written before its files, so only they show a crash between. */
		if (!trailer.is_proven && !changes_took_effect(ws, &entry.files))
			continue;
		vec_push(ws->arena, entries, entry);
		*last = trailer;
	}
	return true;
}

bool oplog_read(const struct workspace *ws, oplog_entry_list *entries, struct err *e)
{
	struct trailer last;

	*entries = (oplog_entry_list){0};
	return scan(ws, OLD_LOG, entries, &last, e) && scan(ws, LOG, entries, &last, e);
}

static bool prove(int fd, const struct trailer *trailer)
{
	return pwrite(fd, FRAME_PROVEN, 1, (off_t)trailer->end - 1) == 1;
}

/* For a log that is new, or whose last write was cut short. */
static bool mend(const struct workspace *ws, int fd, struct trailer *last, struct err *e)
{
	oplog_entry_list entries = {0};
	struct trailer older = {0};

	if (!scan(ws, LOG, &entries, last, e) ||
	    (!last->end && !scan(ws, OLD_LOG, &entries, &older, e)))
		return false;
	last->last_op = MAX(last->last_op, older.last_op);
	return (ftruncate(fd, (off_t)last->end) == 0 && lseek(fd, 0, SEEK_END) >= 0 &&
		(!last->end || prove(fd, last))) ||
	       err_errno(e, "cannot write %s", change_file(ws, LOG));
}

static bool open_log(const struct workspace *ws, int *fd, struct err *e)
{
	*fd = open(change_file(ws, LOG), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
	return *fd >= 0 || err_errno(e, "cannot open %s", change_file(ws, LOG));
}

/* Leaves `*fd` where the next frame belongs. */
static bool open_at_end(const struct workspace *ws, int *fd, struct trailer *last, struct err *e)
{
	char tail[TRAILER_BYTES];

	if (!open_log(ws, fd, e))
		return false;

	off_t at = lseek(*fd, -TRAILER_BYTES, SEEK_END);
	bool is_whole = at >= 0 && fd_read_exact(*fd, tail, sizeof(tail)) &&
			trailer_decode(tail, (size_t)at + sizeof(tail), last) && last->is_proven;
	if (!is_whole && !mend(ws, *fd, last, e))
		return false;
	if (ws->operation->number ||
	    (last->count < OPLOG_MAX_ENTRIES && last->end < OPLOG_MAX_BYTES))
		return true;
	fd_close(fd);
	*last = (struct trailer){.last_op = last->last_op};
	return (rename(change_file(ws, LOG), change_file(ws, OLD_LOG)) == 0 ||
		err_errno(e, "cannot write %s", change_file(ws, OLD_LOG))) &&
	       open_log(ws, fd, e);
}

static bool append(int fd, const struct oplog_entry *entry, struct trailer *trailer)
{
	auto_arena struct arena scratch = {0};

	return fd_write_all(fd, frame_encode(&scratch, entry, trailer));
}

bool oplog_apply(const struct workspace *ws, struct oplog_entry *entry, struct err *e)
{
	struct operation *op = ws->operation;
	struct trailer trailer = {0};
	auto_close int fd = -1;

	if (!entry->files.len && !entry->git.len && !entry->is_kept_empty)
		return true;
	if (!open_at_end(ws, &fd, &trailer, e))
		return false;
	entry->op = *op;
	entry->op.number = op->number ? op->number : trailer.last_op + 1;
	entry->is_first = !op->number;
	entry->time = clock_stamp(ws->arena);
	trailer.last_op = MAX(trailer.last_op, entry->op.number);
	trailer.count++;
	if (!append(fd, entry, &trailer))
		return err_errno(e, "cannot write %s", change_file(ws, LOG));
	if (!journal_apply(ws, &entry->files, e))
		return false;
	op->number = entry->op.number;
	prove(fd, &trailer); /* if this fails, the next write does it */
	return true;
}
