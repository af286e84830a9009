/* What a coordinator makes of a worker's bytes, whatever they are. */
#include "run/remote/wire.h"

#include "run/remote/mission.h"

#include "fixture.h"

#define TREE "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

static struct str encoded(struct wire_message m)
{
	struct buf out = {a};

	wire_encode(&out, &m);
	return buf_str(&out);
}

static enum frame_status take(struct str bytes)
{
	auto_arena struct arena scratch = {0};
	struct wire_message m;
	struct err e;

	return wire_take(&scratch, &bytes, &m, &e);
}

static struct str sample(void)
{
	return encoded((struct wire_message){
		MESSAGE_DONE, .bytes = {"a\0\xff", 3}, "", strv_split(a, "x,y", ','),
		.exit = {ENDED_BY_SILENCE, 137, 5}, .harvest.tree = TREE});
}

TEST(a_message_arrives_as_it_was_sent)
{
	struct str rest = sample();
	struct wire_message m;
	struct err e;

	assert_int_equal(wire_take(a, &rest, &m, &e), FRAME_WHOLE);
	assert_int_equal(rest.len, 0);
	assert_int_equal(m.bytes.len, 3);
	assert_memory_equal(m.bytes.ptr, "a\0\xff", 3);
	assert_text(m.text, "");
	assert_text(m.facts.plan, NULL);
	assert_items(m.list, "x|y");
	assert_int_equal(m.exit.ending, ENDED_BY_SILENCE);
	assert_text(m.harvest.tree, TREE);
}

TEST(no_start_of_one_is_taken_for_it)
{
	struct str whole = sample();

	for (size_t len = 0; len < whole.len; len++)
		assert_int_equal(take(str_slice(whole, 0, len)), FRAME_PARTIAL);
}

TEST(values_that_could_mislead_are_refused)
{
	const struct wire_message bad[] = {
		{MESSAGE_TYPE_END},
		{MESSAGE_DONE, .harvest.tree = "--output=x"},
		{MESSAGE_DONE, .harvest.tree = "refs/heads/main"},
		{MESSAGE_WANT, .list = strv_split(a, TREE "\n--all", ',')},
		{MESSAGE_ENDED, .exit.ending = ENDED_BY_INTERRUPT + 1},
		{MESSAGE_ENDED, .exit.code = 256},
		{MESSAGE_MASK, .number = INT64_MAX},
		{MESSAGE_OUTPUT,
		 .bytes = {arena_alloc(a, WIRE_MESSAGE_MAX_BYTES, 1), WIRE_MESSAGE_MAX_BYTES}},
	};

	for (size_t i = 0; i < COUNT_OF(bad); i++)
		assert_int_equal(take(encoded(bad[i])), FRAME_BAD);
}

TEST(no_damaged_byte_gets_a_bad_value_through)
{
	struct str whole = sample();

	for (size_t at = 0; at < whole.len; at++) {
		for (int byte = 0; byte <= UINT8_MAX; byte++) {
			auto_arena struct arena scratch = {0};
			char *damaged = str_dup(&scratch, whole);
			struct str rest = {damaged, whole.len};
			struct wire_message m;
			struct err e;

			damaged[at] = (char)byte;
			if (wire_take(&scratch, &rest, &m, &e) != FRAME_WHOLE)
				continue;
			assert_in_range(m.exit.ending, ENDED_BY_ITSELF, ENDED_BY_INTERRUPT);
			assert_true(!m.harvest.tree || git_is_object_id(m.harvest.tree));
		}
	}
}

TEST(a_greeting_is_found_after_a_banner_and_must_match)
{
	struct str rest = str_of("Welcome" WIRE_GREETING "next");
	struct err e;

	assert_int_equal(wire_take_greeting(&(struct str){rest.ptr, 25}, &e), FRAME_PARTIAL);
	assert_int_equal(wire_take_greeting(&rest, &e), FRAME_WHOLE);
	assert_true(str_is(rest, "next"));

	rest = str_of(WIRE_GREETING_START WIRE_VERSION "\r\n");
	assert_int_equal(wire_take_greeting(&rest, &e), FRAME_BAD);
	assert_non_null(strstr(e.text, "a terminal"));

	rest = (struct str){arena_alloc(a, WIRE_BANNER_MAX_BYTES, 1), WIRE_BANNER_MAX_BYTES};
	assert_int_equal(wire_take_greeting(&rest, &e), FRAME_BAD);
}

TEST(a_mission_carries_files_of_any_content)
{
	struct mission sent = {.check = "make", .repository = "r", .tags = ""};
	struct buf out = {a};
	struct mission got;
	struct err e;

	vec_push(a, &sent.order.home_files, {"skills/run", {"\0\1", 2}, true});
	mission_encode(&out, &sent);
	assert_true(mission_decode(a, buf_str(&out), &got, &e));
	assert_text(got.order.home_files.items[0].path, "skills/run");
	assert_int_equal(got.order.home_files.items[0].content.len, 2);
	assert_true(got.order.home_files.items[0].executable);

	sent.repository = "../r";
	buf_clear(&out);
	mission_encode(&out, &sent);
	assert_false(mission_decode(a, buf_str(&out), &got, &e));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_message_arrives_as_it_was_sent),
		cmocka_unit_test(no_start_of_one_is_taken_for_it),
		cmocka_unit_test(values_that_could_mislead_are_refused),
		cmocka_unit_test(no_damaged_byte_gets_a_bad_value_through),
		cmocka_unit_test(a_greeting_is_found_after_a_banner_and_must_match),
		cmocka_unit_test(a_mission_carries_files_of_any_content),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
