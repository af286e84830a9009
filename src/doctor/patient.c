#include "doctor/patient.h"

#include "base/fs.h"
#include "base/id.h"
#include "git/conflict.h"
#include "store/task_query.h"

bool patient_is_renumbered(const struct patient *p)
{
	return p->task.file.seq != p->found.seq;
}

const char *patient_name(const struct patient *p)
{
	return str_format(p->task.doc.arena, "%s/%s", p->task.file.project, p->task.file.name);
}

void patient_give_id(struct patient *p)
{
	struct arena *a = p->task.doc.arena;

	p->task.id = str_format(a, "t-%s", id_ulid(a));
	doc_set(&p->task.doc, "id", p->task.id);
	p->changed = true;
}

static struct patient *admit(struct ward *ward, const struct task_file *file, const struct doc *d)
{
	struct patient *p = arena_new(ward->ws->arena, struct patient);

	p->task.file = p->found = *file;
	task_adopt(&p->task, *d);
	vec_push(ward->ws->arena, &ward->patients, p);
	return p;
}

/* Two tasks with one number and one title have one path, where git leaves both between markers. */
static void admit_conflict(struct ward *ward, const struct task_file *file, const char *path)
{
	struct arena *a = ward->ws->arena;
	struct str sides[2];
	struct doc docs[2];
	struct err unusable;
	struct str text;

	if (!fs_read(a, path, DOC_MAX_BYTES, &text, &unusable) || !conflict_split(a, text, sides))
		return;
	for (int i = 0; i < 2; i++)
		if (!doc_parse(a, path, sides[i], &docs[i], &unusable) || !doc_get(&docs[i], "id"))
			return;
	if (str_equal(doc_get(&docs[0], "id"), doc_get(&docs[1], "id")))
		return;
	for (int i = 0; i < 2; i++)
		admit(ward, file, &docs[i])->changed = true;
	problem_add(a, ward->fixed, "separated",
		    "%s held two tasks in a merge conflict; `git add` the workspace to finish the "
		    "merge",
		    task_file_path(a, file));
}

static int compare_patients(const void *x, const void *y)
{
	const struct task *first = &(*(struct patient *const *)x)->task;
	const struct task *second = &(*(struct patient *const *)y)->task;
	int order = strcmp(first->file.project, second->file.project);

	if (!order && first->file.seq != second->file.seq)
		return first->file.seq < second->file.seq ? -1 : 1;
	order = order ? order
		      : strcmp(str_or(doc_get(&first->doc, "created"), ""),
			       str_or(doc_get(&second->doc, "created"), ""));
	return order ? order : strcmp(first->id, second->id);
}

bool patients_admit(struct ward *ward, struct err *e)
{
	struct arena *a = ward->ws->arena;
	task_summary_list census;

	if (!task_census(ward->ws, &census, e))
		return false;
	vec_each (summary, &census) {
		const char *path =
			workspace_path(ward->ws, "%s", task_file_path(a, &summary->file));
		struct task_file numbered;
		struct doc d;

		if (!task_file_parse(summary->file.name, &numbered))
			continue;
		if (summary->facts.broken)
			admit_conflict(ward, &summary->file, path);
		else if (doc_load(a, path, &d, e))
			admit(ward, &summary->file, &d);
		else
			return false;
	}
	vec_sort(&ward->patients, compare_patients);
	return true;
}
