#include "flow/stage.h"

#include "base/path.h"

static const char *const NAMES[] = {
	"",	    "running", "checking",  "unchecked", "needs-approval",
	"verified", "waiting", "in-review", "failed",	 NULL};

enum work_stage stage_of(const struct task *t)
{
	int stage = str_index(NAMES, doc_get(&t->doc, STAGE_KEY));

	if (stage < 0 || (stage == STAGE_FAILED && t->file.status != TASK_BLOCKED))
		return STAGE_NONE;
	return (enum work_stage)stage;
}

const char *stage_name(enum work_stage stage)
{
	return stage == STAGE_NONE ? NULL : NAMES[stage];
}

void stage_set(struct task *t, enum work_stage stage)
{
	doc_set(&t->doc, STAGE_KEY, stage_name(stage));
}

bool stage_resumes_unasked(enum work_stage stage)
{
	return stage == STAGE_RUNNING || stage == STAGE_CHECKING || stage == STAGE_WAITING;
}

bool stage_is_finished(enum work_stage stage)
{
	return stage != STAGE_NONE && stage != STAGE_RUNNING && stage != STAGE_CHECKING &&
	       stage != STAGE_FAILED;
}

const char *stage_stopped_by(const struct task *t)
{
	strv entries = t->file.status == TASK_OPEN ? task_log_entries(t) : (strv){0};
	const char *reason =
		entries.len ? str_after(entries.items[entries.len - 1], STAGE_STOPPED_ENTRY ": ")
			    : NULL;

	return str_equal(reason, "interrupted") ? NULL : reason;
}

static const char *turns_key(const struct task *t, const char *attempt)
{
	return attempt ? str_format(t->doc.arena, TURNS_KEY "_%s", path_base(attempt)) : TURNS_KEY;
}

int turns_stored(const struct task *t, const char *attempt)
{
	return doc_get_int(&t->doc, turns_key(t, attempt));
}

void turns_store(struct task *t, const char *attempt, int turns)
{
	doc_set(&t->doc, turns_key(t, attempt),
		turns ? str_format(t->doc.arena, "%d", turns) : NULL);
}
