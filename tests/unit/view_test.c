#include "cli/view.h"

#include "base/json.h"
#include "commands/command.h"
#include "fixture.h"

static void copy_json(struct datum *parent, const char *key, json_t *value)
{
	struct datum *copy = NULL;
	const char *name;
	json_t *member;
	size_t i;

	if (json_is_object(value) || json_is_array(value))
		copy = json_is_array(value) ? put_array(parent, key) : put_object(parent, key);
	else if (json_is_string(value))
		put_text(parent, key, json_string_value(value));
	else if (json_is_integer(value))
		put_int(parent, key, json_integer_value(value));
	else if (json_is_real(value))
		put_real(parent, key, json_real_value(value));
	else if (json_is_boolean(value))
		put_bool(parent, key, json_is_true(value));
	else
		put_null(parent, key);
	json_object_foreach (value, name, member)
		copy_json(copy, str_dup(a, str_of(name)), member);
	json_array_foreach (value, i, member)
		copy_json(copy, NULL, member);
}

static const struct datum *datum_of(const char *json)
{
	json_auto_t *parsed = json_loads(json, 0, NULL);
	struct datum *holder = datum_array(a);

	assert_non_null(parsed);
	copy_json(holder, NULL, parsed);
	return datum_first(holder);
}

static const char *rendered(const char *view, const char *json)
{
	return view_render(a, view, datum_of(json));
}

TEST(json_output_reads_back_as_it_went_in)
{
	const char *json =
		"{\"s\":\"a\\n\\\"\\\\\\u001b\\u009bé\",\"n\":[-12,0,2.5,true,null,{},[]]}";

	assert_text(datum_json(a, datum_of(json)), json);
	assert_text(datum_json_indented(a, datum_of("{\"a\":[1],\"_text\":2,\"b\":{}}")),
		    "{\n  \"a\": [\n    1\n  ],\n  \"b\": {}\n}\n");
}

TEST(values_are_formatted_and_inert)
{
	assert_text(rendered("{n:03} {s}{missing}", "{\"n\":7,\"s\":\"a\\n\\u001b{n}\"}"),
		    "007 a \\x1b{n}");
	assert_text(rendered("{s:text}{s:quote}", "{\"s\":\"a\\nb\"}"), "a\nb\n> a\n> b\n");
	assert_text(rendered("{.:words}", "[\"sh\",\"a b\"]"), "sh 'a b'");
}

TEST(sections_repeat_nest_and_invert)
{
	assert_text(rendered("{#.}{#k}<{k}>{/}{^k}-{/}{/}", "[{\"k\":\"a\"},{\"k\":\"\"},{}]"),
		    "<a>--");
	assert_text(rendered("{#o}{k}{/}{^l}none{/}", "{\"o\":{\"k\":1},\"l\":[]}"), "1none");
}

TEST(columns_align_by_width_and_values_cannot_add_one)
{
	assert_text(rendered("{#.}{.}\t|\n{/}", "[\"語\",\"a\\tb\",\"\\u001f\"]"),
		    "語    |\na b   |\n\\x1f  |\n");
}

TEST(a_malformed_view_is_invalid)
{
	for (const char *const *view = ARGV("{", "{k", "{#k}", "{/}{#k}", "{k:nosuch}"); *view;
	     view++)
		assert_false(view_is_valid(*view));
}

TEST(every_command_is_declared_in_full)
{
	command_list commands = commands_all(a);

	assert_true(commands.len > 0);
	vec_each (entry, &commands) {
		const struct command *command = *entry;

		assert_text(view_is_valid(command->view) ? NULL : command->path, NULL);
		assert_true(command->summary && command->run);
		assert_non_null(str_after(str_after(command->example, "dacli "), command->path));
		assert_true(entry == commands.items || !str_equal(entry[-1]->path, command->path));
		for (const struct opt *opt = command->options; opt && opt->name; opt++)
			assert_non_null(opt->help);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(json_output_reads_back_as_it_went_in),
		cmocka_unit_test(values_are_formatted_and_inert),
		cmocka_unit_test(sections_repeat_nest_and_invert),
		cmocka_unit_test(columns_align_by_width_and_values_cannot_add_one),
		cmocka_unit_test(a_malformed_view_is_invalid),
		cmocka_unit_test(every_command_is_declared_in_full),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
