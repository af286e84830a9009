#include "plan/notes.h"

#include "store/event.h"
#include "store/project.h"
#include "store/task_finder.h"

/* A ref is kept as the task's id, which outlives a renumbering. Anything else is kept as typed. */
static const char *subject_of(const struct workspace *ws, const struct actor *actor,
			      const struct note_draft *draft)
{
	struct err no_task;
	struct task t;

	if (!draft->about || str_equal(draft->about, actor->task_id))
		return actor->task_id;
	return task_find(ws, draft->about, draft->project, &t, &no_task) ? t.id : draft->about;
}

const char *finding_report(struct txn *txn, const struct note_draft *draft)
{
	struct event event = {
		.kind = "finding",
		.author = draft->author,
		.about = draft->about,
		.origin = draft->origin,
		.against = draft->against,
		.body = str_format(txn->ws->arena, "%s\n\n%s", draft->title,
				   str_or(draft->body, "")),
		.details = ARGV("project", draft->project, "severity", draft->severity, "scope",
				draft->scope),
	};

	event_append(txn, &event);
	return event.id;
}

bool note_draft_is_whole(const struct note_draft *draft, struct err *e)
{
	return !str_equal(draft->kind, "decision") || draft->rejected ||
	       err_set(e, ERR_REFUSED,
		       "a decision must say what it turned down; add --rejected and --because");
}

bool note_add(struct workspace *ws, const struct actor *actor, const struct note_draft *given,
	      struct added_note *added, struct err *e)
{
	struct note_draft draft = *given;
	auto_txn struct txn txn = {0};

	if (!note_draft_is_whole(given, e))
		return false;
	draft.author = actor->id;
	draft.about = subject_of(ws, actor, given);
	if (!txn_begin(ws, &txn, e))
		return false;
	added->pending = actor->grant == GRANT_RO && str_equal(draft.kind, "finding");
	added->id = added->pending ? finding_report(&txn, &draft) : note_create(&txn, &draft);
	return txn_commit(&txn, e);
}

static void add_bullets(struct buf *body, const char *heading, const strv *entries)
{
	if (entries->len)
		buf_printf(body, "## %s\n", heading);
	vec_each (entry, entries)
		buf_printf(body, "- %s\n%s", markdown_as_prose(body->arena, *entry),
			   entry[1] ? "" : "\n");
}

static bool find_retro_subject(const struct workspace *ws, const char *ref, const char *home,
			       struct note_draft *draft, struct err *e)
{
	strv projects;
	struct task t;

	if (!project_slugs(ws, &projects, e))
		return false;
	if (strv_has(&projects, ref)) {
		draft->project = ref;
		draft->about = str_format(ws->arena, "p-%s", ref);
		return true;
	}
	if (!task_find(ws, ref, home, &t, e))
		return err_wrap(e, "a retro is about a task or a project");
	draft->project = t.file.project;
	draft->about = t.id;
	return true;
}

bool retro_add(struct workspace *ws, const struct actor *actor, const struct retro *retro,
	       struct added_note *added, struct err *e)
{
	struct note_draft draft = {.kind = "ref", .scope = retro->scope};
	struct buf body = {ws->arena};

	add_bullets(&body, "Went well", &retro->well);
	add_bullets(&body, "Didn't go well", &retro->bad);
	add_bullets(&body, "Improve next time", &retro->improve);
	if (!body.len)
		return err_set(e, ERR_USAGE, "give at least one --well, --bad or --improve");
	draft.title = str_format(ws->arena, "Retro: %s", retro->ref);
	draft.body = buf_text(&body);
	return find_retro_subject(ws, retro->ref, actor->project, &draft, e) &&
	       note_add(ws, actor, &draft, added, e);
}
