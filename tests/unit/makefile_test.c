#include "fixture.h"
#include "land/makefile.h"

/* As "prerequisites: line; line". */
static void assert_rule(const char *text, const char *target, const char *expected)
{
	struct make_rule rule = makefile_rule(a, text, target);
	const char *shown = str_format(a, "%s: %s", str_join(a, rule.prerequisites.items, " "),
				       str_join(a, rule.recipe.items, "; "));

	assert_string_equal(rule.exists ? shown : "none", expected);
}

static void assert_expands(const char *text, const char *line, const char *expected)
{
	struct map variables = makefile_variables(a, text);
	struct make_rule rule = makefile_rule(a, text, NULL);

	assert_string_equal(makefile_expand(a, &variables, &rule, line, &(size_t){1000}), expected);
}

TEST(rules_for_one_target_are_merged)
{
	assert_rule("test: a # b\n\t@one\n\n# c: d\n\t-two\nx: y\n\tno\ncheck test:: e; three\n",
		    "test", "a e: one; -two; three");
	assert_rule("test: a \\\r\n b\r\n\tone \\\r\nmore\r\n", "test", "a b: one more");
}

TEST(only_a_rule_is_a_rule)
{
	assert_rule(NULL, "test", "none");
	assert_rule("test := a\ntest ::= b\nX = test: c\n.PHONY: test\ntests:\n\ttest: d\n", "test",
		    "none");
}

TEST(the_default_is_the_first_ordinary_target)
{
	assert_rule(".PHONY: b\nX := 1\na: c\n\tone\nb:\n\ttwo\n", NULL, "c: one");
}

TEST(variables_are_expanded)
{
	assert_expands("export A := sh # why\nA += -e\nA ?= no\nB = ${A} x\nQ = @\n", "$(Q)$(B)",
		       "sh -e x");
	assert_expands("t: a b\n", "$(MAKE) $< $^ $$HOME", "make a a b $HOME");
}

TEST(what_cannot_be_expanded_stays)
{
	assert_expands("t: A = no\n\tA=no\n", "$(A) $(shell x) $(MAKE $",
		       "$(A) $(shell x) $(MAKE $");
	assert_expands("A = $(A)\n", "$(A)", "$(A)");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rules_for_one_target_are_merged),
		cmocka_unit_test(only_a_rule_is_a_rule),
		cmocka_unit_test(the_default_is_the_first_ordinary_target),
		cmocka_unit_test(variables_are_expanded),
		cmocka_unit_test(what_cannot_be_expanded_stays),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
