#include "plan/ready.h"

#include "plan/depend.h"

bool task_can_start(struct task_finder *finder, const struct task *t)
{
	bool is_anchor =
		str_equal(task_owner(t), "loop") && str_after(t->title, "Continuous improvement");

	return !str_is_nocase(str_of(doc_get(&t->doc, "priority")), "wont") && !is_anchor &&
	       !str_equal(doc_get(&t->doc, "task_kind"), "aggregate") && depend_is_met(finder, t);
}

static int priority_rank(const struct task *t)
{
	struct str priority = str_of(doc_get(&t->doc, "priority"));
	int rank = 0;

	while (task_priority_names[rank] && !str_is_nocase(priority, task_priority_names[rank]))
		rank++;
	return rank;
}

static int compare_urgency(const void *x, const void *y)
{
	const struct task *first = x;
	const struct task *second = y;
	int order = priority_rank(first) - priority_rank(second);

	order = order ? order : strcmp(first->file.project, second->file.project);
	return order ? order : first->file.seq - second->file.seq;
}

void tasks_sort_by_urgency(task_list *tasks)
{
	vec_sort(tasks, compare_urgency);
}
