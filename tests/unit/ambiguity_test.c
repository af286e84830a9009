#include "fixture.h"

#include "prose/ambiguity.h"
#include "prose/wording.h"

/* "term@offset" of each. */
static strv found_in(const char *text)
{
	ambiguity_list words = ambiguities_in(a, text_without_code(a, str_of(text)));
	strv found = {0};

	vec_each (word, &words)
		strv_push(a, &found, str_format(a, "%s@%zu", word->term, word->offset));
	return found;
}

TEST(only_whole_words_count_in_any_case)
{
	assert_items(found_in("ALL handlers install small_all alliés, Etc."), "all@0|etc@40");
	assert_items(found_in("“handle”—soon"), "handle@3|soon@15");
	assert_items(found_in("éall allé \xff"
			      "all"),
		     "all@13");
}

TEST(a_phrase_may_wrap_but_not_span_code)
{
	assert_items(found_in("such\r\n  as"), "such as@0");
	assert_items(found_in("such `x` as, such ash"), "");
}

TEST(code_and_comments_are_passed_over)
{
	assert_items(found_in("`all` ``a ` all`` some"), "some@18");
	assert_items(found_in("```\nall `\n````\n~~~\nall\n~~~\nmay"), "may@27");
	assert_items(found_in("<!-- all\nall --> ~~few~~"), "few@19");
}

TEST(a_stray_mark_hides_nothing)
{
	assert_items(found_in("` all\nsome `"), "all@2|some@6");
	assert_items(found_in("```\nall <!-- may"), "all@4|may@13");
}

TEST(a_vague_word_is_the_first_major_one)
{
	assert_text(wording_vague_word(a, "Some `robust` files,\nsuch as better ones"), "such as");
	assert_text(wording_vague_word(a, "All of it should be there soon"), NULL);
	assert_text(wording_vague_word(a, NULL), NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_whole_words_count_in_any_case),
		cmocka_unit_test(a_phrase_may_wrap_but_not_span_code),
		cmocka_unit_test(code_and_comments_are_passed_over),
		cmocka_unit_test(a_stray_mark_hides_nothing),
		cmocka_unit_test(a_vague_word_is_the_first_major_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
