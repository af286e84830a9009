/* The nested spelling of a runtime, with `invoke:` and `capabilities:` blocks. */
#pragma once

#include "store/doc.h"

/* Adds the flat key for each nested one, in memory only. A flat key that is already there wins. */
void adapter_flatten(struct doc *d);
