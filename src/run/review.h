/* A reviewer's run: what it may be combined with, and the structured result that it returns. */
#pragma once

#include "run/run.h"

/* Refuses --review, --pr and their kin where they cannot do what they say. */
bool review_vet(const struct launch *launch, bool unconfined, struct err *e);
/* The line that the reviewer must end with, as a form whose judgement is left to fill in. */
bool review_form(const struct run_request *request, const char **form, struct err *e);
/* Records the result of a structured review that ended well, or fails the run for want of one. */
bool review_collect(const struct run_request *request, struct run_result *result, struct err *e);
