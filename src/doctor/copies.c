/* Several files with one id. A copy is deleted only if the task that stays has all its lines. */
#include "base/id.h"
#include "doctor/patient.h"

enum {
	SUFFIX_LENGTH = 6
};

static int generation_of(const struct patient *p)
{
	return doc_get_int(&p->task.doc, "generation");
}

/* Reopening raises the generation, so that is newer than the done file that it replaced. */
static bool supersedes(const struct patient *x, const struct patient *y)
{
	if (generation_of(x) != generation_of(y))
		return generation_of(x) > generation_of(y);
	return x->found.status > y->found.status;
}

static bool has_every_line(const struct doc *kept, const struct doc *copy)
{
	strv known = strv_split(kept->arena, kept->text.ptr, '\n');
	strv lines = strv_split(copy->arena, copy->text.ptr, '\n');

	strv_sort(&known);
	vec_each (line, &lines)
		if (!strv_has_sorted(&known, *line))
			return false;
	return true;
}

static void drop_copy(struct ward *ward, struct patient *kept, struct patient *copy)
{
	struct arena *a = ward->ws->arena;
	const char *path = task_file_path(a, &copy->found);
	const char *winner = task_file_path(a, &kept->found);

	copy->dropped = true;
	if (has_every_line(&kept->task.doc, &copy->task.doc)) {
		problem_add(a, ward->fixed, "removed", "%s, which added nothing to %s", path,
			    winner);
		return;
	}

	const char *aside =
		str_format(a, "projects/%s/tasks/superseded/%s-%s.md", copy->found.project,
			   copy->found.name, id_random(a, SUFFIX_LENGTH));
	txn_put(ward->txn, aside, copy->task.doc.text);
	task_log(&kept->task, "its copy in %s/ was moved to %s by %s",
		 task_status_names[copy->found.status], aside, ward->actor->id);
	kept->changed = true;
	problem_add(a, ward->fixed, "set-aside", "%s differs from %s, and is kept as %s", path,
		    winner, aside);
}

/* Dropping either would break the references to its number. */
static void tell_apart(struct ward *ward, const struct patient *first, struct patient *second)
{
	struct arena *a = ward->ws->arena;

	if (str_equal(first->task.title, second->task.title)) {
		problem_add(a, ward->undecided, "undecided",
			    "%s and %s are one task under two numbers; delete the one that you do "
			    "not want",
			    patient_name(first), patient_name(second));
		return;
	}
	patient_give_id(second);
	problem_add(a, ward->fixed, "new-id", "%s had the id of %s, and is now %s",
		    patient_name(second), patient_name(first), second->task.id);
}

void copies_resolve(struct ward *ward)
{
	struct map by_id = {ward->ws->arena};

	for (size_t i = 0; i < ward->patients.len; i++) {
		struct patient *p = ward->patients.items[i];
		struct patient *twin = map_get(&by_id, p->task.id);

		if (!twin) {
			map_put(&by_id, p->task.id, p);
		} else if (twin->found.seq != p->found.seq ||
			   !str_equal(twin->found.project, p->found.project)) {
			tell_apart(ward, twin, p);
		} else if (supersedes(p, twin)) {
			drop_copy(ward, p, twin);
			map_put(&by_id, p->task.id, p);
		} else {
			drop_copy(ward, twin, p);
		}
	}
}
