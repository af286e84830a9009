/* A criterion that an editor has wrapped: its box has only the first line as its text. */
#pragma once

#include "store/task.h"

/* The indented lines that go on with its sentence, as a slice of the task's file. May be empty. */
struct str criterion_overflow(const struct task *t, const struct checkbox *criterion);
/* All of it, on one line. */
const char *criterion_whole(const struct task *t, const struct checkbox *criterion);
