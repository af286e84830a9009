/* `watch` on a terminal. */
#pragma once

#include "flow/picture.h"

/* Keeps the picture on the screen until the user leaves. */
bool monitor_run(struct camera *camera, struct err *e);
