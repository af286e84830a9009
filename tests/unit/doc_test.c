#include "store/doc.h"

#include "base/text.h"
#include "fixture.h"

enum {
	ROUNDS = 2000
};

static struct doc parsed(const char *text)
{
	struct doc d;
	struct err e = {0};

	doc_parse(a, "f.md", str_of(text), &d, &e);
	assert_string_equal(e.text, "");
	return d;
}

TEST(the_first_of_duplicate_keys_wins_and_blocks_are_read)
{
	struct doc d = parsed(
		"---\nk: 1\nk: 2\n\n# note\nempty:\ntext: |\n  a\n\n   b\nfolded: >-\n  a\n  b\n"
		"list:\n  - 3 # why\n  - \"a, b\"\nmap:\n  issue: 7\n  repo: o/n\n---\n");

	assert_text(doc_get(&d, "k"), "1");
	assert_null(doc_get(&d, "empty"));
	assert_text(doc_get(&d, "text"), "a\n\n b");
	assert_text(doc_get(&d, "folded"), "a b");
	assert_items(doc_list(&d, "list"), "3|a, b");
	assert_items(doc_map(&d, "map"), "issue|7|repo|o/n");
}

TEST(no_entry_of_a_list_or_a_map_is_lost_to_its_layout)
{
	struct doc d = parsed("---\nbare:\n  a/**\n  # note\n  *\n  b, \"c, d\" # e, f\n"
			      "mixed: >\n  - a\n  + b\n  c\n  -\nlist:\n  [\n    a,\n    b,\n  ]\n"
			      "map:\n  { a: 1,\n    b: 2 }\n---\n");

	assert_items(doc_list(&d, "bare"), "a/**|*|b|c, d");
	assert_items(doc_list(&d, "mixed"), "a|b|c");
	assert_items(doc_list(&d, "list"), "a|b");
	assert_items(doc_map(&d, "map"), "a|1|b|2");
}

TEST(an_error_names_the_line)
{
	static const char *const CASES[][2] = {
		{"# Title\n", "f.md:1: expected the line"},
		{"---\na: 1\n  b: 2\n---\n", "f.md:3: this line is indented"},
		{"---\n\nno colon\n---\n", "f.md:3: expected `key: value`"},
		{"---\n<<<<<<< HEAD:a\n---\n", "f.md:2: a merge left a conflict"},
		{"---\na: 1\n", "f.md:3: the frontmatter never ends"},
	};

	for (size_t i = 0; i < COUNT_OF(CASES); i++) {
		struct doc d;
		struct err e;

		assert_false(doc_parse(a, "f.md", str_of(CASES[i][0]), &d, &e));
		assert_non_null(str_after(e.text, CASES[i][1]));
	}
}

TEST(sections_are_found_and_extended)
{
	struct doc d = parsed("---\n---\n# Log\n## Notes\n### Log\nno\n## LOG\r\n- a\r\n\n## End");

	assert_text(doc_title(&d), "Log");
	doc_append_to(&d, "Log", "- b");
	doc_append_to(&d, "New", "c");
	assert_text(doc_section(&d, "log"), "- a\n- b");
	assert_true(str_ends(d.text.ptr, "- a\r\n- b\n\n## End\n## New\nc\n"));
	assert_null(doc_section(&d, "End"));
}

TEST(setting_keeps_comments_and_puts_new_keys_last)
{
	struct doc d = parsed(
		"---\nsame: 'x'\nowner: # nobody\nlist: | # why\n  - a\ngone: 1\ngone: 2\n---\n");

	doc_set(&d, "same", "x");
	doc_set(&d, "new", "n");
	doc_set(&d, "owner", "me");
	doc_set_list(&d, "list", ARGV("b"));
	doc_set(&d, "gone", NULL);
	assert_text(d.text.ptr,
		    "---\nsame: 'x'\nowner: me # nobody\nlist: \"[b]\" # why\nnew: n\n---\n");
}

/* Seeded, so that a failure repeats. */
static size_t random_below(size_t limit)
{
	static unsigned short seed[3] = {1, 2, 3};

	return (size_t)nrand48(seed) % limit;
}

static const char *random_value(void)
{
	static const char *const PARTS[] = {
		"a", "n", "é", " ", "\t", "\n", "\r", "\"", "'", "\\",	"#",
		":", ",", "[", "]", "{",  "}",	"|",  ">",  "-", "---", NO_BREAK_SPACE,
	};
	struct buf value = {a};

	for (size_t n = 1 + random_below(6); n > 0; n--)
		buf_puts(&value, PARTS[random_below(COUNT_OF(PARTS))]);
	return buf_text(&value);
}

TEST(any_value_reads_back_and_changes_only_its_own_bytes)
{
	static const char BEFORE[] = "\xef\xbb\xbf---\r\n# c\r\nfirst:  'x'\r\nkey:   ";
	static const char AFTER[] =
		"  # it's \"ours\"\r\nlast: |\r\n  y\r\n---\r\n# Title\n\nkey: prose";

	for (int round = 0; round < ROUNDS; round++) {
		struct doc d = parsed(str_format(a, "%sold%s", BEFORE, AFTER));

		for (int edit = 0; edit < 2; edit++) {
			const char *value = random_value();

			doc_set(&d, "key", value);
			d = parsed(d.text.ptr);
			assert_text(doc_get(&d, "key"), value);
			assert_true(str_starts(d.text, BEFORE) && str_ends(d.text.ptr, AFTER));
			assert_int_equal(d.fields.len, 3);
		}
	}
}

TEST(any_list_reads_back)
{
	for (int round = 0; round < ROUNDS; round++) {
		const char *const *items = ARGV(random_value(), random_value(), random_value());
		struct doc d = doc_new(a);

		doc_set_list(&d, "key", items);
		assert_int_equal(doc_list(&d, "key").len, 3);
		assert_items(doc_list(&d, "key"), str_join(a, items, "|"));
	}
}

TEST(any_line_reads_back_from_a_bare_file)
{
	for (int round = 0; round < ROUNDS; round++) {
		const char *value = text_inert(a, str_of(random_value()), TEXT_ONE_LINE);
		struct doc d = doc_new_bare(a);

		if (round % 2)
			doc_append(&d, "key: old # it's \"ours\"");
		doc_set(&d, "key", value);
		assert_text(doc_get(&d, "key"), value);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_first_of_duplicate_keys_wins_and_blocks_are_read),
		cmocka_unit_test(no_entry_of_a_list_or_a_map_is_lost_to_its_layout),
		cmocka_unit_test(an_error_names_the_line),
		cmocka_unit_test(sections_are_found_and_extended),
		cmocka_unit_test(setting_keeps_comments_and_puts_new_keys_last),
		cmocka_unit_test(any_value_reads_back_and_changes_only_its_own_bytes),
		cmocka_unit_test(any_list_reads_back),
		cmocka_unit_test(any_line_reads_back_from_a_bare_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
