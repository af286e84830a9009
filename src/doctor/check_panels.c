/* Verdicts that only look independent. */
#include "base/text.h"
#include "doctor/checks.h"
#include "plan/ballot.h"

enum {
	CLAIM_COLUMNS = 60
};

bool check_panels(const struct exam *exam, struct err *e)
{
	struct arena *a = exam->ws->arena;
	struct map by_id = {a};
	past_panel_list panels;

	if (!panels_latest(exam->ws, &panels, e))
		return false;
	vec_each (t, &exam->tasks)
		if (panels.len && t->id && !t->shadowed)
			map_put(&by_id, t->id, t);
	for (size_t i = 0; i < panels.len; i++) {
		const struct past_panel *panel = panels.items[i];
		const struct task_summary *t = map_get(&by_id, panel->task);

		if (t && panel->vendors.len == 1)
			complain(exam, "single-vendor-panel",
				 "the panel on '%s' in %s ran only on %s; run `dacli verify` again "
				 "with a second vendor",
				 text_excerpt(a, str_of(panel->claim), CLAIM_COLUMNS),
				 exam_task_name(exam, t), panel->vendors.items[0]);
	}
	return true;
}
