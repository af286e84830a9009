#include "store/risk.h"

#include "base/text.h"
#include "store/txn.h"

const char *const risk_level_names[] = {"high", "medium", "low", NULL};

static struct risk risk_of(const char *slug, const struct doc *d)
{
	struct str impact = str_of(doc_get(d, "impact"));
	struct str likelihood = str_of(doc_get(d, "likelihood"));
	struct risk risk = {slug,
			    str_or(doc_title(d), slug),
			    2,
			    strv_split(d->arena, doc_section(d, "Indicators"), '\n'),
			    doc_section(d, "Action"),
			    *d};

	if (str_is_nocase(impact, "low") || str_is_nocase(likelihood, "low"))
		risk.rank = 3;
	else if (str_is_nocase(impact, "high") && str_is_nocase(likelihood, "high"))
		risk.rank = 1;
	vec_each (indicator, &risk.indicators)
		if (strchr("-*+", **indicator) && (*indicator)[1] == ' ')
			*indicator = str_trim(str_of(*indicator + 1)).ptr;
	return risk;
}

static int compare_risks(const void *x, const void *y)
{
	const struct risk *first = x;
	const struct risk *second = y;

	return first->rank == second->rank ? strcmp(first->slug, second->slug)
					   : first->rank - second->rank;
}

bool risks_load(const struct workspace *ws, const char *project, risk_list *risks, struct err *e)
{
	named_doc_list docs;

	*risks = (risk_list){0};
	if (!workspace_docs(ws, str_format(ws->arena, "projects/%s/risks", project), &docs, e))
		return false;
	vec_each (risk, &docs)
		vec_push(ws->arena, risks, risk_of(risk->name, &risk->doc));
	vec_sort(risks, compare_risks);
	return true;
}

bool risk_create(struct workspace *ws, const char *author, const char *project,
		 const struct risk_draft *draft, struct risk *risk, struct err *e)
{
	struct arena *a = ws->arena;
	const char *slug = text_slug(a, draft->title);
	const char *path = str_format(a, "projects/%s/risks/%s.md", project, slug);
	struct doc d = doc_new_object(a, str_format(a, "r-%s", slug), "risk", author);
	struct buf indicators = {a};
	auto_txn struct txn txn = {0};

	doc_set(&d, "impact", draft->impact);
	doc_set(&d, "likelihood", draft->likelihood);
	doc_set_title(&d, draft->title);
	vec_each (indicator, &draft->indicators)
		buf_printf(&indicators, "- %s\n", *indicator);
	doc_append(&d, str_format(a, "## Indicators\n%s", buf_text(&indicators)));
	doc_add_prose(&d, "Action", str_or(draft->action, ""));
	*risk = risk_of(slug, &d);

	if (!txn_begin(ws, &txn, e))
		return false;
	if (txn_exists(&txn, path))
		return err_set(e, ERR_FAILED,
			       "the risk %s already exists; edit " WORKSPACE_DIR
			       "/%s, or choose another title",
			       slug, path);
	if (risk->rank < 3 && !risk->action)
		report_warning(ws->report,
			       "a rank %d risk needs an action; say what to do with --action",
			       risk->rank);
	txn_put(&txn, path, d.text);
	return txn_commit(&txn, e);
}
