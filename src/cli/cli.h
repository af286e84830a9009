/* The command-line front end: parse, dispatch, render. */
#pragma once

#include <stdio.h>

/* `args` leaves out the program's name. Returns the exit code. */
int cli_main(const char *const *args);
/* The same, but unless `reply` is NULL the result and the error go there: see cli/reply.h. */
int cli_call(const char *const *args, FILE *reply);
