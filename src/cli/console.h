/* Progress and warnings on a stream: live on a terminal, and as plain lines anywhere else. */
#pragma once

#include <stdio.h>

#include "base/report.h"
#include "cli/pane.h"

struct console {
	struct reporter reporter;
	FILE *stream;
	bool line_is_live;
	struct pane pane;
};

void console_open(struct console *console, FILE *stream);
/* Prints `prefix`, then `text` made inert, as whole lines. */
void console_print(struct console *console, const char *prefix, const char *text);
