/*
 * Borrowing the whole of the terminal on stdout. It is given back as it was at any exit, at a
 * signal that ends the process, and while the process is suspended.
 */
#pragma once

#include "base/err.h"
#include "base/str.h"

enum screen_event {
	SCREEN_QUIET,
	SCREEN_SPOILT, /* it was resized or resumed, and must be drawn again */
	SCREEN_LEFT,   /* the user pressed q, or the terminal has gone */
};

bool screen_open(struct err *e);
void screen_draw(const strv *lines);
/* Returns after `ms`, or once `fd`, which may be -1, is readable, or at an event. */
enum screen_event screen_wait(int fd, int ms);
void screen_close(void);
