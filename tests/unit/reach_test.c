#include "fixture.h"
#include "land/reach.h"

#define SIX(name) name "0 " name "1 " name "2 " name "3 " name "4 " name "5 "
#define SIX_SIXES(name)                                                                            \
	SIX(name "0") SIX(name "1") SIX(name "2") SIX(name "3") SIX(name "4") SIX(name "5")
#define SOURCES                                                                                    \
	SIX_SIXES("a") SIX_SIXES("b") SIX_SIXES("c") SIX_SIXES("d") SIX_SIXES("e") SIX_SIXES("f")

static const char *const FILES[][2] = {
	{"Makefile", "PY ?= python3\ntest: build\n\t$(PY) run.py\nbuild:\n\t./gen\n\t$(CC) main.c\n"
		     "all: test\nloop: loop\n\t$(MAKE) loop\n"},
	{"many.mk", "check: prog test\nprog: " SOURCES "\n\tcc $^\ntest:\n\t./last\n"},
	{"sub/Makefile", "test:\n\t./inner\n"},
	{"other.mk", "test:\n\t./other\n"},
	{"package.json", "{\"scripts\":{\"pretest\":\"./pre\",\"test\":\"npm run unit\","
			 "\"unit\":\"node unit.js\"}}"},
	{"sub/package.json", "{\"scripts\":{\"test\":\"./inner\"}}"},
};

static bool read_file(UNUSED void *context, const char *path, const char **text,
		      UNUSED struct err *e)
{
	*text = NULL;
	for (size_t i = 0; i < COUNT_OF(FILES); i++)
		if (str_equal(path, FILES[i][0]))
			*text = FILES[i][1];
	return true;
}

static struct reach reach_of(const char *check)
{
	strv checks = {0};
	struct reach reach;
	struct err e;

	strv_push(a, &checks, check);
	assert_true(reach_of_checks(a, &checks, read_file, NULL, &reach, &e));
	return reach;
}

static bool runs(const char *check, const char *path)
{
	struct reach reach = reach_of(check);

	return strv_has(&reach.scripts, path);
}

TEST(scripts_are_found_behind_wrappers_and_interpreters)
{
	const char *const *checks =
		ARGV("./t/x", "A=1 timeout -s KILL 10 env -u B t/x", "bash -euo pipefail t/x",
		     "sh -c 'true && ./t/x'", "python3.12 -W error t/x", ". t/x", "sh <t/x",
		     "cd t && ./x", "(cd sub; true); t/x", "\"$PWD/t/x\"", "test \"$(t/x)\" = 1",
		     "uv run --with y python t/x", "if ! t/x; then false; fi");

	for (; *checks; checks++)
		if (!runs(*checks, "t/x"))
			fail_msg("missed in: %s", *checks);
}

TEST(a_file_that_is_only_read_is_no_script)
{
	const char *const *checks = ARGV("grep -q a t/x", "./run t/x", "python3 -m pytest t/x",
					 "sh run t/x", "cat <t/x", "echo >t/x", "/t/x", "../t/x");

	for (; *checks; checks++)
		if (runs(*checks, "t/x"))
			fail_msg("found in: %s", *checks);
}

TEST(make_targets_are_followed)
{
	assert_true(runs("make -f many.mk check", "last"));
	assert_true(runs("make -j 4 V=1 test", "run.py"));
	assert_true(runs("make", "gen"));
	assert_false(runs("make test", "main.c"));
	assert_false(runs("make build loop", "run.py"));
	assert_true(runs("make -C sub test", "sub/inner"));
	assert_true(runs("make -Csub", "sub/inner"));
	assert_true(runs("make --directory=sub", "sub/inner"));
	assert_true(runs("make --file other.mk test", "other"));
}

TEST(package_scripts_are_followed)
{
	assert_true(runs("npm test", "unit.js"));
	assert_true(runs("npm test", "pre"));
	assert_true(runs("npm --prefix sub test", "sub/inner"));
	assert_false(runs("yarn run unit", "pre"));
}

TEST(only_what_a_named_target_stands_for_is_a_recipe)
{
	struct reach reach = reach_of("make all");
	strv texts = {0};

	vec_each (step, &reach.steps)
		strv_push(a, &texts, step->text);
	assert_string_equal(str_join(a, texts.items, "; "),
			    "sh $(.SHELLFLAGS) $(MAKEFLAGS); test; $(PY) run.py; python3");
}

/* Every path holds the same text, and the reads are counted. */
struct everywhere {
	struct buf text;
	int reads;
};

static bool read_anywhere(void *context, UNUSED const char *path, const char **text,
			  UNUSED struct err *e)
{
	struct everywhere *files = context;

	files->reads++;
	*text = buf_text(&files->text);
	return true;
}

static struct reach reach_of_make(struct everywhere *files)
{
	const strv checks = strv_split(files->text.arena, "make", ',');
	struct reach reach;
	struct err e;

	assert_true(reach_of_checks(files->text.arena, &checks, read_anywhere, files, &reach, &e));
	return reach;
}

TEST(eight_levels_are_followed)
{
	struct everywhere files = {{a}};

	for (int level = 2; level < 12; level++)
		buf_printf(&files.text, "t%d:\n\t./%d; make t%d\n", level, level, level + 1);

	const struct reach reach = reach_of_make(&files);
	assert_string_equal(str_join(a, reach.scripts.items, " "), "make 2 3 4 5 6 7 8");
	assert_int_equal(files.reads, 1);
}

TEST(targets_and_makefiles_are_followed_to_their_limits)
{
	struct everywhere targets = {{a}}, folders = {{a}};

	for (int i = 1; i <= 201; i++)
		buf_printf(&targets.text, "all: t%d\nt%d: n%d m%d\n\t./t%d\nn%d:\n\t./n%d\n", i, i,
			   i, i, i, i, i);

	const struct reach reach = reach_of_make(&targets);
	assert_true(strv_has(&reach.scripts, "t199") && !strv_has(&reach.scripts, "t200"));
	assert_true(strv_has(&reach.scripts, "n100") && !strv_has(&reach.scripts, "n101"));

	buf_puts(&folders.text, "all:\n\ttrue\n");
	for (int i = 0; i < 700; i++)
		buf_printf(&folders.text, "\tmake -C d%d none\n", i);
	reach_of_make(&folders);
	assert_int_equal(folders.reads, 600);
}

TEST(what_is_needed_cannot_use_up_the_variables_of_what_is_named)
{
	struct everywhere files = {{a}};

	buf_printf(&files.text, "A = %0*d\nPY = python\n", 1024 * 1024, 0);
	buf_puts(&files.text, "all: prog test\nprog: big\n\tcc\ntest:\n\t$(PY) named\n"
			      "big:\n\tcc $(A)$(A)$(A)\n\t$(PY) early\n\tcc $(A)\n\t$(PY) late\n");

	const struct reach reach = reach_of_make(&files);
	assert_true(strv_has(&reach.scripts, "early") && strv_has(&reach.scripts, "named"));
	assert_false(strv_has(&reach.scripts, "late"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(scripts_are_found_behind_wrappers_and_interpreters),
		cmocka_unit_test(a_file_that_is_only_read_is_no_script),
		cmocka_unit_test(make_targets_are_followed),
		cmocka_unit_test(package_scripts_are_followed),
		cmocka_unit_test(only_what_a_named_target_stands_for_is_a_recipe),
		cmocka_unit_test(eight_levels_are_followed),
		cmocka_unit_test(targets_and_makefiles_are_followed_to_their_limits),
		cmocka_unit_test(what_is_needed_cannot_use_up_the_variables_of_what_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
