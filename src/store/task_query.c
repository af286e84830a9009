#include "store/task_query.h"

#include "base/id.h"
#include "store/project.h"

/* One spelling under which a task can be asked for. */
struct task_key {
	const char *text;
	const struct task_file *file;
};

static int compare_files(const void *x, const void *y)
{
	const struct task_file *first = x;
	const struct task_file *second = y;
	int by_name = strcmp(first->name, second->name);

	if (first->seq != second->seq)
		return first->seq < second->seq ? -1 : 1;
	return by_name ? by_name : (int)first->status - (int)second->status;
}

static bool add_project_files(const struct workspace *ws, const char *project,
			      task_file_list *files, struct err *e)
{
	struct task_file file = {.project = project};
	task_file_list found = {0};

	for (file.status = TASK_OPEN; file.status < TASK_STATUS_COUNT; file.status++) {
		const char *folder = str_format(ws->arena, "projects/%s/tasks/%s", project,
						task_status_names[file.status]);
		strv names;

		if (!workspace_names(ws, folder, &names, e))
			return false;
		vec_each (name, &names) {
			if (task_file_parse(*name, &file))
				vec_push(ws->arena, &found, file);
			else
				report_warning(ws->report, "skipped %s/%s/%s.md: name it NNN-%s.md",
					       ws->dir, folder, *name, *name);
		}
	}
	vec_sort(&found, compare_files);
	vec_each (candidate, &found)
		if (!str_equal(candidate[1].name, candidate->name))
			vec_push(ws->arena, files, *candidate);
	return true;
}

bool task_files(const struct workspace *ws, const char *project, task_file_list *files,
		struct err *e)
{
	strv projects = {0};

	*files = (task_file_list){0};
	if (project)
		return add_project_files(ws, project, files, e);
	if (!project_slugs(ws, &projects, e))
		return false;
	vec_each (slug, &projects)
		if (!add_project_files(ws, *slug, files, e))
			return false;
	return true;
}

bool task_load_all(const struct workspace *ws, const char *project, unsigned statuses,
		   task_list *tasks, struct err *e)
{
	task_file_list files;

	*tasks = (task_list){0};
	if (!task_files(ws, project, &files, e))
		return false;
	vec_each (file, &files) {
		struct task t;
		struct err broken;

		if (!(statuses & TASK_IN(file->status)))
			continue;
		if (task_load(ws, file, &t, &broken))
			vec_push(ws->arena, tasks, t);
		else
			report_warning(ws->report, "skipped %s", broken.text);
	}
	return true;
}

static int compare_keys(const void *x, const void *y)
{
	const struct task_key *first = x;
	const struct task_key *second = y;
	int order = strcmp(first->text, second->text);

	return order ? order : (first->file > second->file) - (first->file < second->file);
}

bool task_finder_open(const struct workspace *ws, struct task_finder *finder, struct err *e)
{
	struct arena *a = ws->arena;

	*finder = (struct task_finder){.ws = ws};
	if (!task_files(ws, NULL, &finder->files, e))
		return false;
	vec_each (file, &finder->files) {
		vec_push(a, &finder->keys, {str_format(a, "#%d", file->seq), file});
		vec_push(a, &finder->keys, {file->name, file});
		vec_push(a, &finder->keys, {file->slug, file});
	}
	vec_sort(&finder->keys, compare_keys);
	return true;
}

static void add_ids(struct task_finder *finder)
{
	struct arena *a = finder->ws->arena;

	vec_each (file, &finder->files) {
		auto_arena struct arena scratch = {0};
		struct workspace ws = *finder->ws;
		struct task t;
		struct err broken;

		ws.arena = &scratch;
		if (task_load(&ws, file, &t, &broken))
			vec_push(a, &finder->keys, {str_dup(a, str_of(t.id)), file});
	}
	vec_sort(&finder->keys, compare_keys);
	finder->has_ids = true;
}

typedef VEC(const struct task_file *) match_list;

static match_list matches_of(const struct task_finder *finder, const char *key, const char *project)
{
	match_list matches = {0};
	size_t low = 0;

	for (size_t high = finder->keys.len; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(finder->keys.items[middle].text, key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < finder->keys.len && str_equal(finder->keys.items[low].text, key); low++) {
		const struct task_file *file = finder->keys.items[low].file;

		if (!project || str_equal(file->project, project))
			vec_push(finder->ws->arena, &matches, file);
	}
	return matches;
}

/* Splits off "<project>/", and spells the rest as its key. */
static const char *key_of(struct arena *a, const char *ref, const char **project)
{
	const char *slash = strchr(ref, '/');
	int seq;

	*project = slash ? str_dup(a, (struct str){ref, (size_t)(slash - ref)}) : NULL;
	ref = slash ? slash + 1 : ref;
	if (id_is_ulid(str_of(ref)))
		return str_format(a, "t-%s", ref);
	return str_to_int(str_of(ref), &seq) ? str_format(a, "#%d", seq) : ref;
}

static bool explain_miss(const struct task_finder *finder, const char *ref,
			 const match_list *matches, struct err *e)
{
	struct arena *a = finder->ws->arena;
	strv names = {0};

	vec_each (match, matches)
		strv_push(a, &names, str_format(a, "%s/%s", (*match)->project, (*match)->name));
	if (names.len)
		return err_set(e, ERR_FAILED, "'%s' names several tasks; give one of %s", ref,
			       strv_summary(a, &names));
	vec_each (file, &finder->files)
		strv_push(a, &names, file->slug);
	err_unknown(e, "task", ref, &names, "see `dacli task list`");
	return false;
}

bool task_finder_find(struct task_finder *finder, const char *ref, const char *home,
		      const struct task_file **file, struct err *e)
{
	const char *project;
	const char *key = key_of(finder->ws->arena, ref, &project);
	match_list matches = matches_of(finder, key, str_or(project, home));

	if (!matches.len && str_after(key, "t-") && !finder->has_ids) {
		add_ids(finder);
		matches = matches_of(finder, key, str_or(project, home));
	}
	if (!matches.len && !project)
		matches = matches_of(finder, key, NULL);
	if (matches.len != 1)
		return explain_miss(finder, ref, &matches, e);
	*file = matches.items[0];
	return true;
}

bool task_finder_load(struct task_finder *finder, const struct task_file *file, struct task **t,
		      struct err *e)
{
	if (!finder->loaded)
		finder->loaded = arena_alloc(finder->ws->arena, finder->files.len, sizeof(**t));
	*t = &finder->loaded[file - finder->files.items];
	return (*t)->id || task_load(finder->ws, file, *t, e);
}

bool task_find(const struct workspace *ws, const char *ref, const char *home, struct task *t,
	       struct err *e)
{
	struct task_finder finder;
	const struct task_file *file = NULL;

	return task_finder_open(ws, &finder, e) && task_finder_find(&finder, ref, home, &file, e) &&
	       task_load(ws, file, t, e);
}

bool task_answers_to(const struct task *t, const char *ref)
{
	auto_arena struct arena scratch = {0};
	const char *project;

	if (!ref || str_equal(ref, t->id))
		return ref != NULL;

	const char *key = key_of(&scratch, ref, &project);
	const char *const *keys =
		ARGV(t->id, t->file.name, t->file.slug, str_format(&scratch, "#%d", t->file.seq));
	return (!project || str_equal(project, t->file.project)) && str_index(keys, key) >= 0;
}
