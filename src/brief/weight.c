#include "brief/weight.h"

#include <sys/param.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "brief/draft.h"
#include "brief/prompt.h"
#include "store/note.h"

struct brief_scale brief_scale_for(const struct workspace *ws)
{
	return (struct brief_scale){ws, {ws->arena}};
}

static bool weigh_sections(const struct workspace *ws, const char *project, size_t *bytes,
			   struct err *e)
{
	struct brief brief = {.lineage = {ws}};
	struct brief_draft draft = {.ws = ws, .brief = &brief};
	struct prompt header;

	if (!project_load(ws, project, &draft.project, e) ||
	    !prompt_load(ws, "brief_header", &header, e))
		return false;
	draft_add_project(&draft);
	if (!draft_add_rules(&draft, NULL, e))
		return false;
	*bytes += strlen(header.text);
	vec_each (section, &brief.sections)
		*bytes += strlen(section->title) + strlen(section->content);
	return true;
}

static size_t note_bytes(const char *path)
{
	enum {
		FRONTMATTER_SURPLUS = 64 /* over the attribution that takes its place */
	};
	struct stat st;

	if (stat(path, &st) < 0 || st.st_size < FRONTMATTER_SURPLUS)
		return 0;
	return MIN((size_t)st.st_size - FRONTMATTER_SURPLUS, NOTE_MAX_COLUMNS);
}

/* Which notes get in depends on the task, so the first by name stand for them. */
static bool weigh_notes(const struct workspace *ws, const char *project, const char *kind,
			size_t *bytes, struct err *e)
{
	const char *dir = workspace_path(ws, "%s", note_folder(ws->arena, project, kind));
	strv names;

	if (!fs_list(ws->arena, dir, ".md", &names, e))
		return false;
	for (size_t i = 0; i < names.len && i < BRIEF_MAX_ITEMS; i++)
		*bytes += note_bytes(path_join(ws->arena, dir, names.items[i]));
	return true;
}

/* Finding them checks every note, which a workspace of one project is spared. */
static bool find_lessons(struct brief_scale *scale, struct err *e)
{
	strv projects;

	return project_slugs(scale->ws, &projects, e) &&
	       (projects.len < 2 ||
		notes_find(scale->ws, &(struct note_filter){.scope = "workspace"}, &scale->lessons,
			   e));
}

static size_t lesson_bytes(const struct workspace *ws, const note_summary_list *lessons,
			   const char *project)
{
	size_t bytes = 0;

	for (size_t i = 0, shown = 0; i < lessons->len && shown < BRIEF_MAX_ITEMS; i++) {
		const struct note_summary *note = &lessons->items[i];

		if (str_equal(note->project, project) || str_equal(note->kind, "metric"))
			continue;
		bytes += note_bytes(workspace_path(ws, "%s", note_path(ws->arena, note)));
		shown++;
	}
	return bytes;
}

bool brief_weigh(struct brief_scale *scale, const char *project, size_t *bytes, struct err *e)
{
	size_t *known = map_get(&scale->bytes, project);

	if (!known) {
		auto_arena struct arena scratch = {0};
		struct workspace ws = *scale->ws;

		if (!scale->bytes.len && !find_lessons(scale, e))
			return false;
		known = arena_new(ws.arena, size_t);
		ws.arena = &scratch;
		*known = lesson_bytes(&ws, &scale->lessons, project);
		if (!weigh_sections(&ws, project, known, e) ||
		    !weigh_notes(&ws, project, "decision", known, e) ||
		    !weigh_notes(&ws, project, "finding", known, e))
			return false;
		map_put(&scale->bytes, project, known);
	}
	*bytes = *known;
	return true;
}
