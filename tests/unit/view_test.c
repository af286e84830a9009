#include "cli/view.h"

#include "commands/command.h"
#include "fixture.h"

static const char *rendered(const char *view, const char *json)
{
	json_auto_t *data = json_loads(json, 0, NULL);

	assert_non_null(data);
	return view_render(a, view, data);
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
		cmocka_unit_test(values_are_formatted_and_inert),
		cmocka_unit_test(sections_repeat_nest_and_invert),
		cmocka_unit_test(columns_align_by_width_and_values_cannot_add_one),
		cmocka_unit_test(a_malformed_view_is_invalid),
		cmocka_unit_test(every_command_is_declared_in_full),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
