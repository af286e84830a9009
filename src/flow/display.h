/* Keeping the live picture before the user while the scheduler runs, if they have a terminal. */
#pragma once

#include "flow/picture.h"

/* Shows a picture if one is due, and returns what to wait for. With no terminal both are -1. */
struct picture_wait display_update(struct camera *camera);
void display_clear(const struct camera *camera);
