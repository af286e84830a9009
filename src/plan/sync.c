#include "plan/sync.h"

#include "base/json.h"
#include "plan/depend.h"
#include "plan/proposal.h"
#include "plan/questions.h"
#include "plan/slice.h"
#include "plan/task_status.h"
#include "plan/task_work.h"
#include "store/note.h"
#include "store/project.h"
#include "store/task_history.h"

/* A task is read once and written once, however many events it has. */
struct account {
	struct task *task;
	struct task_history history;
	strv log;
	struct lineage quoted; /* of the events that the log takes in */
};

struct sync {
	struct txn *txn;
	const struct actor *actor;
	struct task_finder finder;
	struct map account_of; /* by the task's path as it was found */
	VEC(struct account *) accounts;
	struct sync_counts *counts;
};

/* One event and its task. An applier returns false to leave the event pending. */
struct application {
	struct sync *sync;
	const struct event *event;
	struct task *task;
	struct task_history *history;
	const char *suffix;
};

/* The engine alone decides the owner and the status of a task that it is working on. */
static bool is_in_engine(const struct application *app)
{
	return doc_get(&app->task->doc, STAGE_KEY) && task_is_locked(app->sync->txn->ws, app->task);
}

static bool apply_claim(const struct application *app)
{
	if (is_in_engine(app))
		return false;
	if (app->task->file.status == TASK_DONE)
		task_log(app->task, "a claim by %s came after it was done%s", app->event->author,
			 app->suffix);
	else
		task_apply_claim(app->task, app->event->author, app->suffix);
	return true;
}

static bool apply_release(const struct application *app)
{
	doc_set(&app->task->doc, "owner", "");
	if (app->task->file.status != TASK_DONE)
		app->task->file.status = TASK_OPEN;
	task_log(app->task, "released by %s%s", app->event->author, app->suffix);
	return true;
}

static bool apply_block(const struct application *app)
{
	const struct task *by =
		task_finder_get(&app->sync->finder, doc_get(&app->event->doc, "blocked_by"));

	app->history->needs_only_answers = false;
	task_apply_block(app->task, by,
			 str_format(app->task->doc.arena, "blocked by %s: %s%s", app->event->author,
				    app->event->body, app->suffix));
	return true;
}

static bool apply_comment(const struct application *app)
{
	if (proposal_awaits_acceptance(app->event))
		return false;
	task_log(app->task, "%s: %s%s", app->event->author, app->event->body, app->suffix);
	return true;
}

static bool apply_status(const struct application *app)
{
	struct task *t = app->task;
	checkbox_list criteria = task_criteria(t);
	int status = proposal_status(app->event);
	bool closes = status == TASK_DONE && t->file.status != TASK_DONE;
	struct err waiting;

	/* A task that has a check is closed by passing it, not by anyone's word. */
	if (status < 0 || is_in_engine(app) ||
	    (closes && (!criteria.len || criteria_ticked(&criteria) < criteria.len ||
			doc_get(&t->doc, "verify") || task_is_milestone(t) ||
			!slices_require_delivered(app->sync->txn->ws, t, &waiting))))
		return false;
	task_log(t, "status %s proposed by %s, applied%s", task_status_names[status],
		 app->event->author, app->suffix);
	if (closes)
		task_apply_completion(t, app->event->author, app->suffix);
	app->history->needs_only_answers = false;
	t->file.status = (enum task_status)status;
	return true;
}

static bool apply_dependency(const struct application *app)
{
	const struct workspace *ws = app->sync->txn->ws;
	json_auto_t *edit = json_loads(app->event->body, 0, NULL);
	strv add = js_copy_list(ws->arena, edit, "add");
	strv remove = js_copy_list(ws->arena, edit, "remove");
	struct err invalid = {.text = "its body is not JSON"};

	if (!edit || !depend_edit(&app->sync->finder, app->task, &add, &remove, &invalid)) {
		report_warning(ws->report, "left event %s: %s", app->event->id, invalid.text);
		return false;
	}
	task_log(app->task, "dependency edit by %s%s", app->event->author, app->suffix);
	return true;
}

/* Returns the note's title. */
static const char *file_finding(struct txn *txn, const struct event *event, const char *project)
{
	struct arena *a = txn->ws->arena;
	struct str text = str_of(event->body);
	struct str title = str_of("Finding");

	str_next(&text, '\n', &title);
	const struct note_draft draft = {
		.project = project,
		.kind = "finding",
		.title = str_dup(a, str_trim(title)),
		.author = event->author,
		.about = event->about,
		.body = str_trim(text).len ? text.ptr : NULL,
		.severity = doc_get(&event->doc, "severity"),
		.scope = doc_get(&event->doc, "scope"),
		.origin = str_equal(event->origin, "agent") ? NULL : event->origin,
		.against = event->against,
		.source_event = event->id,
		.lineage = lineage_of(txn->ws, (struct object){event->path, &event->doc}),
	};
	note_create(txn, &draft);
	return draft.title;
}

static bool apply_finding(const struct application *app)
{
	const char *title = file_finding(app->sync->txn, app->event, app->task->file.project);

	task_log(app->task, "finding by %s: %s%s", app->event->author, title, app->suffix);
	return true;
}

static const struct {
	const char *kind;
	bool (*apply)(const struct application *app);
} APPLIERS[] = {
	{"claim", apply_claim},		  {"release", apply_release},
	{"block", apply_block},		  {"comment", apply_comment},
	{"propose-status", apply_status}, {"dependency", apply_dependency},
	{"finding", apply_finding},
};

