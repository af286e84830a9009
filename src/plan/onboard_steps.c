#include "plan/onboard_steps.h"

#include "base/id.h"
#include "plan/numbering.h"

bool onboard_begin(struct workspace *ws, const struct setup *setup, struct txn *txn, struct err *e)
{
	struct setup if_needed = *setup;

	if_needed.exists_ok = true;
	return (ws->exists || workspace_create(ws, &if_needed, e)) && txn_begin(ws, txn, e);
}

bool onboard_file(struct txn *txn, const struct actor *actor, const struct task_draft *draft,
		  struct onboarded *result, struct err *e)
{
	struct arena *a = txn->ws->arena;
	struct task t = {.file.project = result->project.slug,
			 .id = str_format(a, "t-%s", id_ulid(a))};

	if (result->tasks.len)
		t.file.seq = result->tasks.items[result->tasks.len - 1].file.seq + 1;
	else if (!task_next_seq(txn->ws, t.file.project, &t.file.seq, e))
		return false;
	if (!task_compose(a, actor, draft, &t, e))
		return false;
	task_save(txn, &t);
	vec_push(a, &result->tasks, t);
	return true;
}

void onboard_set_section(struct doc *d, const char *section, const char *text)
{
	const struct heading *heading = doc_heading(d, section);

	if (heading)
		doc_replace(d, heading->content, heading->end, "");
	doc_append_to(d, section, markdown_as_prose(d->arena, text));
}
