/* The command-line front end: parse, dispatch, render. */
#pragma once

/* `args` leaves out the program's name. Returns the exit code. */
int cli_main(const char *const *args);
