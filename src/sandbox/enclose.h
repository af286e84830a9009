/* Starting init's child inside a Landlock domain. Init stays outside, out of its reach. */
#pragma once

#include <sys/types.h>

#include "sandbox/landlock.h"

/* As fork(), but the child is confined by the time it returns. The parent must serve *listener. */
bool enclose_fork(const struct domain *domain, pid_t *pid, int *listener, struct err *e);
