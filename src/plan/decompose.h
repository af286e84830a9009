/* Splitting a task that is too large into one child for each criterion. */
#pragma once

#include "plan/aggregate.h"

/* Files the children and makes the parent their aggregate, in one transaction. */
bool task_decompose(struct workspace *ws, const struct regrouping *r, struct err *e);
