#include "git/conflict.h"

#include "fixture.h"

TEST(each_side_keeps_the_shared_lines_and_loses_the_base)
{
	struct str sides[2];

	assert_true(conflict_split(a,
				   str_of("a\r\n<<<<<<< x\r\nb\r\n||||||| "
					  "y\r\nc\r\n=======\r\nd\r\n>>>>>>> z\r\n=======\r\n"),
				   sides));
	assert_string_equal(sides[0].ptr, "a\r\nb\r\n=======\r\n");
	assert_string_equal(sides[1].ptr, "a\r\nd\r\n=======\r\n");
}

TEST(missing_unclosed_and_nested_markers_are_refused)
{
	struct str sides[2];

	assert_false(conflict_split(a, str_of("a\n=======\n"), sides));
	assert_false(conflict_split(a, str_of("<<<<<<< x\na\n=======\n"), sides));
	assert_false(
		conflict_split(a, str_of("<<<<<<< x\n<<<<<<< y\n=======\n>>>>>>> z\n"), sides));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_side_keeps_the_shared_lines_and_loses_the_base),
		cmocka_unit_test(missing_unclosed_and_nested_markers_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
