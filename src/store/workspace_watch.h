/*
 * Waking when the workspace changes: a transaction, a task or project edited by hand, or a run that
 * starts or ends. What another machine writes to a shared file system wakes nobody, so whoever
 * waits also looks again now and then.
 */
#pragma once

#include "store/workspace.h"

/* *fd is readable from the next change on. The caller closes it. */
bool workspace_watch_open(const struct workspace *ws, int *fd, struct err *e);
/* Forgets the changes so far, and takes in new folders. Call it before reading the workspace. */
void workspace_watch_renew(const struct workspace *ws, int fd);
bool workspace_watch_has_news(int fd);
