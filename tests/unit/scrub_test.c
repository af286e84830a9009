#include "fixture.h"
#include "github/link.h"
#include "github/scrub.h"

/* In `expected`, "|" stands for a space of no width. NULL means that the text is left alone. */
static void assert_sent(enum prose form, const char *text, const char *expected)
{
	struct workspace ws = {a, .root = "/srv/app"};
	struct scrubber s = scrubber_for(&ws);
	struct buf wanted = {a};

	s.hides_any_home = true;
	for (const char *c = str_or(expected, text); *c; c++)
		buf_add(&wanted, *c == '|' ? str_of("\xe2\x80\x8b") : (struct str){c, 1});
	assert_string_equal(scrub_prose(&s, text, form), buf_text(&wanted));
}

TEST(mentions_are_broken_outside_code)
{
	assert_sent(PROSE_MARKDOWN, "@a _@b_ \\@c @org/team", "@|a _@|b_ \\@|c @|org/team");
	assert_sent(PROSE_MARKDOWN, "&#64;a &commat;b", "&|#64;a &|commat;b");
	assert_sent(PROSE_MARKDOWN, "a@example.com, 3 @ 4 & `@scope/x`\n```\n@cache\n```", NULL);
	assert_sent(PROSE_MARKDOWN, "\\`@a`", "\\`@|a`");
	assert_sent(PROSE_PLAIN, "`@a`", "`@|a`");
}

TEST(closing_keywords_close_nothing)
{
	assert_sent(PROSE_MARKDOWN, "Fixes #1, CLOSED: o/n#2, `resolve GH-3`",
		    "Fixes issue #1, CLOSED issue: o/n#2, `resolve issue GH-3`");
	assert_sent(PROSE_TITLE, "fix\nhttps://github.com/o/n/issues/4",
		    "fix issue https://github.com/o/n/issues/4");
	assert_sent(PROSE_MARKDOWN, "Fix the prefix #1; fixes issue #2; close(fd); fix", NULL);
}

TEST(markers_cannot_be_forged)
{
	assert_sent(PROSE_MARKDOWN, "`<!-- dacli:t-1 ws:2 -->` <!-- a remark -->",
		    "`<|!-- dacli:t-1 ws:2 -->` <!-- a remark -->");
}

TEST(machine_paths_are_shortened)
{
	assert_int_equal(setenv("HOME", "/var/me", 1) | setenv("TMPDIR", "/scratch/me/", 1), 0);
	assert_sent(PROSE_PLAIN,
		    "/srv/app/a.c:3 -I/srv/app/.dacli/worktrees/_2/tree/inc (/srv/app)",
		    "./a.c:3 -I./inc (.)");
	assert_sent(PROSE_PLAIN, "/var/me/x /home/a.b/y file:///Users/c /scratch/me/z",
		    "~/x ~/y file://~ $TMPDIR/z");
	assert_sent(PROSE_PLAIN, "/srv/apple src/home/page https://a.example/home/b /usr/bin",
		    NULL);
}

TEST(credentials_are_known_by_their_shape)
{
	assert_sent(PROSE_PLAIN,
		    "t=ghp"
		    "_0123456789abcdefghij; ghp_short",
		    "t=" REDACTED "; ghp_short");
	assert_sent(PROSE_PLAIN, "https://me:pw@host/a https://host:8/a",
		    "https://" REDACTED "@|host/a https://host:8/a");
	assert_sent(PROSE_PLAIN,
		    "a\n-----BEGIN RSA PRIVATE"
		    " KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----\nb",
		    "a\n" REDACTED "\nb");
}

TEST(a_cut_exposes_no_mention)
{
	struct workspace ws = {a};
	struct scrubber s = scrubber_for(&ws);
	const char *sent = scrub_prose(&s, str_format(a, "`@a %070000d`", 0), PROSE_MARKDOWN);

	assert_null(strstr(sent, "@a"));
	assert_in_range(strlen(sent), 63000, 65000);
}

TEST(only_an_owner_and_a_name_are_a_repository)
{
	struct err e;

	assert_true(repo_name_check("a-b/.c_d", &e));
	for (const char *const *name = ARGV("", "a", "a/", "/b", "-a/b", "a/..", "a/b/c", "a/b?c");
	     *name; name++)
		assert_false(repo_name_check(*name, &e));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(mentions_are_broken_outside_code),
		cmocka_unit_test(closing_keywords_close_nothing),
		cmocka_unit_test(markers_cannot_be_forged),
		cmocka_unit_test(machine_paths_are_shortened),
		cmocka_unit_test(credentials_are_known_by_their_shape),
		cmocka_unit_test(a_cut_exposes_no_mention),
		cmocka_unit_test(only_an_owner_and_a_name_are_a_repository),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
