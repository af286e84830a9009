/* Findings as comments on their tasks' issues. */
#pragma once

#include "github/postings.h"

/* Posts each POSTING_COMMENT that is not there yet. The tasks in `list` have their issues. */
bool comments_post(struct outlet *o, const struct issue_index *index, posting_list *list,
		   struct err *e);
