/* Markdown lists whose items are taken as they were typed: steps, gates and terms. */
#pragma once

#include "base/str.h"

/* The first line of each outermost item, bulleted or numbered, outside code fences. */
strv list_items(struct arena *a, struct str text);
