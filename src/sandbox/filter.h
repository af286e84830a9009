/* The seccomp filter for what Landlock does not govern: it refuses a call, or asks the monitor. */
#pragma once

#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "sandbox/landlock.h"

/* Newer than most headers, and the same on every processor. */
enum {
	CALL_FCHMODAT2 = 452,
	CALL_SETXATTRAT = 463,
	CALL_REMOVEXATTRAT = 466,
	CALL_FILE_SETATTR = 469,
};

/* Binds the calling process. The monitor's questions arrive on *listener. */
bool filter_install(const struct domain *domain, int *listener, struct err *e);
/* All that bubblewrap needs: no namespace hides the session keyring, which a child inherits. */
void filter_hide_keyrings(void);
