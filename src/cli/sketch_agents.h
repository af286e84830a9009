/* The table of what is running, which gives up columns as the window narrows. */
#pragma once

#include "base/datum.h"
#include "cli/terminal.h"

/* A line for each agent in the picture, then for each task that is underway without one. */
strv sketch_agents(struct arena *a, const struct datum *picture, const struct canvas *canvas);
