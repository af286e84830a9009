#include "commands/task_result.h"

struct datum *describe_task_summary(const struct task_summary *t, struct datum *row)
{
	put_text(row, "id", t->id);
	put_int(row, "seq", t->file.seq);
	put_text(row, "slug", t->file.slug);
	put_text(row, "project", t->file.project);
	put_text(row, "status", task_status_names[t->file.status]);
	put_text(row, "priority", t->priority);
	put_text(row, "title", t->title);
	put_int(row, "acceptance_done", t->facts.ticked);
	put_int(row, "acceptance_total", t->facts.criteria);
	return row;
}

struct datum *describe_task(const struct task *t, struct datum *row)
{
	const struct task_summary summary = task_summarize(t);

	return describe_task_summary(&summary, row);
}

void describe_criteria(const struct task *t, struct datum *rows)
{
	checkbox_list criteria = task_criteria(t);

	vec_each (criterion, &criteria) {
		struct datum *row = push_object(rows);

		put_text(row, "text", criterion->text);
		put_bool(row, "done", criterion->ticked);
	}
}

bool describe_task_change(struct ctx *c, const struct task *t, const char *proposal)
{
	put_text(describe_task(t, result_object(c)), "proposal", proposal);
	return true;
}
