/* Keeping launches to some families of runtimes. No families at all means any. */
#pragma once

#include "run/adapter.h"

bool harness_permits(const strv *families, const struct adapter *adapter, struct err *e);
/* adapter_choose, or where that gives none of the families, the first runtime that is of one. */
bool harness_choose(const struct workspace *ws, const strv *families, enum grant grant,
		    struct adapter *adapter, struct err *e);
/* Several families need `hybrid`, and the reverse. Each must have a runtime. */
bool harness_vet(const struct workspace *ws, const strv *families, bool hybrid, struct err *e);