/* A finding about no task still belongs to a project. */
static bool apply_without_task(struct sync *sync, const struct event *event)
{
	struct project project;
	struct err no_project;

	if (!str_equal(event->kind, "finding") ||
	    !project_choose(sync->txn->ws, event_project(sync->txn->ws, event, NULL), &project,
			    &no_project))
		return false;
	file_finding(sync->txn, event, project.slug);
	return true;
}

/* NULL if the task cannot be read. */
static struct account *open_account(struct sync *sync, const struct task_file *file)
{
	struct arena *a = sync->txn->ws->arena;
	const char *path = task_file_path(a, file);
	struct account *account = map_get(&sync->account_of, path);
	struct err unreadable;
	struct task *t;

	if (account || !task_finder_load(&sync->finder, file, &t, &unreadable))
		return account;
	account = arena_new(a, struct account);
	*account = (struct account){t, task_history(t), .quoted = {sync->txn->ws}};
	t->held_log = &account->log;
	map_put(&sync->account_of, path, account);
	vec_push(a, &sync->accounts, account);
	return account;
}

static void close_accounts(const struct sync *sync)
{
	for (size_t i = 0; i < sync->accounts.len; i++) {
		struct account *account = sync->accounts.items[i];

		account->task->held_log = NULL;
		task_log_lines(account->task, &account->log);
		lineage_store(&account->quoted, &account->task->doc);
		if (account->log.len)
			task_save(sync->txn, account->task);
	}
}

/* The task's log now quotes the event. Returns true. */
static bool inherit(struct account *account, const struct event *event)
{
	lineage_add(&account->quoted, (struct object){event->path, &event->doc});
	return true;
}

/* The question stays pending, so the log is what keeps it from blocking the task again. */
static void block_once(struct sync *sync, struct account *account, const struct event *question)
{
	struct task *t = account->task;

	if (t->file.status == TASK_DONE || question_is_escalation(question) ||
	    task_history_asked(&account->history, question->id))
		return;
	sync->counts->blocked += t->file.status != TASK_BLOCKED;
	question_block(t, &account->history, question);
	inherit(account, question);
}

static bool apply(struct sync *sync, const struct event *event, const struct task_file *file)
{
	if (!file)
		return apply_without_task(sync, event);

	struct account *account = open_account(sync, file);
	if (!account || !actor_may_change(sync->actor, task_owner(account->task)))
		return false;
	/* One attempt of a race does not speak for the task. */
	if (doc_get(&account->task->doc, RACE_KEY) &&
	    str_index(ARGV("help", "block", "propose-status"), event->kind) >= 0)
		return false;
	if (str_equal(event->kind, "help")) {
		block_once(sync, account, event);
		return false;
	}
	if (map_get(&account->history.applied, event->id))
		return true; /* only the mark on the event was missing */

	const struct application app = {sync, event, account->task, &account->history,
					str_format(sync->txn->ws->arena, " (event %s)", event->id)};
	for (size_t i = 0; i < COUNT_OF(APPLIERS); i++)
		if (str_equal(event->kind, APPLIERS[i].kind))
			return APPLIERS[i].apply(&app) && inherit(account, event);
	return false;
}

static bool is_waiting_on(const struct account *account, const struct event *question)
{
	vec_each (id, &account->history.waiting)
		if (str_after(question->id, *id))
			return true;
	return false;
}

/* Whoever answered or dismissed a question may not have been able to change its task. */
static bool release_settled(struct sync *sync, struct err *e)
{
	const struct workspace *ws = sync->txn->ws;
	struct task_lookup *subjects;
	struct thread *threads;
	event_list questions;

	if (!events_find(ws, &(struct event_filter){.kind = "help"}, &questions, e) ||
	    !question_threads(ws, &questions, &threads, e) ||
	    !events_locate(&sync->finder, &questions, &subjects, e))
		return false;
	for (size_t i = 0; i < questions.len; i++) {
		const struct task_file *file = subjects[i].file;
		struct account *account = threads[i].closer && file && file->status == TASK_BLOCKED
						  ? open_account(sync, file)
						  : NULL;

		if (!account || !actor_may_change(sync->actor, task_owner(account->task)) ||
		    !is_waiting_on(account, threads[i].question))
			continue;

		/* Written at once, because the next release reads the log. */
		struct task *t = account->task;
		t->held_log = NULL;
		question_release(ws, t, &threads[i]);
		task_save(sync->txn, t);
		t->held_log = &account->log;
		sync->counts->unblocked += t->file.status != TASK_BLOCKED;
	}
	return true;
}

bool sync_events(struct workspace *ws, const struct actor *actor, struct sync_counts *counts,
		 struct err *e)
{
	return sync_event(ws, actor, NULL, counts, e);
}

bool sync_event(struct workspace *ws, const struct actor *actor, const char *id,
		struct sync_counts *counts, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct sync sync = {&txn, actor, task_finder_for(ws), {ws->arena}, .counts = counts};
	struct task_lookup *subjects;
	event_list events;

	*counts = (struct sync_counts){0};
	if (!txn_begin(ws, &txn, e) || (!id && !release_settled(&sync, e)) ||
	    !events_find(ws, &(struct event_filter){.id_prefix = id, .pending = true}, &events,
			 e) ||
	    !events_locate(&sync.finder, &events, &subjects, e))
		return false;
	for (size_t i = 0; i < events.len; i++) {
		if (apply(&sync, &events.items[i], subjects[i].file)) {
			event_mark_applied(&txn, &events.items[i]);
			counts->applied++;
		}
	}
	close_accounts(&sync);
	counts->left = events.len - counts->applied;
	return txn_commit(&txn, e);
}
