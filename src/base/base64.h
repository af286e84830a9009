/* Reading base64. */
#pragma once

#include "base/str.h"

/* Takes the standard and the URL alphabet, and stops at any other character, such as padding. */
struct str base64_decode(struct arena *a, const char *text);
