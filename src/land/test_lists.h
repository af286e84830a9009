/* Build files that list the tests. A test that is off the list does not run, even if put back. */
#pragma once

#include "land/goalposts.h"

/* The tests that they delete or move. */
strv tests_removed(struct arena *a, const file_change_list *changes);
/* Adds to `found->tests` each such file that names a test less often than trunk's version does. */
bool test_lists_add_shortened(const struct repo *repo, const file_change_list *changes,
			      const strv *claims, struct goalposts *found, struct err *e);
