/* Telling a check that cannot run here from one that fails until its task is done. */
#pragma once

#include "land/screen.h"
#include "run/check_run.h"

/* How a verdict goes on to name what lack_of_target found. */
#define LACKS_TARGET ": there is no target "
/* And after a package that the change may have added. */
#define LACKS_SETUP " is a new dependency, have each checkout install it"

/* The program, package or path whose absence, going by its output, made it fail; or NULL. */
const char *lack_of(struct arena *a, const struct check_result *failed);
/* The make target or package script that it names, if its output says it is missing; or NULL. */
const char *lack_of_target(struct arena *a, const struct check_result *failed);
/* Whether their output ends alike, numbers, dots and spaces aside. */
bool fail_alike(struct arena *a, const struct check_result *one, const struct check_result *other);
/*
 * Adds the cause to the verdict on `failed`, if it is that of `on_trunk` and not the task's job, or
 * if it may be a dependency that the change adds.
 */
void lack_explain(const struct entrant *entrant, const struct check_result *failed,
		  const struct check_result *on_trunk, struct verdict *verdict);
/* The advice of such a verdict. */
extern const char lack_advice[];
