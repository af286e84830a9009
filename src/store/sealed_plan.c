#include "store/sealed_plan.h"

#include "base/digest.h"

bool plan_seal(struct txn *txn, const char *kind, const struct datum *plan, const char *approved,
	       const char **id, struct err *e)
{
	struct arena *a = txn->ws->arena;
	struct str text = str_of(datum_json_indented(a, plan));

	*id = str_after(digest_of(a, text), "sha256:");
	if (approved && !str_equal(approved, *id))
		return err_set(
			e, ERR_REFUSED,
			"%s is not the current plan; review that with --dry-run, and apply its id",
			approved);
	txn_put(txn, str_format(a, "plans/%s/%s.json", kind, *id), text);
	return true;
}
