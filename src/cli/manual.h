/* The man page, from the text in data/manual and the declarations. */
#pragma once

#include "base/datum.h"

/* `listing` is every command's help, by area, as help.c arranges it. */
const char *manual_page(struct arena *a, const struct datum *listing);
