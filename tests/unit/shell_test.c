#include "fixture.h"
#include "land/shell.h"

/* Words are joined by "," and commands by " ; ". An input file follows "<". */
static void assert_splits(const char *line, const char *expected)
{
	simple_command_list commands = shell_split(a, line);
	strv shown = {0};

	vec_each (command, &commands)
		strv_push(a, &shown,
			  str_format(a, "%s%s%s", str_join(a, command->words.items, ","),
				     command->input ? "<" : "", str_or(command->input, "")));
	assert_string_equal(str_join(a, shown.items, " ; "), expected);
}

TEST(operators_separate_commands)
{
	assert_splits("", "");
	assert_splits("a b&&c||d|e;f&g\n(h\ti)", "a,b ; c ; d ; e ; f ; g ; h,i");
	assert_splits("a#b # c; d\ne", "a#b ; e");
}

TEST(quotes_and_escapes_make_one_word)
{
	assert_splits("'a b;'\"c \\\" d\" e\\ f '' g\\\nh", "a b;c \" d,e f,,gh");
	assert_splits("echo '$(a)'", "echo,$(a)");
}

TEST(substitutions_come_before_their_command)
{
	assert_splits("a \"x$(b $(c))\" `d e`", "c ; b,$ ; d,e ; a,x$,$");
}

TEST(redirections_are_not_words)
{
	assert_splits("sh <in >out 2>&1 -e >>log", "sh,-e<in");
}

TEST(unfinished_lines_end_cleanly)
{
	assert_splits("a 'b", "a,b");
	assert_splits("a \"$(b", "b ; a,$");
	assert_splits("a \\", "a,\\");
	assert_splits("a >", "a");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(operators_separate_commands),
		cmocka_unit_test(quotes_and_escapes_make_one_word),
		cmocka_unit_test(substitutions_come_before_their_command),
		cmocka_unit_test(redirections_are_not_words),
		cmocka_unit_test(unfinished_lines_end_cleanly),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
