/* Paths, globs, and the claims that are built on them. */
#include "base/path.h"

#include "fixture.h"
#include "plan/claims.h"

TEST(cleaning_never_climbs_out)
{
	assert_text(path_clean(a, "./a//b/../c/"), "a/c");
	assert_text(path_clean(a, "a/.."), ".");
	assert_text(path_clean(a, "/../a"), "/a");
	assert_null(path_clean(a, "a/../../a"));
}

TEST(containment_goes_by_whole_segments)
{
	assert_true(path_within("dir", "dir"));
	assert_true(path_within("dir/x", "dir"));
	assert_true(path_within("/x", "/"));
	assert_false(path_within("dir-old/x", "dir"));
}

TEST(globs_match_by_segment)
{
	assert_true(path_matches("src/*.c", "src/a.c"));
	assert_false(path_matches("src/*.c", "src/sub/a.c"));
	assert_true(path_matches("src/**/a.?", "src/a.c"));
	assert_true(path_matches("**/a/b", "a/a/x/a/b"));
	assert_false(path_matches("**/a/b", "a/b/c"));
	assert_true(path_matches("app/[id]/*", "app/[id]/page"));
}

TEST(ignore_style_patterns_cover_what_is_below)
{
	assert_true(path_matches_any(ARGV("none", "*.yml"), "a/b.yml"));
	assert_true(path_matches_any(ARGV("ci/"), "a/ci/run"));
	assert_true(path_matches_any(ARGV("./ci"), "ci/run"));
	assert_false(path_matches_any(ARGV("/ci", "a/c", "ci/run"), "a/ci/run"));
}

static strv *claims_of(const char *list)
{
	strv given = strv_split(a, list, ',');
	strv *claims = arena_new(a, strv);
	struct err e;

	return claims_normalize(a, &given, claims, &e) ? claims : NULL;
}

TEST(claims_are_cleaned_or_refused)
{
	assert_items(*claims_of("./src/,src/**,**,a/*.c"), "src|.|a/*.c");
	for (const char *const *claim =
		     ARGV("/etc", "a/../..", ".git/hooks", "./.dacli", "a/.dacli/x");
	     *claim; claim++)
		assert_null(claims_of(*claim));
}

TEST(claims_cover_their_own_paths)
{
	assert_true(claims_cover(claims_of(""), "any"));
	assert_true(claims_cover(claims_of("dir/**"), "dir/a/b"));
	assert_false(claims_cover(claims_of("dir/**"), "dir-old/x"));
	assert_true(claims_cover(claims_of("src/*.c"), "src/a.c"));
	assert_false(claims_cover(claims_of("src/*.c"), "src/a.h"));
	assert_false(claims_cover(claims_of("."), ".dacli/config.yml"));
	assert_true(claims_name(claims_of("ci"), "ci/run"));
	assert_false(claims_name(claims_of(".,ci/*"), "ci/run"));
}

TEST(claims_overlap_if_they_could_share_a_file)
{
	assert_text(claims_overlap(claims_of("x,src/a.txt"), claims_of("./src")), "src/a.txt");
	assert_text(claims_overlap(claims_of("*.c"), claims_of("a.c")), "*.c");
	assert_null(claims_overlap(claims_of("dir/**"), claims_of("dir-old/x")));
	assert_null(claims_overlap(claims_of("."), claims_of("")));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cleaning_never_climbs_out),
		cmocka_unit_test(containment_goes_by_whole_segments),
		cmocka_unit_test(globs_match_by_segment),
		cmocka_unit_test(ignore_style_patterns_cover_what_is_below),
		cmocka_unit_test(claims_are_cleaned_or_refused),
		cmocka_unit_test(claims_cover_their_own_paths),
		cmocka_unit_test(claims_overlap_if_they_could_share_a_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
