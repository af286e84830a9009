/*
 * The process that sees one tool call through, so that the server neither waits nor grows. It
 * sends frames down a socket. If that is shut, as by the server's death, it ends the command and
 * every process that the command started.
 */
#pragma once

#include "mcp/arguments.h"
#include "mcp/wire.h"

enum keeper_frame {
	KEEPER_PROGRESS = 'p',
	KEEPER_RESPONSE = 'r',
};

/* The caller reaps it, and closes *socket. */
bool keeper_start(const struct asker *asker, const struct tool_line *line, int *socket,
		  struct err *e);
