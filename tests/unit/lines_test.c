/* Lines of any length, in bounded memory. */
#include "base/lines.h"

#include <sys/param.h>

#include "base/json.h"
#include "base/text.h"

#include "fixture.h"

static void collect(void *list, struct str line)
{
	assert_in_range(line.len, 1, LINE_MAX_BYTES + 1);
	strv_push(a, list, str_dup(a, line));
}

static strv split(const char *text, size_t step)
{
	strv got = {0};
	struct lines lines = {{a}, collect, &got};

	for (struct str rest = str_of(text); rest.len;) {
		size_t len = MIN(step, rest.len);

		lines_add(&lines, str_slice(rest, 0, len));
		rest = str_slice(rest, len, rest.len);
	}
	lines_end(&lines);
	return got;
}

static const char *long_line(const char *start, const char *unit, const char *end)
{
	struct buf line = {a};

	buf_puts(&line, start);
	while (line.len < 2UL * LINE_MAX_BYTES)
		buf_puts(&line, unit);
	buf_puts(&line, end);
	return buf_text(&line);
}

static void assert_keeps_last_member(const char *start, const char *unit, const char *end)
{
	strv got = split(
		long_line(start, unit, str_format(a, "%s,\"u\":{\"m\":1,\"n\":7}}\nx", end)), 4096);
	json_auto_t *object = js_parse_object(str_of(got.items[0]));

	assert_int_equal(js_get_int(json_object_get(object, "u"), "n"), 7);
	assert_text(got.items[1], "x\n");
}

TEST(short_lines_are_unchanged_however_they_arrive)
{
	for (size_t step = 1; step < 20; step++)
		assert_items(split("a\n\n{\"b\":\"\\n\"}\nc", step),
			     "a\n|\n|{\"b\":\"\\n\"}\n|c\n");
}

TEST(a_long_string_is_cut_between_characters)
{
	for (const char *const *unit = ARGV("x", "\\\"", "\\\\", "€", "\\ud83d\\ude00", "]},");
	     *unit; unit++)
		for (int shift = 0; shift < 12; shift++)
			assert_keeps_last_member(str_format(a, "{\"s\":\"%*s", shift, ""), *unit,
						 "\"");
}

TEST(long_lists_are_cut)
{
	assert_keeps_last_member("{\"l\":[", "1,", "1]");
	assert_keeps_last_member("{\"l\":[[", "{\"k\":[\"]\",2]},", "1],2]");
}

TEST(a_long_object_leaves_room_for_the_members_after_it)
{
	assert_keeps_last_member("{\"o\":{", "\"k\":1,", "\"k\":1}");
}

TEST(long_text_comes_whole_in_pieces)
{
	const char *line = long_line("", "€", "\n");
	strv pieces = split(line, 1000);

	assert_int_equal(pieces.len, 3);
	assert_true(text_is_utf8(str_of(pieces.items[1])));
	assert_true(str_equal(str_join(a, pieces.items, ""), line));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(short_lines_are_unchanged_however_they_arrive),
		cmocka_unit_test(a_long_string_is_cut_between_characters),
		cmocka_unit_test(long_lists_are_cut),
		cmocka_unit_test(long_text_comes_whole_in_pieces),
		cmocka_unit_test(a_long_object_leaves_room_for_the_members_after_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
