/* Files that cannot be read, and names that lead nowhere or to several tasks. */
#include "doctor/checks.h"
#include "plan/edge.h"
#include "run/adapter.h"
#include "store/note_query.h"
#include "store/project.h"
#include "store/task_finder.h"

static void offer_fix(const struct exam *exam, const char *name, const char *fault)
{
	struct arena *a = exam->ws->arena;

	vec_push(a, exam->problems,
		 {name, str_format(a, "%s; run `dacli doctor --fix`", fault), .is_fixable = true});
}

static const char *path_of(const struct exam *exam, const struct task_summary *t)
{
	return task_file_path(exam->ws->arena, &t->file);
}

static void check_whole(const struct exam *exam, const char *path, bool lacks_id, bool lacks_title)
{
	if (lacks_id || lacks_title)
		complain(exam, "corrupt-object", "%s has %s; add %s%s%s", path,
			 !lacks_title ? "no id"
			 : lacks_id   ? "no id and no title"
				      : "no title",
			 lacks_id ? "`id: <any word that is no other's id>` between its `---` lines"
				  : "",
			 lacks_id && lacks_title ? ", and " : "",
			 lacks_title ? "a `# Title` line" : "");
}

/* Returns the first task of each id. */
static struct map check_tasks(const struct exam *exam)
{
	struct arena *a = exam->ws->arena;
	struct map by_id = {a};
	const struct task_summary *holder = NULL; /* of the current number */

	vec_each (t, &exam->tasks) {
		const struct task_summary *twin = map_get(&by_id, t->id);

		if (t->facts.broken) {
			complain(exam, "unparseable-task", "%s", task_problem(exam->ws, t));
			continue;
		}
		if (t->facts.lacks_id)
			offer_fix(exam, "corrupt-object",
				  str_format(a, "%s has no id", path_of(exam, t)));
		if (t->facts.lacks_title)
			check_whole(exam, path_of(exam, t), false, true);
		if (twin) {
			offer_fix(exam, "duplicate-task-file",
				  str_format(a, "%s and %s have one id", path_of(exam, twin),
					     path_of(exam, t)));
			continue;
		}
		map_put(&by_id, t->id, t);
		if (holder && holder->file.seq == t->file.seq &&
		    str_equal(holder->file.project, t->file.project))
			offer_fix(exam, "collided-seq",
				  str_format(a, "%s and %s have one number", path_of(exam, holder),
					     path_of(exam, t)));
		else
			holder = t;
	}
	return by_id;
}

/* Only an unfinished task can be held up by one. An id that two have is reported as that. */
static bool check_dependencies(const struct exam *exam, const struct map *by_id, struct err *e)
{
	struct arena *a = exam->ws->arena;
	struct task_finder finder = task_finder_for(exam->ws);
	VEC(const struct task_summary *) dependants = {0};
	VEC(struct task_lookup) lookups = {0};
	struct err why;

	vec_each (t, &exam->tasks) {
		if (!t->depends_on || t->shadowed || t->file.status == TASK_DONE)
			continue;

		strv spellings = strv_split(a, t->depends_on, '\n');
		vec_each (spelling, &spellings) {
			enum edge_type type;
			const char *ref;

			if (!edge_parse(a, *spelling, &ref, &type, &why)) {
				complain(exam, "unresolvable-dependency", "%s: %s",
					 exam_task_name(exam, t), why.text);
			} else if (!map_get(by_id, ref)) {
				vec_push(a, &lookups, {ref, t->file.project});
				vec_push(a, &dependants, t);
			}
		}
	}
	if (!task_finder_find_all(&finder, lookups.items, lookups.len, e))
		return false;
	for (size_t i = 0; i < lookups.len; i++) {
		struct task_lookup *lookup = &lookups.items[i];

		if (!lookup->file &&
		    !task_finder_find(&finder, lookup->ref, lookup->home, &lookup->file, &why))
			complain(exam, "unresolvable-dependency", "%s: %s",
				 exam_task_name(exam, dependants.items[i]), why.text);
	}
	return true;
}

bool check_task_files(const struct exam *exam, struct err *e)
{
	const struct map by_id = check_tasks(exam);

	return check_dependencies(exam, &by_id, e);
}

static void check_document(const struct exam *exam, const char *path)
{
	struct err broken;
	struct doc d;

	if (doc_load(exam->ws->arena, workspace_path(exam->ws, "%s", path), &d, &broken))
		check_whole(exam, path, !doc_get(&d, "id"), !doc_title(&d));
	else
		complain(exam, "corrupt-object", "%s", broken.text);
}

/* Commands skip such a file, and say so only when they happen to list it. */
static bool check_folder(const struct exam *exam, const char *folder, struct err *e)
{
	strv names;

	if (!workspace_names(exam->ws, folder, &names, e))
		return false;
	vec_each (name, &names) {
		struct err broken;
		struct doc d;

		if (!doc_load(exam->ws->arena, workspace_path(exam->ws, "%s/%s.md", folder, *name),
			      &d, &broken))
			complain(exam, "corrupt-object", "%s", broken.text);
	}
	return true;
}

static bool check_runtimes(const struct exam *exam, struct err *e)
{
	strv names;

	if (!workspace_names(exam->ws, "runtimes", &names, e))
		return false;
	vec_each (name, &names) {
		struct adapter adapter;
		struct err broken;

		if (!adapter_load(exam->ws, *name, GRANT_RO, &adapter, &broken))
			complain(exam, "corrupt-object", "%s", broken.text);
	}
	return true;
}

bool check_files(const struct exam *exam, struct err *e)
{
	struct arena *a = exam->ws->arena;
	note_summary_list damaged;
	strv projects;

	if (!check_task_files(exam, e) || !project_slugs(exam->ws, &projects, e) ||
	    !notes_find(exam->ws, &(struct note_filter){.damaged = true}, &damaged, e))
		return false;
	vec_each (project, &projects) {
		check_document(exam, project_path(a, *project));
		if (!check_folder(exam, str_format(a, "projects/%s/risks", *project), e))
			return false;
	}
	vec_each (note, &damaged)
		check_document(exam, note_path(a, note));
	return check_folder(exam, "shortcuts", e) && check_folder(exam, "queues", e) &&
	       check_folder(exam, "templates", e) && check_runtimes(exam, e) &&
	       check_folder(exam, "executors", e);
}
