/* Putting a project's issues on its board. Only what the issues already say is added to them. */
#pragma once

#include "github/outlet.h"

bool board_sync(struct outlet *o, const struct project *p, struct datum *result, struct err *e);
