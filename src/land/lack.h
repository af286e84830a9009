/* Telling a check that cannot run here from one that fails until its task is done. */
#pragma once

#include "land/screen.h"
#include "run/check_run.h"

/* The program, package or path whose absence, going by its output, made it fail; or NULL. */
const char *lack_of(struct arena *a, const struct check_result *failed);
/* Adds the cause to the verdict on `failed`, if it is that of `on_trunk` and not the task's job. */
void lack_explain(const struct entrant *entrant, const struct check_result *failed,
		  const struct check_result *on_trunk, struct verdict *verdict);
/* The advice of such a verdict. */
extern const char lack_advice[];
