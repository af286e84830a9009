/* Text, durations and the event checksum: the spellings that must come out exactly. */
#include "base/text.h"

#include "base/clock.h"
#include "base/digest.h"
#include "fixture.h"
#include "store/event.h"

TEST(slugs_follow_format_0)
{
	assert_text(text_slug(a, " Import the county's MARC file! "),
		    "import-the-county-s-marc-file");
	assert_text(text_slug(a, "Café größe"), "cafe-grosse");
	assert_text(text_slug(a, ""), "u811c9dc5");
	assert_text(text_slug(a, "!"), "u240c8dec");
	assert_text(text_slug(a, str_format(a, "a %078d", 0)), str_format(a, "a-%078d", 0));
	assert_text(text_slug(a, str_format(a, "a %079d", 0)), "a");
	assert_int_equal(strlen(text_slug(a, str_format(a, "%099d", 0))), 80);
}

TEST(inert_text_spells_out_what_a_terminal_would_act_on)
{
	struct str text = str_of("\033[m\r\n\t\r\xc2\x9b\xe2\x80\xa8é\xff");

	assert_text(text_inert(a, text, TEXT_MANY_LINES), "\\x1b[m\n\t\\x0d\\x9b\\u2028é\uFFFD");
	assert_text(text_inert(a, text, TEXT_ONE_LINE), "\\x1b[m  \\x0d\\x9b\\u2028é\uFFFD");
	assert_text(text_inert_json(a, str_of("[\n\"\x7f\xc2\x9bé\"]")), "[\n\"\\u007f\\u009bé\"]");
	assert_text(text_repair(a, (struct str){"é\xff\0z", 5}), "é\uFFFD\uFFFDz");
	assert_false(text_is_utf8(text));
	assert_false(text_is_line(str_of("a\xc2\x85")));
	assert_true(text_is_line(str_of("é\t語")));
}

TEST(excerpts_count_columns)
{
	assert_int_equal(text_width(str_of("語e\u0301")), 3);
	assert_text(text_excerpt(a, str_of(" a\nb "), 6), "a b");
	assert_text(text_excerpt(a, str_of("日本語です"), 8), "日本...");
}

TEST(only_near_misses_are_suggested)
{
	const char *const *known = ARGV("list", "status", "sync");

	assert_text(text_closest("lsit", known), "list");
	assert_text(text_closest("sta", known), "status");
	assert_null(text_closest("work", known));
}

TEST(shell_words_are_quoted_when_needed)
{
	assert_text(text_shell_word(a, "a/b=c"), "a/b=c");
	assert_text(text_shell_word(a, ""), "''");
	assert_text(text_shell_word(a, "it's $x"), "'it'\\''s $x'");
}

TEST(durations_are_read_and_written)
{
	int seconds;

	for (const char *const *text = ARGV("5400", "5400s", "90m", "1h30m"); *text; text++) {
		assert_true(duration_parse(*text, &seconds));
		assert_int_equal(seconds, 5400);
	}
	for (const char *const *text =
		     ARGV("", "m", "-1", "1h30", "1.5h", "1d", "2147483648", "600000h");
	     *text; text++)
		assert_false(duration_parse(*text, &seconds));
	assert_text(duration_format(a, 55), "55ms");
	assert_text(duration_format(a, 4250), "4.2s");
	assert_text(duration_format(a, 63000), "1m3s");
	assert_text(duration_format(a, 7500000), "2h5m");
}

TEST(the_event_checksum_matches_an_earlier_build)
{
	const struct event event = {
		.id = "01MBBKKGXDV40AWWFAZHDD70GQ",
		.kind = "finding",
		.created = "2027-01-02T16:26:56Z",
		.author = "a-checker-rxg81t",
		.about = "t-01MBBKKDEAQHCSJTXZMX2VJXNR",
		.origin = "agent",
		.body = "Fines & fees differ for \"staff\" <cards>\n\nTab\tand café: 0,10 €.",
	};

	assert_text(event_checksum(a, &event),
		    "sha256:263b4aa601e96746f1b76d36ec1619c983e9b478d2476ac937dd8420c5a896bd");
}

TEST(the_event_checksum_spells_controls_one_way)
{
	const struct event event = {
		"i", "k", "c", "b", .origin = "o", .against = "x", .body = "\b\f\033/\\\u2028"};
	const char *json =
		"{\"schema_version\":1,\"id\":\"i\",\"kind\":\"event\",\"event_kind\":\"k\","
		"\"created\":\"c\",\"created_by\":\"b\",\"origin\":\"o\",\"against\":\"x\","
		"\"body\":\"\\b\\f\\u001b/\\\\\\u2028\"}";

	assert_text(event_checksum(a, &event), digest_of(a, str_of(json)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(slugs_follow_format_0),
		cmocka_unit_test(inert_text_spells_out_what_a_terminal_would_act_on),
		cmocka_unit_test(excerpts_count_columns),
		cmocka_unit_test(only_near_misses_are_suggested),
		cmocka_unit_test(shell_words_are_quoted_when_needed),
		cmocka_unit_test(durations_are_read_and_written),
		cmocka_unit_test(the_event_checksum_matches_an_earlier_build),
		cmocka_unit_test(the_event_checksum_spells_controls_one_way),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
