/* Finding out what a run could do, without an agent. */
#pragma once

#include "land/check.h"

/* Runs `command` as a check, on what is committed at HEAD, after `setup` unless that is NULL. */
bool rehearse_command(struct runner *runner, const char *setup, const char *command,
		      struct check_result *result, struct err *e);
/* Adds what a writer or a check gets of `path`, and how to give it more. */
bool rehearse_path(struct runner *runner, const char *path, struct datum *described, struct err *e);
