/* A repository's wiki, which has no API: it is a git repository of its own. */
#pragma once

#include "git/objects.h"
#include "github/outlet.h"

struct wiki_page {
	const char *name; /* without .md */
	const char *text;
	struct person author;
	bool force; /* replace a page that does not start with the same line */
};

/* Adds one commit, unless the page is there as it should be. Never pushes by force. */
bool wiki_publish(struct outlet *o, const struct wiki_page *page, struct datum *result,
		  struct err *e);
