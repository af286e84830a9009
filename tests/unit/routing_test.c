#include "fixture.h"
#include "team/definition.h"
#include "team/routing.h"

static strv list(const char *items)
{
	return strv_split(a, items, ' ');
}

TEST(owners_go_from_the_longest_literal_prefix_to_the_unscoped)
{
	role_list roles = {0};

	vec_push(a, &roles, {"anyone", .out_of_scope = list("vendor")});
	vec_push(a, &roles, {"core", .scope = list("src/**"), .out_of_scope = list("src/ui/**")});
	vec_push(a, &roles, {"db", .scope = list("docs ./src/db/*.c")});
	vec_push(a, &roles, {"style", .scope = list("**/*.c")});

	assert_items(route_owners(a, &roles, "src/db/a.c"), "db|core|style|anyone");
	assert_items(route_owners(a, &roles, "src/db/deep/a.c"), "core|style|anyone");
	assert_items(route_owners(a, &roles, "src/ui/a.h"), "anyone");
	assert_items(route_owners(a, &roles, "docs/a.md"), "db|anyone");
	assert_items(route_owners(a, &roles, "docs2/a.md"), "anyone");
	assert_items(route_owners(a, &roles, "vendor/a.h"), "");
}

TEST(a_chain_is_the_shortest_and_survives_circles)
{
	strv lead = list("lead");
	strv nobody = list("");
	role_list roles = {0};

	vec_push(a, &roles, {"junior", .escalate_to = list("peer gone senior")});
	vec_push(a, &roles, {"peer", .escalate_to = list("junior senior")});
	vec_push(a, &roles, {"senior", .escalate_to = list("human lead")});
	vec_push(a, &roles, {"lead"});

	assert_items(route_chain(a, &roles, "junior", &lead), "junior|senior|lead");
	assert_items(route_chain(a, &roles, "junior", &nobody), "junior|senior|human");
	assert_items(route_chain(a, &roles, "lead", &lead), "lead");
	assert_items(route_chain(a, &roles, "lead", &nobody), "");
}

TEST(only_the_first_word_of_a_title_gives_its_kind)
{
	assert_text(kind_of_title(a, "Fix the review page"), "implementer");
	assert_text(kind_of_title(a, "AUDIT: logins"), "reviewer");
	assert_text(kind_of_title(a, "Spike"), "researcher");
	assert_text(kind_of_title(a, "Decompose it"), "planner");
	assert_text(kind_of_title(a, "Prototype it"), "designer");
	assert_text(kind_of_title(a, "The review is slow"), NULL);
	assert_text(kind_of_title(a, "Planets"), NULL);
	assert_text(kind_of_title(a, ""), NULL);
}

TEST(a_stated_tier_wins_over_the_model)
{
	assert_int_equal(role_cost_tier(&(struct role){.model = "claude-Haiku-4"}), 1);
	assert_int_equal(role_cost_tier(&(struct role){.model = "sonnet"}), 2);
	assert_int_equal(role_cost_tier(&(struct role){.model = "opus"}), 3);
	assert_int_equal(role_cost_tier(&(struct role){.model = "opus", .cost_tier = 7}), 7);
	assert_int_equal(role_cost_tier(&(struct role){.model = "other"}), 99);
}

TEST(a_bump_raises_the_last_number)
{
	assert_text(version_after(a, "v9"), "v10");
	assert_text(version_after(a, "1.2.0"), "1.2.1");
	assert_text(version_after(a, "v2147483647"), "v2147483648");
	assert_text(version_after(a, "beta"), NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(owners_go_from_the_longest_literal_prefix_to_the_unscoped),
		cmocka_unit_test(a_chain_is_the_shortest_and_survives_circles),
		cmocka_unit_test(only_the_first_word_of_a_title_gives_its_kind),
		cmocka_unit_test(a_stated_tier_wins_over_the_model),
		cmocka_unit_test(a_bump_raises_the_last_number),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
