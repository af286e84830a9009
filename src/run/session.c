#include "run/session.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"

#define ID_FIELD "{{session}}"

enum {
	SESSION_MAX_BYTES = 256 * 1024 * 1024,
	SESSION_MAX_ENTRIES = 10000,
};

struct copy {
	struct arena *arena;
	const char *from, *to; /* two HOMEs, or what stands for one */
	off_t bytes;
	size_t entries, files;
};

static bool copy_file(struct copy *copy, const FTSENT *file, struct err *e)
{
	const char *target =
		path_join(copy->arena, copy->to, file->fts_path + strlen(copy->from) + 1);
	off_t left = file->fts_statp->st_size;

	if (left > SESSION_MAX_BYTES - copy->bytes)
		return err_set(e, ERR_FAILED, "it is over %d MiB", SESSION_MAX_BYTES >> 20);
	copy->bytes += left;
	copy->files++;
	if (!fs_mkdirs(path_dir(copy->arena, target), e))
		return false;

	auto_close int in = open(file->fts_path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	auto_close int out =
		open(target, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
	return (in >= 0 && out >= 0 && fd_copy(in, out, left)) ||
	       err_errno(e, "cannot copy %s", file->fts_path);
}

/* Only regular files, and none that a link leads to. No process of the run is left to race this. */
static bool copy_path(struct copy *copy, const char *relative, struct err *e)
{
	const char *clean = path_clean(copy->arena, relative);

	if (!clean || *clean == '/' || str_equal(clean, "."))
		return err_set(e, ERR_FAILED, "session_paths has %s; name a path below HOME",
			       relative);

	char *root = str_format(copy->arena, "%s/%s", copy->from, clean);
	if (!str_equal(fs_realpath(copy->arena, root), root))
		return true;

	FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	if (!walk)
		return err_errno(e, "cannot read %s", root);

	bool ok = true;
	for (const FTSENT *entry; ok && (entry = fts_read(walk));) {
		if (entry->fts_info != FTS_DP && ++copy->entries > SESSION_MAX_ENTRIES)
			ok = err_set(e, ERR_FAILED, "it has over %d files", SESSION_MAX_ENTRIES);
		else if (entry->fts_info == FTS_F)
			ok = copy_file(copy, entry, e);
	}
	fts_close(walk);
	return ok;
}

static bool copy_session(const struct adapter *adapter, const char *from, const char *to,
			 size_t *files, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct copy copy = {&scratch, str_or(fs_realpath(&scratch, from), from), to};
	strv paths = adapter_items(adapter, "session_paths");

	vec_each (path, &paths)
		if (!copy_path(&copy, *path, e))
			return false;
	*files = copy.files;
	return true;
}

bool session_is_supported(const struct adapter *adapter)
{
	return adapter_items(adapter, "resume_args").len > 0;
}

bool session_resumes(const struct run_request *request)
{
	const struct session *session = request->session;

	return session && session->run && request->correction &&
	       str_equal(session->runtime, request->launch->adapter.name) &&
	       str_equal(session->agent, request->worker->actor.id);
}

bool session_did_not_resume(const struct run_result *run)
{
	enum provider_failure failure = run->failure;

	return run->resumed && run->outcome == RUN_FAILED && run->exit.ending == ENDED_BY_ITSELF &&
	       (run->exit.code || run->stream.failed) && !run->kept.files && !run->blocker &&
	       (failure == FAILURE_NONE || failure == FAILURE_UNKNOWN ||
		failure == FAILURE_PERMANENT_INPUT);
}

const struct launch *session_launch(const struct run_request *request)
{
	if (!session_resumes(request))
		return request->launch;

	struct arena *a = request->runner->ws->arena;
	struct launch *resuming = arena_new(a, struct launch);
	strv words = adapter_items(&request->launch->adapter, "resume_args");

	vec_each (word, &words)
		*word = str_replace_first(a, *word, ID_FIELD, request->session->id);
	*resuming = *request->launch;
	resuming->adapter.resume_args = words;
	return resuming;
}

bool session_restore(const struct run_request *request, struct err *e)
{
	const struct slot *slot = &request->runner->slot;
	size_t files;

	return !session_resumes(request) ||
	       copy_session(&request->launch->adapter, slot->session, slot->home, &files, e);
}

/* The id comes from the agent's output and goes on a command line, where it must not be a flag. */
static bool is_plain_id(const char *id)
{
	static const char PLAIN[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

	return *id && *id != '-' && !id[strspn(id, PLAIN)];
}

void session_keep(const struct run_request *request, const struct run_result *result)
{
	const struct workspace *ws = request->runner->ws;
	const struct adapter *adapter = &request->launch->adapter;
	const struct slot *slot = &request->runner->slot;
	const char *id = result->stream.session_id;
	size_t files = 0;
	struct err lost;

	if (!request->session || request->turn == request->max_turns || request->launch->executor ||
	    !session_is_supported(adapter))
		return;
	if (!*id && session_resumes(request))
		id = request->session->id;
	session_forget(request->session, slot);

	strv words = adapter_items(adapter, "resume_args");
	if (strstr(str_join(ws->arena, words.items, " "), ID_FIELD) && !is_plain_id(id))
		return;
	if (!copy_session(adapter, slot->home, slot->session, &files, &lost))
		report_warning(ws->report, "the agent's session was not kept: %s", lost.text);
	else if (files || !adapter_items(adapter, "session_paths").len)
		*request->session =
			(struct session){result->id, adapter->name, request->worker->actor.id,
					 str_dup(ws->arena, str_of(id))};
}

void session_forget(struct session *session, const struct slot *slot)
{
	struct err stuck;

	*session = (struct session){0};
	if (!fs_remove_tree(slot->session, &stuck))
		report_warning(slot->ws->report, "%s", stuck.text);
}
