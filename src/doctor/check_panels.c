/* Verdicts that only look independent. */
#include "base/text.h"
#include "doctor/checks.h"
#include "plan/ballot.h"

enum {
	CLAIM_COLUMNS = 60
};

bool check_panels(const struct exam *exam, struct err *e)
{
	past_panel_list panels;

	if (!panels_latest(exam->ws, &panels, e))
		return false;
	for (size_t i = 0; i < panels.len; i++) {
		const struct past_panel *panel = panels.items[i];

		vec_each (t, &exam->tasks)
			if (panel->vendors.len == 1 && !t->shadowed &&
			    str_equal(t->id, panel->task))
				complain(exam, "single-vendor-panel",
					 "the panel on '%s' in %s ran only on %s; run `dacli "
					 "verify` "
					 "again with a second vendor",
					 text_excerpt(exam->ws->arena, str_of(panel->claim),
						      CLAIM_COLUMNS),
					 exam_task_name(exam, t), panel->vendors.items[0]);
	}
	return true;
}
