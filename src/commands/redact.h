/* Secrets are taken out of a call before its command sees it, and so out of all that it writes. */
#pragma once

#include "commands/dispatch.h"

/* Needs the open workspace. Changes the values in `call`, and says in *changed whether it did. */
bool call_redact(const struct ctx *c, const struct call *call, bool *changed, struct err *e);
