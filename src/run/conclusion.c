#include "run/conclusion.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/text.h"
#include "run/aside.h"
#include "run/ending.h"
#include "run/record.h"
#include "run/review.h"
#include "run/run_record.h"
#include "run/session.h"
#include "run/station.h"
#include "store/event_query.h"
#include "store/note_query.h"

static bool count_events(const struct run_request *request, const char *started,
			 struct run_result *result, struct err *e)
{
	const struct event_filter filter = {.since = started, .author = request->worker->actor.id};
	event_list events;

	if (!events_find(request->runner->ws, &filter, &events, e))
		return false;
	vec_each (event, &events) {
		if (strcmp(event->id, result->id) < 0)
			continue;
		result->events++;
		if (event->pending && str_index(ARGV("help", "block"), event->kind) >= 0 &&
		    str_equal(event->about, request->task->id))
			result->blocker = *event->body ? event->body : "it gave no reason";
	}
	return true;
}

/* The way out for an agent that cannot run dacli. It goes into the run's record. */
static bool keep_blocked_file(const struct run_request *request, struct run_result *result,
			      struct err *e)
{
	const struct workspace *ws = request->runner->ws;

	if (!request->launch->executor)
		result->blocked_file = station_blocker(&request->runner->slot);

	struct str text = secrets_redact(ws->arena, &request->runner->slot.vault->secrets,
					 str_of(result->blocked_file));
	if (!str_trim(text).len)
		return true;
	result->blocker = text_repair(ws->arena, str_trim(text));
	return record_write(ws, result->id, "blocked.txt", text, e);
}

/* Filing a note changes its folder. The file system's clock may lag, hence the extra second. */
static bool any_note_filed(const struct workspace *ws, const char *project, const char *since)
{
	struct stat st;

	for (const char *const *kind = note_kind_names; *kind; kind++)
		if (stat(workspace_path(ws, "%s", note_folder(ws->arena, project, *kind)), &st) ==
			    0 &&
		    strcmp(clock_stamp_at(ws->arena, st.st_ctime + 1), since) >= 0)
			return true;
	return false;
}

/* A writer's notes are filed at once, with no event. */
static bool left_a_note(const struct run_request *request, const char *started)
{
	const struct note_filter filter = {.project = request->task->file.project};
	note_summary_list notes = {0};
	struct err unreadable;

	if (any_note_filed(request->runner->ws, filter.project, started))
		notes_find(request->runner->ws, &filter, &notes, &unreadable);
	vec_each (note, &notes)
		if (str_equal(note->author, request->worker->actor.id) &&
		    strcmp(str_or(note->created, ""), started) >= 0)
			return true;
	return false;
}

static bool left_something(const struct run_request *request, const char *started,
			   const struct run_result *result)
{
	return result->events || result->kept.files || left_a_note(request, started);
}

/* Nobody watches a detached run, and an outcome of ok does not say whether it did anything. */
static const char *gist_of(const struct run_request *request, const char *started,
			   const struct run_result *result)
{
	if (!request->runner->detached)
		return NULL;
	if (result->blocker)
		return "blocked";
	if (result->exit.ending == ENDED_BY_TIMEOUT)
		return "timed out";
	if (result->outcome != RUN_OK)
		return NULL;
	return left_something(request, started, result) ? "done" : "no visible result";
}

static void classify(const struct run_request *request, const char *started,
		     struct run_result *result)
{
	struct arena *a = request->runner->ws->arena;
	enum sandbox_ending ending = result->exit.ending;

	if (ending == ENDED_BY_INTERRUPT)
		result->outcome = RUN_INTERRUPTED;
	else if (result->stop == STOP_KILLED)
		result->outcome = RUN_KILLED;
	else if (ending != ENDED_BY_ITSELF && result->stop != STOP_PROVIDER)
		result->outcome = RUN_STALLED;
	else if (result->kept.refusal)
		result->outcome = RUN_FAILED;
	else if (result->reason)
		result->outcome =
			left_something(request, started, result) ? RUN_PARTIAL : RUN_FAILED;
	if (result->kept.refusal && ending == ENDED_BY_ITSELF)
		result->reason =
			str_format(a, "made a change that is refused: %s", result->kept.refusal);
}

static bool keep_own_work(const struct runner *runner, const struct lease *lease,
			  struct run_result *result, struct err *e)
{
	const struct aside_terms terms = {sandbox_was_cut_short(&result->exit), runner->unconfined};
	struct str patch;
	bool ok = aside_put_back(&runner->slot, lease, terms, &patch, e);

	aside_keep(runner->ws, lease->run, patch);
	return ok && keep_work(&runner->slot, lease, &result->kept, e);
}

/* The lease goes last. If a step before that fails, the next user of the slot tries it again. */
bool run_conclude(const struct run_request *request, const struct lease *lease, const char *started,
		  struct run_result *result, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	const struct slot *slot = &request->runner->slot;

	session_keep(request, result);
	if (!keep_blocked_file(request, result, e) || !slot_clear_home(slot, e) ||
	    (lease->branch && !lease->executor &&
	     !keep_own_work(request->runner, lease, result, e)))
		return err_wrap(e, "the agent's work is still in %s", slot->checkout.tree);
	if (lease->executor && !keep_harvest(slot, lease, &result->harvest, &result->kept, e))
		return err_wrap(e, "the agent's work is the tree %s", result->harvest.tree);
	if (!ending_await_children(ws, lease->run, e) || !count_events(request, started, result, e))
		return false;
	classify(request, started, result);
	if (!review_collect(request, result, e) ||
	    !run_record_finish(request, result, gist_of(request, started, result), e) ||
	    !vault_close(slot->vault, e))
		return false;
	if (request->hold)
		request->hold->concluded = true;
	return request->hold || lease_remove(ws->arena, slot->checkout.dir, e);
}
