#include "fixture.h"
#include "plan/claims.h"

/* The first list's claim that overlaps, or "". The other way round must agree that one does. */
static const char *overlap(const char *ours, const char *theirs)
{
	strv first = strv_split(a, ours, ' ');
	strv second = strv_split(a, theirs, ' ');
	const char *claim = claims_overlap(&first, &second);

	assert_int_equal(!claim, !claims_overlap(&second, &first));
	return str_or(claim, "");
}

TEST(claims_overlap_by_whole_segments)
{
	assert_string_equal(overlap("z dir", "a dir-old dir.c dir/x"), "dir");
	assert_string_equal(overlap("dir-old/x dir/x/y", "dir"), "dir/x/y");
	assert_string_equal(overlap("a b", "c b"), "b");
	assert_string_equal(overlap("src/*.c", "src/a.h"), "src/*.c");
	assert_string_equal(overlap("a", "z *.c"), "a");
	assert_string_equal(overlap(".", "a"), ".");
	assert_string_equal(overlap("dir a/b", "dir-old dir2/x a/bc"), "");
	assert_string_equal(overlap(".", ""), "");
}

TEST(long_lists_are_not_compared_pair_by_pair)
{
	strv ours = {0};
	strv theirs = {0};

	for (int i = 0; i < 50000; i++) {
		strv_push(a, &ours, str_format(a, "src/%d/ours/*.c", i));
		strv_push(a, &theirs, str_format(a, "src/%d/theirs/*.c", i));
	}
	assert_null(claims_overlap(&ours, &theirs));
	strv_push(a, &theirs, "src/9999");
	assert_string_equal(claims_overlap(&ours, &theirs), "src/9999/ours/*.c");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(claims_overlap_by_whole_segments),
		cmocka_unit_test(long_lists_are_not_compared_pair_by_pair),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
