#include "flow/prune.h"

#include <stdio.h>

#include "base/fs.h"
#include "run/family.h"
#include "run/record.h"
#include "run/unawaited.h"
#include "store/lock.h"

#define DISCARDED "runs/.pruned"

/* A live run may still wait for its descendants, or be given their messages and their costs. */
static bool is_needed(const struct workspace *ws, const lease_list *unfinalised, const char *run)
{
	const char *agent = record_value(ws, run, "child");
	strv ancestors = family_ancestors(ws, run);

	vec_each (lease, unfinalised)
		if (str_equal(lease->agent, agent) || strv_has(&ancestors, lease->run))
			return true;
	return lease_of_run(unfinalised, run) || run_is_live(ws, run);
}

/* A record leaves in one step, so that a crash cannot leave half of it. */
static bool discard(const struct workspace *ws, const char *run, struct err *e)
{
	const char *record = workspace_path(ws, "runs/%s", run);

	return fs_mkdirs(workspace_path(ws, DISCARDED), e) &&
	       (rename(record, workspace_path(ws, DISCARDED "/%s", run)) == 0 ||
		err_errno(e, "cannot remove %s", record));
}

bool runs_prune(struct workspace *ws, int keep, struct datum *pruned, struct err *e)
{
	lease_list unfinalised;
	auto_close int lock = -1;
	strv runs;

	if ((!ws->dry_run && !lock_wait(ws, "prune", &lock, e)) || !record_ids(ws, &runs, e) ||
	    !leases_all(ws, &unfinalised, e))
		return false;
	for (size_t i = (size_t)keep; i < runs.len; i++) {
		const char *run = runs.items[i];

		if (is_needed(ws, &unfinalised, run))
			continue;
		if (!pruned->len && !txn_note_effect(ws, e))
			return false;
		record_summarize(ws, run, push_object(pruned));
		if (ws->dry_run)
			continue;
		if (!discard(ws, run, e))
			return false;
		unawaited_drop(ws, run, NULL);
	}
	if (!ws->dry_run && !fs_remove_tree(workspace_path(ws, DISCARDED), e))
		report_warning(ws->report, "%s; the next prune tries again", e->text);
	return true;
}
