/* Which processes belong to a run that has no PID namespace: the descendants of its init. */
#pragma once

#include <sys/types.h>

#include "base/str.h"

/* The start of /proc/<pid>/<name>; empty if it cannot be read. */
const char *kin_read(struct arena *a, pid_t pid, const char *name);
/* 0 if a process, or a group given as negative, descends from this one; else EPERM or ESRCH. */
int kin_check(struct arena *a, pid_t target);
/* Whether kin_borrow is allowed at all. Docker's default filter forbids it. */
bool kin_may_borrow(void);
/* A copy of a thread's descriptor, or -1 and errno. */
int kin_borrow(struct arena *a, pid_t thread, int fd);
