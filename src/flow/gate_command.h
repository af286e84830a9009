/*
 * The gates that execute a command. Each says why not in `e`. For an agent in a run, and in a dry
 * run, they execute nothing and mark the gate as not evaluated.
 */
#pragma once

#include "flow/gate.h"

bool gate_command_passes(const struct gate_scope *s, const char *command, struct gate *gate,
			 struct err *e);
/* `argument` is the least percentage, then the command. */
bool gate_coverage_passes(const struct gate_scope *s, const char *argument, struct gate *gate,
			  struct err *e);
