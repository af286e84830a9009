#include "run/remote/parity.h"

#include "git/includes.h"
#include "git/submodules.h"

static bool refuse(const struct executor *x, const char *what, const char *paths, struct err *e)
{
	return err_set(e, ERR_REFUSED,
		       "executor %s would work without %s (%s), which stay on this machine; use "
		       "--executor local or `dacli config default_executor local`, or if no work "
		       "needs them, give the executor "
		       "`tracked_only: true` (`dacli executor add --tracked-only`)",
		       x->name, what, paths);
}

bool parity_require(struct repo *repo, const struct executor *x, const char *commit, struct err *e)
{
	strv submodules;
	strv included;

	if (!x || x->tracked_only || !commit)
		return true;
	if (!submodules_fillable(repo, commit, &submodules, e) ||
	    !includes_find(repo, &(strv){0}, &included, e))
		return false;
	if (submodules.len)
		return refuse(x, "the submodules", strv_summary(repo->arena, &submodules), e);
	return !included.len || refuse(x, "the files that " INCLUDES_FILE " names",
				       strv_summary(repo->arena, &included), e);
}
