/* What a workspace's own files add to the sandbox. A clone's need consent: see store/consent.h. */
#pragma once

#include "run/adapter.h"

bool widening_permit_settings(const struct workspace *ws, struct err *e);
/* The settings too. */
bool widening_permit_runtime(const struct workspace *ws, const struct adapter *adapter,
			     struct err *e);
