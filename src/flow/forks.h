/* Supervisors in processes of their own, each with a socket to this one and dying with it. */
#pragma once

#include <sys/types.h>

#include "store/workspace.h"

struct forked {
	pid_t pid;  /* 0 in the new process */
	int socket; /* this process's end */
};

/* Returns in both processes. */
bool forked_start(struct workspace *ws, struct forked *forked, struct err *e);

/* A fixed number that start together. The caller fills in all but `members`. */
struct fork_group {
	struct workspace *ws;
	size_t count;
	/* In the member's process, which ends when this returns. */
	void (*work)(void *context, size_t member, int socket);
	/* In this process, for each frame that a member sends. */
	void (*hear)(void *context, size_t member, int type, struct str bytes);
	void *context;
	struct forked *members;
};

/* Returns when all have ended. Ctrl-C stops each, and is no failure of this. */
bool fork_group_run(struct fork_group *group, struct err *e);
/* Interrupts every member and hangs up on it. It can still be heard. */
void fork_group_stop(const struct fork_group *group);
