#include "git/intent.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/index_lock.h"

enum {
	NOTE_MAX_BYTES = 64 * 1024 * 1024,
	/* A lock that does not name our commit is ours only if made this soon after the note. */
	LOCKED_WITHIN_MS = 10 * 1000,
	/* and has then stayed for as long as git itself would wait for it. */
	ABANDONED_AFTER_MS = 1000,
};

static const char *shared_file(const struct ref_turn *turn, const char *name)
{
	return path_join(turn->repo.arena, turn->repo.git_dir, name);
}

bool ref_turn_write_note(const struct ref_turn *turn, const char *name, const char *const *fields,
			 struct err *e)
{
	struct buf note = {turn->repo.arena};

	for (; *fields; fields++)
		buf_add(&note, (struct str){*fields, strlen(*fields) + 1});
	return fs_write(shared_file(turn, name), buf_str(&note), 0666, e);
}

bool ref_turn_read_note(const struct ref_turn *turn, const char *name, const char **fields,
			size_t count)
{
	struct err absent;
	struct str note;
	struct str field;

	if (!fs_read(turn->repo.arena, shared_file(turn, name), NOTE_MAX_BYTES, &note, &absent) ||
	    !note.len || note.ptr[note.len - 1])
		return false;
	for (; count && str_next(&note, '\0', &field); count--)
		*fields++ = field.ptr;
	return !count;
}

bool ref_turn_drop_note(const struct ref_turn *turn, const char *name, struct err *e)
{
	return fs_remove_tree(shared_file(turn, name), e);
}

