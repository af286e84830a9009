#include "store/markdown.h"

#include "fixture.h"

/* Each as its level and title. */
static strv headings_of(const char *text)
{
	heading_list headings = markdown_headings(a, str_of(text), 0);
	strv found = {0};

	vec_each (heading, &headings)
		strv_push(a, &found,
			  str_format(a, "%d%.*s", heading->level, STR_ARG(heading->title)));
	return found;
}

/* Each as its mark and text. */
static strv boxes_of(const char *section)
{
	struct str text = str_of(str_format(a, "## A\n%s", section));
	checkbox_list boxes = {0};
	strv found = {0};

	markdown_checkboxes(a, text, markdown_headings(a, text, 0).items, &boxes);
	vec_each (box, &boxes) {
		assert_int_equal(text.ptr[box->mark + 1], ']');
		strv_push(a, &found, str_format(a, "%c%s", box->ticked ? '+' : '-', box->text));
	}
	return found;
}

TEST(headings_are_those_outside_blocks)
{
	assert_items(headings_of("# a\r\n   ## b\n    # code\n#tag\n####### seven\n###"),
		     "1a|2b|3");
	assert_items(headings_of("````\n```\n# no\n````\n~~~\n# no\n~~~\n<!--\n# no\n-->\n# a"),
		     "1a");
	assert_items(headings_of("```\n# a\n<!--\n# b"), "1a|1b");
}

TEST(a_heading_matches_its_whole_name_however_decorated)
{
	for (const char *const *title =
		     ARGV("out OF scope", "**Out of scope:**", "Out\tof" NO_BREAK_SPACE "scope");
	     *title; title++)
		assert_true(heading_is(&(struct heading){.title = str_of(*title)}, "Out of scope"));
	for (const char *const *title = ARGV("", "Out of", "Outof scope", "Out of scopes"); *title;
	     title++)
		assert_false(
			heading_is(&(struct heading){.title = str_of(*title)}, "Out of scope"));
}

TEST(every_task_item_is_a_box)
{
	assert_items(boxes_of("- [x] a\r\n\t* [X] b\n\n1) [ ] c\n> - [ ] d\n"), "+a|+b|-c|-d");
	assert_items(boxes_of("        - [ ] deep\n- [ ]\n- [ ] last"), "-deep|-|-last");
	assert_items(boxes_of("- [ ] a\n## Next\n- [ ] b"), "-a");
	assert_items(boxes_of("[ ] a\n- [y] b\n- [x](link)\n\n<!--\n- [ ] c\n-->\n"), "");
}

TEST(slips_hide_no_box)
{
	assert_items(boxes_of("```\n- [ ] a\n<!--\n- [ ] b"), "-a|-b");
	assert_items(boxes_of("-" NO_BREAK_SPACE "[" NO_BREAK_SPACE "]" NO_BREAK_SPACE "a"), "-a");
}

TEST(the_text_of_a_box_is_no_structure)
{
	for (const char *const *text = ARGV("```", "~~~", "<!--", "<pre>", "<div>", "<?", "- [x] b",
					    "# h", "---", "[a]: b");
	     *text; text++)
		assert_items(boxes_of(str_format(a, "- [ ] %s\n- [ ] last\n", *text)),
			     str_format(a, "-%s|-last", *text));
}

TEST(text_is_kept_from_becoming_structure)
{
	assert_text(markdown_as_prose(a, " a\r\n ## b\n```\n# kept\n```\n~~~\n"),
		    "a\n \\## b\n```\n# kept\n```\n\\~~~");
	assert_text(markdown_quote(a, "a\r# b\nc"), "> a\\x0d# b\n> c\n");
	assert_text(markdown_code(a, "make"), "`make`");
	assert_text(markdown_code(a, "echo `x`"), "`` echo `x` ``");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(headings_are_those_outside_blocks),
		cmocka_unit_test(a_heading_matches_its_whole_name_however_decorated),
		cmocka_unit_test(every_task_item_is_a_box),
		cmocka_unit_test(slips_hide_no_box),
		cmocka_unit_test(the_text_of_a_box_is_no_structure),
		cmocka_unit_test(text_is_kept_from_becoming_structure),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
