/* Showing programs, with what they need of the folders that they are installed in. */
#pragma once

#include "sandbox/plan.h"

/* Sets PATH, and shows its folders and the toolchains that variables point to. */
void plan_add_path(struct launch_plan *plan);
/* Whether it is an executable binary or script: on some file systems every file has the bit. */
bool program_can_start(struct arena *a, const char *file);
/* Shows a program, with the package or prefix that it is installed in and its interpreter. */
void plan_add_program(struct launch_plan *plan, const char *path);

/* Whether `dir` is missing, or is or holds something that the plan keeps private. */
bool plan_keeps_private(const struct launch_plan *plan, const char *dir);
/* Makes `path` readable, unless that is so. */
void plan_show(struct launch_plan *plan, const char *path);
bool plan_shows(const struct launch_plan *plan, const char *real);
