/* A project's own commands, which let one template serve any language. */
#pragma once

#include "store/agent.h"
#include "store/project.h"

/*
 * Replaces {{build}}, {{test}} and {{coverage}}. Each is the project's key of that name, else the
 * shortcut of that name, else what follows from the project's `verify` or from its files.
 */
bool toolchain_expand(const struct workspace *ws, const struct actor *actor,
		      const struct project *project, const char *template, const char **command,
		      struct err *e);
