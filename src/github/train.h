/* A release train promotes one exact commit of a branch to another branch, by a pull request. */
#pragma once

#include "github/train_record.h"

struct train_request {
	struct project *project;
	const char *source, *target;
	strv checks; /* these two add to the gates of a train that is under way */
	int reviews;
	bool merge;
	bool restart; /* take the branches as they are now */
};

/* Starts the train, or takes it as far as it can go. */
bool train_run(struct gh *gh, const struct train_request *request, struct datum *result,
	       struct err *e);
