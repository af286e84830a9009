/* What a runtime's keys may hold. Checked whenever it is loaded, since people edit it by hand. */
#pragma once

#include "run/adapter.h"

bool adapter_check(const struct adapter *adapter, struct err *e);
