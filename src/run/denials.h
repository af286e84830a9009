/* Reading, from what a failed command printed, what the sandbox kept from it. */
#pragma once

#include "run/access.h"
#include "run/runner.h"

typedef VEC(struct denial) denial_list;

/*
 * Call it while the plan's HOME still exists. Finds nothing for a caller inside a run, who must not
 * learn what exists outside.
 */
denial_list denials_find(const struct runner *runner, const struct launch_plan *plan,
			 const char *output);
/* The one for packages that only the operator's checkout has, or NULL. */
const struct denial *denials_not_included(const denial_list *denials);
void denials_report(const struct workspace *ws, const denial_list *denials);
/* Both, for the end of a run's transcript. */
void denials_report_log(const struct runner *runner, const struct launch_plan *plan,
			const char *log);
