/* Landlock rules for the calling process and its descendants. */
#pragma once

#include "sandbox/landlock.h"

bool ruleset_enforce(const struct domain *domain, struct err *e);
/* Only hides the abstract sockets that were made outside, and only if the kernel can. */
void ruleset_hide_abstract_sockets(void);
