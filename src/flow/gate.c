#include "flow/gate.h"

#include "base/fs.h"
#include "base/path.h"
#include "flow/gate_command.h"
#include "plan/graph.h"
#include "prose/list.h"
#include "prose/wording.h"
#include "store/note_query.h"
#include "store/risk.h"
#include "store/task_query.h"

enum {
	SECTION_MIN_CHARACTERS = 20
};

const char *const gate_result_names[] = {"passed", "failed", "not evaluated", NULL};

static const char *const UNFINISHED_MARKS[] = {"TBD", "TODO", "FIXME", "{{", "...", NULL};

static size_t count_characters(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += ((unsigned char)*text & 0xc0) != 0x80;
	return count;
}

static const char *section_fault(const struct doc *d, const char *name)
{
	const char *text = doc_section(d, name);

	if (!text)
		return doc_heading(d, name) ? "is empty" : "is missing";
	for (const char *const *mark = UNFINISHED_MARKS; *mark; mark++)
		if (strstr(text, *mark))
			return str_format(d->arena, "still has \"%s\"", *mark);
	if (count_characters(text) < SECTION_MIN_CHARACTERS)
		return str_format(d->arena, "has under %d characters", SECTION_MIN_CHARACTERS);

	const char *vague = wording_vague_word(d->arena, text);
	return vague ? str_format(d->arena, "has the vague word \"%s\"", vague) : NULL;
}

static bool split_names(struct arena *a, const char *argument, strv *names, struct err *e)
{
	*names = strv_split(a, argument, '|');
	return names->len || err_set(e, ERR_FAILED, "it names nothing; correct the template");
}

static bool sections_are_written(const struct gate_scope *s, const char *argument, struct err *e)
{
	struct arena *a = s->ws->arena;
	strv faults = {0};
	strv names;

	if (!split_names(a, argument, &names, e))
		return false;
	vec_each (name, &names) {
		const char *fault = section_fault(&s->project->doc, *name);

		if (fault)
			strv_push(a, &faults, str_format(a, "%s %s", *name, fault));
	}
	return !faults.len ||
	       err_set(e, ERR_FAILED, "%s; edit " WORKSPACE_DIR "/%s",
		       str_join(a, faults.items, ", "), project_path(a, s->project->slug));
}

static bool reaches(size_t count, const char *argument, const char *next_step, struct err *e)
{
	int least;

	if (!str_to_int(str_of(argument), &least))
		return err_set(e, ERR_FAILED, "'%s' is not a whole number; correct the template",
			       argument);
	return count >= (size_t)least ||
	       err_set(e, ERR_FAILED, "%zu of %d; %s", count, least, next_step);
}

static bool has_terms(const struct gate_scope *s, const char *argument, struct err *e)
{
	const char *path = workspace_path(s->ws, "projects/%s/glossary.md", s->project->slug);
	struct doc d = doc_new(s->ws->arena);

	if (fs_exists(path) && !doc_load(s->ws->arena, path, &d, e))
		return false;
	return reaches(list_items(s->ws->arena, str_slice(d.text, d.body, d.text.len)).len,
		       argument, "define terms with `dacli glossary`", e);
}

static bool find_notes(const struct gate_scope *s, const char *kind, note_summary_list *notes,
		       struct err *e)
{
	return notes_find(s->ws, &(struct note_filter){.project = s->project->slug, .kind = kind},
			  notes, e);
}

static bool has_decisions(const struct gate_scope *s, const char *argument, struct err *e)
{
	note_summary_list notes;
	size_t count = 0;

	if (!find_notes(s, "decision", &notes, e))
		return false;
	vec_each (note, &notes) {
		struct doc d;

		if (!note_load(s->ws, note, &d, e))
			return false;
		count += doc_section(&d, "Rejected") != NULL;
	}
	return reaches(count, argument, "record one with `dacli note add decision --rejected`", e);
}

static bool has_retro(const struct gate_scope *s, UNUSED const char *argument, struct err *e)
{
	note_summary_list notes;

	if (!find_notes(s, "ref", &notes, e))
		return false;
	vec_each (note, &notes)
		if (str_starts(str_of(note->title), "Retro:"))
			return true;
	return err_set(e, ERR_FAILED, "there is none; write one with `dacli retro`");
}

static bool none_of(struct arena *a, const strv *offenders, const char *fault,
		    const char *next_step, struct err *e)
{
	return !offenders->len ||
	       err_set(e, ERR_FAILED, "%s: %s; %s", fault, strv_summary(a, offenders), next_step);
}

/* A task that cannot be read may be the very one that the gate is there to catch. */
static bool find_tasks(const struct gate_scope *s, bool (*offends)(const struct task_summary *),
		       strv *offenders, struct err *e)
{
	task_summary_list tasks;

	*offenders = (strv){0};
	if (!task_census(s->ws, &tasks, e))
		return false;
	vec_each (t, &tasks) {
		if (t->shadowed || !str_equal(t->file.project, s->project->slug))
			continue;
		if (t->facts.broken)
			return err_set(e, ERR_FAILED, "%s", task_problem(s->ws, t));
		if (offends(t))
			strv_push(s->ws->arena, offenders, t->file.name);
	}
	return true;
}

