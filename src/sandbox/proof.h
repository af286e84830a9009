/* Showing that the back end in use confines, by trying to get past it. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* Sets *refused to what was tried in vain. An ERR_REFUSED if anything got through. */
bool sandbox_prove(struct arena *a, strv *refused, struct err *e);
