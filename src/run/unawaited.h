/* The detached runs whose spawners have not yet been shown how they ended. */
#pragma once

#include "store/workspace.h"

bool unawaited_add(const struct workspace *ws, const char *run, const char *spawner, struct err *e);
/* To the attempt that takes the run's place. */
void unawaited_pass_on(const struct workspace *ws, const char *run, const char *next);
/* Does nothing if another spawned it. With no `spawner`, it is whoever did. */
void unawaited_drop(const struct workspace *ws, const char *run, const char *spawner);
bool unawaited_list(const struct workspace *ws, const char *spawner, strv *runs, struct err *e);
