#include "fixture.h"
#include "land/redefinition.h"

/* The steps are separated by commas. */
static struct reach steps_in(const char *file, const char *steps)
{
	const strv lines = strv_split(a, steps, ',');
	struct reach reach = {0};

	vec_each (line, &lines)
		vec_push(a, &reach.steps, {file, *line});
	return reach;
}

static enum redefinition judge(const char *old_steps, const char *new_file, const char *new_steps)
{
	const struct reach before = steps_in("Makefile", old_steps);
	const struct reach after = steps_in(new_file, new_steps);
	const struct redefinitions all = redefinitions_between(a, &before, &after);

	assert_int_equal(redefinition_by(&all, "main.c", true), CHECK_UNCHANGED);
	return redefinition_by(&all, new_file, !str_equal(new_file, "Makefile"));
}

TEST(only_more_commands_extend_a_check)
{
	assert_int_equal(judge("a; b, c", "Makefile", "c, a; b"), CHECK_UNCHANGED);
	assert_int_equal(judge("", "Makefile", "a"), CHECK_UNCHANGED);
	assert_int_equal(judge("a, c", "Makefile", "a, b, c"), CHECK_EXTENDED);
	assert_int_equal(judge("a | b", "Makefile", "a | b && c&&d"), CHECK_EXTENDED);
	assert_int_equal(judge("a", "Makefile", "a && b; c, a && d, a -x"), CHECK_EXTENDED);
	for (const char *const *now = ARGV("", "ab", "a -x", "b && a", "a || b", "a && b || c",
					   "a && b; c", "a && b &", "a && b\nc", "a && b &&& c");
	     *now; now++)
		if (judge("a", "Makefile", *now) != CHECK_REPLACED)
			fail_msg("taken to do what `a` did: %s", *now);
}

TEST(a_new_file_answers_for_the_one_it_shadows)
{
	assert_int_equal(judge("a, b", "GNUmakefile", "a"), CHECK_REPLACED);
	assert_int_equal(judge("a, b", "GNUmakefile", "a, b"), CHECK_EXTENDED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_more_commands_extend_a_check),
		cmocka_unit_test(a_new_file_answers_for_the_one_it_shadows),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