static int64_t ms_of(struct timespec time)
{
	return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static bool is_abandoned(struct arena *a, const char *lock, const struct intent *intent,
			 int64_t declared)
{
	const char *content = fs_peek(a, lock);
	struct timespec now;
	struct stat first;
	struct stat later;

	if (!content || lstat(lock, &first) < 0 || ms_of(first.st_mtim) < declared)
		return false;
	if (*content && str_ends(lock, ".lock"))
		return str_equal(content, intent->commit) ||
		       str_equal(str_after(content, "ref: "), intent->ref);
	if (ms_of(first.st_mtim) > declared + LOCKED_WITHIN_MS)
		return false;
	clock_gettime(CLOCK_REALTIME, &now);

	int64_t age = ms_of(now) - ms_of(first.st_mtim);
	if (age < ABANDONED_AFTER_MS)
		poll(NULL, 0, ABANDONED_AFTER_MS - (int)(age > 0 ? age : 0));
	return lstat(lock, &later) == 0 && ms_of(later.st_mtim) == ms_of(first.st_mtim);
}

static bool remove_leftovers(const struct ref_turn *turn, struct err *e)
{
	enum {
		REF,
		COMMIT,
		OWN_DIR,
		FIELD_COUNT
	};
	struct arena *a = turn->repo.arena;
	const char *note[FIELD_COUNT];
	strv locks = {0};
	struct stat st;

	if (stat(shared_file(turn, REF_NOTE), &st) < 0)
		return true;
	if (!ref_turn_read_note(turn, REF_NOTE, note, FIELD_COUNT))
		return ref_turn_drop_note(turn, REF_NOTE, e);
	strv refs = strv_split(a, note[REF], '\n');
	vec_each (ref, &refs)
		strv_push(a, &locks, shared_file(turn, str_format(a, "%s.lock", *ref)));
	strv_push(a, &locks, shared_file(turn, "reftable/tables.list.lock"));
	if (!*note[COMMIT])
		strv_extend(a, &locks,
			    ARGV(shared_file(turn, "packed-refs.new"),
				 shared_file(turn, "packed-refs.lock")));
	if (*note[OWN_DIR])
		strv_push(a, &locks, path_join(a, note[OWN_DIR], "HEAD.lock"));
	vec_each (lock, &locks)
		if (is_abandoned(a, *lock, &(struct intent){note[REF], note[COMMIT]},
				 ms_of(st.st_mtim)) &&
		    !fs_remove_tree(*lock, e))
			return false;
	return (!*note[OWN_DIR] || index_lock_clear(a, note[OWN_DIR], e)) &&
	       ref_turn_drop_note(turn, REF_NOTE, e);
}

/* Half of a worktree's record can make every git command that lists worktrees fail. */
static bool remove_half_made_worktree(const struct ref_turn *turn, struct err *e)
{
	enum {
		FOLDER,
		RECORD,
		FIELD_COUNT
	};
	struct arena *a = turn->repo.arena;
	const char *note[FIELD_COUNT];

	if (!fs_exists(shared_file(turn, WORKTREE_NOTE)))
		return true;
	/* With an index, it is one that somebody has made since. */
	if (ref_turn_read_note(turn, WORKTREE_NOTE, note, FIELD_COUNT) &&
	    !fs_exists(path_join(a, note[RECORD], "index"))) {
		if (!fs_remove_tree(note[RECORD], e) ||
		    !fs_unlink(path_join(a, note[FOLDER], ".git"), e))
			return false;
		rmdir(note[FOLDER]);
	}
	return ref_turn_drop_note(turn, WORKTREE_NOTE, e);
}

static bool acquire(const struct repo *repo, int how, struct ref_turn *turn, struct err *e)
{
	*turn = (struct ref_turn){*repo, open(repo->git_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
	turn->repo.inherited = &turn->lock;
	if (turn->lock >= 0 && TEMP_FAILURE_RETRY(flock(turn->lock, how)) == 0)
		return remove_leftovers(turn, e) && remove_half_made_worktree(turn, e);
	fd_close(&turn->lock);
	return errno == EWOULDBLOCK || err_errno(e, "cannot lock %s", repo->git_dir);
}

bool ref_turn_take(const struct repo *repo, struct ref_turn *turn, struct err *e)
{
	return acquire(repo, LOCK_EX, turn, e);
}

bool ref_turn_try(const struct repo *repo, struct ref_turn *turn, struct err *e)
{
	return acquire(repo, LOCK_EX | LOCK_NB, turn, e);
}

bool ref_turn_declare(struct ref_turn *turn, const struct intent *intent, struct err *e)
{
	turn->intent = *intent;
	return ref_turn_write_note(
		turn, REF_NOTE,
		ARGV(intent->ref, str_or(intent->commit, ""), str_or(intent->own_dir, "")), e);
}

bool ref_turn_declare_worktree(const struct ref_turn *turn, const char *path, struct err *e)
{
	const char *first =
		shared_file(turn, path_join(turn->repo.arena, "worktrees", path_base(path)));
	const char *record = first;

	/* As git chooses it. */
	for (int n = 1; fs_exists(record); n++)
		record = str_format(turn->repo.arena, "%s%d", first, n);
	return ref_turn_write_note(turn, WORKTREE_NOTE, ARGV(path, record), e);
}

void ref_turn_saw_exit(struct ref_turn *turn, const struct proc_result *r)
{
	turn->git_tidied = !git_left_a_file(r);
}

void ref_turn_end(struct ref_turn *turn)
{
	const char *own_dir = turn->intent.own_dir;
	struct err for_the_next;

	if (!turn->repo.arena || turn->lock < 0)
		return;
	if (turn->intent.ref && !turn->git_tidied)
		remove_leftovers(turn, &for_the_next);
	else if (turn->intent.ref &&
		 (!own_dir || index_lock_clear(turn->repo.arena, own_dir, &for_the_next)))
		ref_turn_drop_note(turn, REF_NOTE, &for_the_next);
	/* Closing is not enough, since a filter may have left a daemon with a copy. */
	flock(turn->lock, LOCK_UN);
	fd_close(&turn->lock);
}

bool git_change_ref(const struct repo *repo, const struct intent *intent,
		    const struct git_call *call, struct err *e)
{
	auto_ref_turn struct ref_turn turn = {0};
	struct proc_result r;

	if (!ref_turn_take(repo, &turn, e) || !ref_turn_declare(&turn, intent, e))
		return false;

	const struct proc_spec spec = git_spec(&turn.repo, call);
	if (!proc_run(repo->arena, &spec, &r, e))
		return false;
	ref_turn_saw_exit(&turn, &r);
	return git_check(call, &r, e);
}