static bool lacks_criteria(const struct task_summary *t)
{
	return !t->facts.criteria;
}

static bool lacks_estimate(const struct task_summary *t)
{
	return !t->facts.sized && task_is_work(t);
}

static bool is_unfinished_must(const struct task_summary *t)
{
	return t->file.status != TASK_DONE && str_equal(t->priority, "must");
}

static bool tasks_have_criteria(const struct gate_scope *s, UNUSED const char *argument,
				struct err *e)
{
	strv found;

	return find_tasks(s, lacks_criteria, &found, e) &&
	       none_of(s->ws->arena, &found, "no criteria", "add some with `dacli task edit`", e);
}

static bool tasks_have_estimates(const struct gate_scope *s, UNUSED const char *argument,
				 struct err *e)
{
	strv found;

	return find_tasks(s, lacks_estimate, &found, e) &&
	       none_of(s->ws->arena, &found, "no estimate", "give one with `dacli task estimate`",
		       e);
}

static bool musts_are_done(const struct gate_scope *s, UNUSED const char *argument, struct err *e)
{
	strv found;

	return find_tasks(s, is_unfinished_must, &found, e) &&
	       none_of(s->ws->arena, &found, "not done", "finish each, or lower its priority", e);
}

static bool risks_have_actions(const struct gate_scope *s, UNUSED const char *argument,
			       struct err *e)
{
	const char *folder = str_format(s->ws->arena, "projects/%s/risks", s->project->slug);
	strv found = {0};
	risk_list risks;
	strv files;

	if (!workspace_names(s->ws, folder, &files, e) ||
	    !risks_load(s->ws, s->project->slug, &risks, e))
		return false;
	if (risks.len < files.len)
		return err_set(e, ERR_FAILED,
			       "a risk cannot be read; repair it in " WORKSPACE_DIR "/%s", folder);
	vec_each (risk, &risks)
		if (risk->rank == 1 && !risk->action)
			strv_push(s->ws->arena, &found, risk->slug);
	return none_of(
		s->ws->arena, &found, "no action",
		str_format(s->ws->arena, "write an Action section in " WORKSPACE_DIR "/%s", folder),
		e);
}

static bool artifacts_exist(const struct gate_scope *s, const char *argument, struct err *e)
{
	struct arena *a = s->ws->arena;
	const char *root = str_or(fs_realpath(a, s->ws->root), s->ws->root);
	strv missing = {0};
	strv paths;

	if (!split_names(a, argument, &paths, e))
		return false;
	vec_each (path, &paths) {
		const char *real =
			fs_realpath(a, **path == '/' ? *path : path_join(a, root, *path));

		if (!real || !path_within(real, root))
			strv_push(a, &missing, *path);
	}
	return none_of(a, &missing, "not found inside the root", "create each there", e);
}

/* Each returns whether it holds, and leaves the reason in `e` if not. */
static const struct predicate {
	const char *name;
	const char *keyword; /* that its argument starts with */
	bool takes_more;
	bool (*holds)(const struct gate_scope *s, const char *rest, struct err *e);
} PREDICATES[] = {
	{"project_sections", "", true, sections_are_written},
	{"glossary", "min_terms ", true, has_terms},
	{"decisions", "min ", true, has_decisions},
	{"tasks", "all_have_acceptance", false, tasks_have_criteria},
	{"tasks", "all_have_estimate", false, tasks_have_estimates},
	{"tasks", "musts_done", false, musts_are_done},
	{"risks", "rank1_have_action", false, risks_have_actions},
	{"retro", "required", false, has_retro},
	{"artifact", "", true, artifacts_exist},
};

static bool holds(const struct gate_scope *s, struct gate *gate, struct err *e)
{
	struct arena *a = s->ws->arena;
	struct str after = str_of(gate->text);
	struct str name = {0};

	str_next(&after, ':', &name);
	name = str_trim(name);

	const char *argument = str_dup(a, str_trim(after));
	if (str_is(name, "command"))
		return gate_command_passes(s, argument, gate, e);
	if (str_is(name, "coverage"))
		return gate_coverage_passes(s, argument, gate, e);
	for (const struct predicate *p = PREDICATES; p < PREDICATES + COUNT_OF(PREDICATES); p++) {
		const char *rest = str_after(argument, p->keyword);

		if (str_is(name, p->name) && rest && (p->takes_more || !*rest))
			return p->holds(s, str_dup(a, str_trim(str_of(rest))), e);
	}
	return err_set(e, ERR_FAILED, "unknown predicate; correct the template");
}

bool gate_evaluate(const struct gate_scope *scope, const char *text, struct gate *gate,
		   struct err *e)
{
	*gate = (struct gate){.text = text, .result = GATE_FAILED};
	if (holds(scope, gate, e)) {
		gate->result = GATE_PASSED;
		return true;
	}
	gate->detail = str_dup(scope->ws->arena, str_of(e->text));
	return e->kind != ERR_INTERRUPTED;
}
