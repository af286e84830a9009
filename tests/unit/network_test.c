#include "fixture.h"

#include "plan/network.h"

static struct network network_of(size_t count, const int *durations)
{
	struct network network = {arena_alloc(a, count, sizeof(struct timing)), count};

	for (size_t i = 0; i < count; i++)
		network.timings[i].duration = durations ? durations[i] : 1;
	return network;
}

static void link_up(struct network *network, size_t earlier, size_t later, enum edge_type type)
{
	vec_push(a, &network->precedences, {earlier, later, type});
}

/* "start+slack" of each activity. */
static const char *solved(struct network *network)
{
	strv parts = {0};

	assert_true(network_solve(a, network));
	for (size_t i = 0; i < network->count; i++)
		strv_push(a, &parts,
			  str_format(a, "%d+%d", (int)network->timings[i].early_start,
				     (int)timing_slack(&network->timings[i])));
	return str_join(a, parts.items, " ");
}

/* 4 long, then 5, then by `type` 2; beside them, one of 20. */
static const char *solved_with(enum edge_type type)
{
	struct network network = network_of(4, (const int[]){4, 5, 2, 20});

	link_up(&network, 0, 1, EDGE_FS);
	link_up(&network, 1, 2, type);
	return solved(&network);
}

TEST(each_type_of_edge_binds_its_own_ends)
{
	assert_string_equal(solved_with(EDGE_FS), "0+9 4+9 9+9 0+0");
	assert_string_equal(solved_with(EDGE_SS), "0+11 4+11 4+14 0+0");
	assert_string_equal(solved_with(EDGE_FF), "0+11 4+11 7+11 0+0");
	assert_string_equal(solved_with(EDGE_SF), "0+11 4+11 2+16 0+0");
}

TEST(nothing_starts_before_zero)
{
	struct network network = network_of(2, (const int[]){1, 5});

	link_up(&network, 0, 1, EDGE_FF);
	assert_string_equal(solved(&network), "0+4 0+0");
}

TEST(the_longer_side_of_a_diamond_is_critical)
{
	struct network network = network_of(4, (const int[]){1, 2, 5, 1});

	link_up(&network, 3, 1, EDGE_FS);
	link_up(&network, 3, 2, EDGE_FS);
	link_up(&network, 1, 0, EDGE_FS);
	link_up(&network, 2, 0, EDGE_FS);
	link_up(&network, 2, 0, EDGE_SS);
	assert_string_equal(solved(&network), "6+0 1+3 1+0 0+0");
	assert_int_equal(network.duration, 7);
}

TEST(a_cycle_is_given_without_what_leads_to_it_or_follows_it)
{
	struct network network = network_of(3, NULL);

	link_up(&network, 2, 0, EDGE_FS);
	link_up(&network, 2, 2, EDGE_SS);
	link_up(&network, 1, 2, EDGE_FS);
	assert_false(network_solve(a, &network));
	assert_int_equal(network.cycle.len, 1);
	assert_int_equal(network.cycle.items[0], 2);
}

TEST(a_chain_or_a_cycle_can_be_very_long)
{
	const size_t length = 200000;
	struct network network = network_of(length, NULL);

	for (size_t i = 1; i < length; i++)
		link_up(&network, i, i - 1, EDGE_FS);
	assert_true(network_solve(a, &network));
	assert_int_equal(network.duration, length);

	link_up(&network, 0, length - 1, EDGE_FS);
	assert_false(network_solve(a, &network));
	assert_int_equal(network.cycle.len, length);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_type_of_edge_binds_its_own_ends),
		cmocka_unit_test(nothing_starts_before_zero),
		cmocka_unit_test(the_longer_side_of_a_diamond_is_critical),
		cmocka_unit_test(a_cycle_is_given_without_what_leads_to_it_or_follows_it),
		cmocka_unit_test(a_chain_or_a_cycle_can_be_very_long),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
