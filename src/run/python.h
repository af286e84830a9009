/* Python environments, which name the operator's checkout by its absolute path. */
#pragma once

#include "run/toolchain_table.h"
#include "sandbox/plan.h"

/*
 * Shows the original of an environment that was copied into the checkout, and has a package that
 * was installed with `pip install -e` be imported from the run's own files.
 */
void python_follow_checkout(const struct toolchain_table *table, struct launch_plan *plan);
