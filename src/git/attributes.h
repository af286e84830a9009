/* The rules by which git writes a checkout's files: every .gitattributes in the folder `tree`. */
#pragma once

#include "base/err.h"
#include "base/str.h"

struct attributes {
	const char *digest; /* of their paths and contents */
	bool name_filters;
};

bool attributes_scan(struct arena *a, const char *tree, struct attributes *found, struct err *e);
