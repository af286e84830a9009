#include "plan/glossary.h"

#include "base/clock.h"

#define DASH "\u2014"

static const char *path_of(const struct workspace *ws, const char *project)
{
	return str_format(ws->arena, "projects/%s/glossary.md", project);
}

static bool parse_term(struct arena *a, const char *line, struct term *term)
{
	const char *name = strchr("-*+", *line) ? str_after(line + 1, " **") : NULL;
	const char *end = name ? strstr(name, "**") : NULL;

	if (!end)
		return false;

	const char *rest = str_trim(str_of(end + 2)).ptr;
	rest = str_or(str_after(rest, DASH), rest + strspn(rest, ":-"));
	*term = (struct term){str_dup(a, (struct str){name, (size_t)(end - name)}),
			      str_dup(a, str_trim(str_of(rest)))};
	return true;
}

bool glossary_load(const struct workspace *ws, const char *project, struct glossary *g,
		   struct err *e)
{
	struct arena *a = ws->arena;
	struct term term;

	*g = (struct glossary){0};
	if (!doc_load(a, workspace_path(ws, "%s", path_of(ws, project)), &g->doc, e)) {
		g->doc = doc_new(a);
		return e->kind == ERR_NOT_FOUND;
	}

	strv lines = strv_split(a, doc_prose(&g->doc), '\n');
	vec_each (line, &lines)
		if (parse_term(a, *line, &term))
			vec_push(a, &g->terms, term);
	return true;
}

bool glossary_define(struct workspace *ws, const struct actor *actor, const char *project,
		     const struct term *term, struct err *e)
{
	struct arena *a = ws->arena;
	const char *path = path_of(ws, project);
	auto_txn struct txn txn = {0};
	struct glossary g;

	/* Every later brief shows a term as the project's own word. */
	if (actor->task_id)
		return err_set(
			e, ERR_REFUSED,
			"an agent in a run cannot define a term; suggest it with `dacli note "
			"add finding`");
	if (strstr(term->name, "**") || str_ends(term->name, "*"))
		return err_set(e, ERR_USAGE,
			       "a term is written in bold, so it cannot hold ** or end in *");
	if (!txn_begin(ws, &txn, e) || !glossary_load(ws, project, &g, e))
		return false;
	vec_each (known, &g.terms)
		if (str_is_nocase(str_of(known->name), term->name))
			return err_set(e, ERR_FAILED,
				       "'%s' is already defined; change it in " WORKSPACE_DIR "/%s",
				       known->name, path);
	if (!txn_exists(&txn, path)) {
		doc_set(&g.doc, "id", str_format(a, "g-%s", project));
		doc_set(&g.doc, "kind", "note");
		doc_set(&g.doc, "note_kind", "ref");
		doc_set(&g.doc, "created", clock_stamp(a));
		doc_set(&g.doc, "created_by", actor->id);
		doc_set_title(&g.doc, "Glossary");
	}
	doc_append(&g.doc, str_format(a, "- **%s** " DASH " %s", term->name, term->definition));
	txn_put(&txn, path, g.doc.text);
	return txn_commit(&txn, e);
}
