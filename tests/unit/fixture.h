/* What the unit tests share: cmocka, and an arena that lasts for one program. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka.h needs the headers above. */
#include <cmocka.h>

#include "base/str.h"

#define TEST(name) static void name(UNUSED void **state)

static struct arena test_arena;
static struct arena *const a = &test_arena;

/* Compares as "x|y|z". */
#define assert_items(list, expected) assert_string_equal(str_join(a, (list).items, "|"), expected)
/* Either may be NULL. */
#define assert_text(got, expected)                                                                 \
	assert_string_equal(str_or(got, "(null)"), str_or(expected, "(null)"))
