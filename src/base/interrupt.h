/* Ctrl-C, SIGTERM and SIGHUP as an event, so that work stops only where it can be kept. */
#pragma once

#include <stdint.h>

#include "base/err.h"

/* From here on those signals no longer end the process. */
bool interrupt_defer(struct err *e);
/* Readable from the first such signal on; -1 before interrupt_defer. */
int interrupt_fd(void);
bool interrupt_requested(void);
/* False if it was cut short, which `fd` also does by being readable. It may be -1. */
bool interrupt_sleep(int64_t ms, int fd);
/* For a forked process that is about to close its descriptors. It may defer again. */
void interrupt_forget(void);
/* For a forked process that SIGTERM should end after all. It may defer again too. */
void interrupt_resume(void);
