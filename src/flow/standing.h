/* Where a task stands, and the one command that moves it on. */
#pragma once

#include "base/datum.h"
#include "store/task.h"

bool standing_describe(const struct workspace *ws, const struct task *t, struct datum *described,
		       struct err *e);
