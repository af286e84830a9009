/* What every confined process gets of this machine: the system, and the toolchains on PATH. */
#pragma once

#include "sandbox/plan.h"

/* Hides `private_dirs`; shows the system and dacli; sets PATH and the harmless variables. */
void plan_add_system(struct launch_plan *plan, const char *const *private_dirs);
/* The path of the running dacli. */
const char *own_executable(struct arena *a);
/*
 * Java takes its home from /etc/passwd, not from HOME, so Maven and Gradle get throwaway caches
 * there. Call it last: a cache that the plan shows is left as it is.
 */
void plan_add_java_caches(struct launch_plan *plan);
