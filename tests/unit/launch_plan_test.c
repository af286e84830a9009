/* Which of a launch plan's rules decides. */
#include "base/env.h"
#include "fixture.h"
#include "sandbox/plan.h"

/* From words such as "r/usr": the first letter of an access, and a path. */
static struct launch_plan *plan_of(const char *rules)
{
	static const char LETTERS[] = "hlrws";
	struct launch_plan *plan = arena_new(a, struct launch_plan);
	strv words = strv_split(a, rules, ' ');

	plan->arena = a;
	vec_each (word, &words)
		vec_push(a, &plan->rules,
			 {(enum access)(strchr(LETTERS, **word) - LETTERS), *word + 1});
	return plan;
}

static strv effective_paths(const char *rules)
{
	path_rule_list effective = plan_effective_rules(plan_of(rules));
	strv paths = {0};

	vec_each (rule, &effective)
		strv_push(a, &paths, rule->path);
	return paths;
}

TEST(the_deepest_rule_decides_and_then_the_last)
{
	const struct launch_plan *plan = plan_of("w/a/b/c h/a/b w/a r/a");

	assert_int_equal(plan_access(plan, "/a/b-old"), ACCESS_READ);
	assert_int_equal(plan_access(plan, "/a/b/x"), ACCESS_HIDDEN);
	assert_int_equal(plan_access(plan, "/a/b/c/x"), ACCESS_WRITE);
	assert_int_equal(plan_access(plan, "/other"), ACCESS_HIDDEN);
}

TEST(effective_rules_are_ordered_and_needed)
{
	assert_items(effective_paths("r/a/b/c h/a/b r/a-x r/a r/a/d l/a/e h/z"),
		     "/a|/a-x|/a/b|/a/b/c");
	assert_items(effective_paths("s/t s/t/u l/t/l w/x h/x"), "/t|/t/l|/t/u");
}

TEST(the_root_and_missing_or_relative_paths_get_no_rule)
{
	struct launch_plan *plan = plan_of("");

	for (const char *const *path = ARGV("/", "/usr/..", ".", "/no/such/path"); *path; path++)
		plan_add(plan, ACCESS_WRITE, *path);
	assert_int_equal(plan->rules.len, 0);
}

TEST(a_description_holds_no_values)
{
	struct launch_plan *plan = plan_of("r/usr");

	env_set(a, &plan->env, "NAME", "secret");

	const struct datum *described = plan_describe(plan);
	assert_non_null(strstr(datum_json(a, described), "NAME"));
	assert_null(strstr(datum_json(a, described), "secret"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_deepest_rule_decides_and_then_the_last),
		cmocka_unit_test(effective_rules_are_ordered_and_needed),
		cmocka_unit_test(the_root_and_missing_or_relative_paths_get_no_rule),
		cmocka_unit_test(a_description_holds_no_values),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
