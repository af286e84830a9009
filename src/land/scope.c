#include "land/scope.h"

#include "plan/claims.h"
#include "run/attribution.h"
#include "run/record.h"

bool scope_of_branch(const struct workspace *ws, const struct repo *repo, const struct task *t,
		     const struct branch *trunk, const struct branch *branch, strv *claims,
		     struct err *e)
{
	struct arena *a = ws->arena;
	strv all = doc_list(&t->doc, "claims");
	bool has_own = all.len;
	strv runs = {0};

	strv_extend(a, &all, doc_list(&t->doc, RECLAIMED_KEY).items);
	if (branch->commit && !attribution_runs(ws, repo, trunk->commit, branch->commit, &runs, e))
		return false;
	vec_each (run, &runs) {
		if (!str_equal(record_value(ws, *run, "task"), t->id))
			continue;

		struct doc transfer = record_read(ws, *run, TRANSFER_RECORD ".txt");
		const char *given = str_or(record_value(ws, *run, "claims"), has_own ? "" : ".");
		strv paths = strv_split(
			a, str_format(a, "%s,%s", given, str_or(doc_get(&transfer, "claims"), "")),
			',');

		strv_extend(a, &all, paths.items);
	}
	return claims_normalize(a, &all, claims, e);
}
