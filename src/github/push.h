/* `github push`: a project's tasks and notes become issues and comments, each once. */
#pragma once

#include "github/adopt.h"
#include "github/postings.h"

struct push_options {
	struct push_choice choice;
	bool include_internal;
	bool recreate;		     /* those whose issue was deleted or transferred */
	const adopted_list *adopted; /* by the pull before it, which a dry run has not stored */
};

/* Sets *result once anything may have been sent, also if it then fails. */
bool github_push(struct gh *gh, const struct link *link, const struct push_options *options,
		 struct datum **result, struct err *e);
