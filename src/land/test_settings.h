/* What a test runner obeys just because it is there, so even a new file can switch tests off. */
#pragma once

#include "git/repo.h"

/* One that steers nothing holds fixtures, which are tests. */
#define CONFTEST "conftest.py"

/* Whether the whole file is a runner's. */
bool path_is_test_settings(const char *path);

bool test_settings_change(const struct repo *repo, const char *trunk, const char *candidate,
			  const char *path, bool *changed, struct err *e);
