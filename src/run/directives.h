/* Words that a forge obeys when it finds them in a commit message. */
#pragma once

#include "base/str.h"

/* Puts "issue" after a closing keyword: "Fixes issue #7" closes nothing. */
const char *directives_keep_open(struct arena *a, const char *text);
/* That, and turns [skip ci] and its kin, which switch the checks off, into (skip ci). */
const char *directives_disarm(struct arena *a, const char *message);
