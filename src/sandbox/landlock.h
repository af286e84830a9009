/* The Landlock back end: what the supervisor prepares, and what init reads back. */
#pragma once

#include "base/err.h"
#include "sandbox/plan.h"

#define LANDLOCK_FLAG "--landlock"

/* The version of Landlock that brought each right. Versions 7, 8, 10 and 11 add none that fits. */
enum {
	ABI_RENAME = 2, /* Linux 5.19, and the oldest usable: before, no file can change folder */
	ABI_TRUNCATE = 3,
	ABI_DEVICE_IOCTL = 5,
	ABI_SCOPES = 6,	      /* Linux 6.12 */
	ABI_SOCKET_PATHS = 9, /* Linux 7.1 */
};

struct domain {
	int abi;
	const char *scratch; /* the private temporary folder, which init removes */
	struct launch_plan plan;
};

/* The kernel's version, or DACLI_LANDLOCK_ABI if that is lower; 0 for none. */
int landlock_abi(void);
/* Makes *scratch, points `env` at it, and appends the arguments that have init apply `plan`. */
bool landlock_prepare(const struct launch_plan *plan, strv *argv, strv *env, const char **scratch,
		      struct err *e);
/* Reads those arguments, from after LANDLOCK_FLAG, and returns what follows them. */
char **landlock_parse(struct arena *a, char **arguments, struct domain *domain);
