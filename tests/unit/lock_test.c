#include "store/lock.h"

#include "base/fs.h"
#include "fixture.h"

enum {
	NAMES = 200
};

TEST(a_survey_finds_exactly_the_locks_that_are_held)
{
	char dir[] = "/tmp/dacli-lock-XXXXXX";
	const struct workspace ws = {a, .dir = mkdtemp(dir)};
	int fds[NAMES];
	struct err e;

	assert_int_equal(locks_held(&ws).len, 0);
	for (int i = 0; i < NAMES; i++)
		assert_true(lock_try(&ws, str_format(a, "task %d", i), &fds[i], &e));
	for (int i = 0; i < NAMES; i += 3)
		fd_close(&fds[i]);

	const held_locks held = locks_held(&ws);
	for (int i = 0; i < NAMES; i++) {
		assert_int_equal(locks_include(&held, str_format(a, "task %d", i)), i % 3 != 0);
		fd_close(&fds[i]);
	}
	assert_true(fs_remove_tree(dir, &e));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_survey_finds_exactly_the_locks_that_are_held),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
