/* Process templates: built in, or under templates/, where they win. */
#pragma once

#include "store/workspace.h"

/* An unknown template is an ERR_USAGE. */
bool template_load(const struct workspace *ws, const char *name, struct doc *d, struct err *e);
/* Puts a project in the template's first stage. One with no stages changes nothing. */
bool template_start(const struct workspace *ws, const char *name, struct doc *project,
		    struct err *e);
