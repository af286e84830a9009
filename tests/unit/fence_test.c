#include "fixture.h"
#include "run/fence.h"

static bool stays(const char *path, const char *target)
{
	return link_stays_inside(a, path, target);
}

TEST(links_among_the_files_stay_inside)
{
	assert_true(stays("a", "b"));
	assert_true(stays("a/b/c", "../../d/e"));
	assert_true(stays("a/b", "./..//c"));
	assert_true(stays("a", ".github"));
}

TEST(links_that_climb_out_or_are_absolute_do_not)
{
	assert_false(stays("a", ".."));
	assert_false(stays("a/b", "../../c"));
	assert_false(stays("a/b", "/etc/passwd"));
	assert_false(stays("a", "maybe-a-link/../b"));
}

TEST(links_into_git_or_the_workspace_do_not)
{
	assert_false(stays("a", ".git"));
	assert_false(stays("a/b", "../.dacli/config.yml"));
	assert_false(stays("a", "lib/.git/hooks"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(links_among_the_files_stay_inside),
		cmocka_unit_test(links_that_climb_out_or_are_absolute_do_not),
		cmocka_unit_test(links_into_git_or_the_workspace_do_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
