#include "store/risk.h"

struct risk risk_of(const char *slug, const struct doc *d)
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
