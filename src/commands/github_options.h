/* Options that the github commands share. */
#pragma once

#include "commands/command.h"

#define LINKED_PROJECT_OPT(args)                                                                   \
	OPT_PROJECT(args, project, "project", NULL, "The project, unless there is only one",       \
		    .positional = true, .required = true)
#define INCLUDE_INTERNAL_OPT(args, member)                                                         \
	OPT_FLAG(args, member, "include-internal",                                                 \
		 "Use the link's consent to internal records in a public repository")
