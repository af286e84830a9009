#include "fixture.h"
#include "land/goalposts.h"

TEST(tests_are_known_by_folder_or_name)
{
	const char *const *paths = ARGV(
		"tests/a.c", "pkg/test/data/x", "t/basic.t", "a/b_test.go", "test_a.py", "test.sh",
		"src/a.spec.ts", "src/__tests__/a.js", "src/PagerTest.java", "a/conftest.py");

	for (; *paths; paths++)
		if (!path_is_test(*paths))
			fail_msg("missed: %s", *paths);
}

TEST(lookalikes_are_not_tests)
{
	const char *const *paths = ARGV("src/latest.c", "contest/a.c", "src/t/a.c", "testing.md",
					"attest_a.py", "src/inspect.js", "src/check.c");

	for (; *paths; paths++)
		if (path_is_test(*paths))
			fail_msg("taken for a test: %s", *paths);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tests_are_known_by_folder_or_name),
		cmocka_unit_test(lookalikes_are_not_tests),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
