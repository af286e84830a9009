#include "store/value.h"

#include "fixture.h"

TEST(decoding_cuts_comments_and_strips_quotes)
{
	static const char *const CASES[][2] = {
		{" Sorts mail: letters first\r", "Sorts mail: letters first"},
		{" a#b # comment", "a#b"},
		{" \"a # b\" # comment", "a # b"},
		{" it's # isn't", "it's"},
		{" 'a\\n'", "a\\n"},
		{" \"\\\"\\\\\\n\\r\\t\\d\"", "\"\\\n\r\t\\d"},
		{" \"a\" and \"b\"", "\"a\" and \"b\""},
		{" \"unclosed", "\"unclosed"},
		{NO_BREAK_SPACE "012" NO_BREAK_SPACE, "012"},
	};

	for (size_t i = 0; i < COUNT_OF(CASES); i++)
		assert_text(value_decode(a, str_of(CASES[i][0])), CASES[i][1]);
}

TEST(lists_split_outside_quotes_and_brackets)
{
	assert_items(value_list(a, "[002, 003:SS]"), "002|003:SS");
	assert_items(value_list(a, "[--allowedTools, \"Read,Grep\"]"), "--allowedTools|Read,Grep");
	assert_items(value_list(a, "[src/{a,b}, [x, y], \"\",]"), "src/{a,b}|[x, y]|");
	assert_items(value_list(a, "a, b"), "a|b");
	assert_int_equal(value_list(a, "[]").len, 0);
	assert_int_equal(value_list(a, NULL).len, 0);
}

TEST(maps_split_at_the_first_colon)
{
	strv map = value_map(a, "{n: 1, url: \"http://x, y\", stray}");

	assert_items(map, "n|1|url|http://x, y");
	assert_text(value_map_get(&map, "n"), "1");
	assert_null(value_map_get(&map, "1"));
}

TEST(links_lose_every_pair_of_brackets)
{
	assert_text(value_link(a, "[[012]]"), "012");
	assert_text(value_link(a, "[[[[12]]]]"), "12");
	assert_text(value_link(a, "t-1"), "t-1");
	assert_null(value_link(a, "[[]]"));
}

TEST(encoding_quotes_only_what_needs_it)
{
	assert_text(value_encode(a, "plain:text"), "plain:text");
	assert_text(value_encode(a, "a\"\\\n"), "\"a\\\"\\\\\\n\"");
	for (const char *const *value = ARGV("", " a", "it's", "#", "|", "*a", "[a]", "a: b");
	     *value; value++)
		assert_text(value_encode(a, *value), str_format(a, "\"%s\"", *value));
	assert_text(value_of_list(a, ARGV("a b", "c,d")), "[a b, \"c,d\"]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(decoding_cuts_comments_and_strips_quotes),
		cmocka_unit_test(lists_split_outside_quotes_and_brackets),
		cmocka_unit_test(maps_split_at_the_first_colon),
		cmocka_unit_test(links_lose_every_pair_of_brackets),
		cmocka_unit_test(encoding_quotes_only_what_needs_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
