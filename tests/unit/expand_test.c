#include "fixture.h"

#include "base/proc.h"
#include "team/expand.h"

/* The command, or the error. {{x}} has the value, and {{none}} is empty. */
static const char *expanded(const char *template, const char *value)
{
	const char *command;
	strv values = {0};
	struct err e;

	strv_extend(a, &values, ARGV("x", value, "none", ""));
	return expand_command(a, template, &values, &command, &e) ? command
								  : str_dup(a, str_of(e.text));
}

TEST(values_are_quoted_only_if_they_need_it)
{
	assert_text(expanded("echo {{x}} {{ none }}", "a_-./:=@,+1"), "echo a_-./:=@,+1 ''");
	assert_text(expanded("echo {{x}}", "it's  {{x}}"), "echo 'it'\\''s  {{x}}'");
	assert_text(expanded("echo \"a {{x}}\" '{{x}}{{none}}'", "b"), "echo \"a b\" 'b'");
	assert_text(expanded("echo $A{{x}}", "b"), "echo $A\"\"b");
}

TEST(groups_need_every_value)
{
	assert_text(expanded("a[[-n {{x}}]]b", "A 1"), "a -n 'A 1' b");
	assert_text(expanded("a [[{{x}} {{none}}]] b [[{{none}}]]", "1"), "a b");
	assert_text(expanded("ls [[:digit:]]* [[:{{x}}]]", "b"), "ls [[:digit:]]* :b");
	assert_text(expanded("grep '[[:alpha:]]' \"a[[,{{x}}]]\"", "b"),
		    "grep '[[:alpha:]]' \"a,b\"");
}

TEST(blanks_collapse_only_between_words)
{
	assert_text(expanded("  a \t b '  ' \\  c ", ""), "a b '  ' \\  c");
	assert_text(expanded("cat <<E\n  {{x}}\nE", "1"), "cat <<E\n  1\nE");
}

TEST(faults_are_named)
{
	assert_text(expanded("{{y}}", ""), "{{y}} is not a parameter; declare it with --param");
	assert_text(expanded("[[{{none}} {{y}}]]", ""),
		    "{{y}} is not a parameter; declare it with --param");
	assert_text(expanded("{{x}", ""), "{{ is never closed; add }}");
	assert_text(expanded("[[ {{x}} ]", ""), "[[ is never closed; add ]]");
	assert_text(expanded("[[ [[ ]] ]]", ""), "groups do not nest; close the first with ]]");
}

TEST(the_shell_sees_one_literal_word_in_any_quotes)
{
	const char *const *values =
		ARGV("a  b", "'", "\"", "$(echo no)", "`echo no`", "\\", "*", "a\nb",
		     "'; echo no; '", "\"; echo no; \"", "$HOME", ")", "#", "b");
	const char *const *templates = ARGV(
		"printf '<%s>' {{x}}", "printf '<%s>' '{{x}}'", "printf '<%s>' \"{{x}}\"",
		"printf '<%s>' \"$(printf %s {{x}})\"", "printf '<%s>' \"$(printf %s \"{{x}}\")\"",
		"printf '<%s>' \"${unset}$unset{{x}}\"", ": \\' \"'\" # it's\nprintf '<%s>' {{x}}",
		": $((1 + (2))) `:`; printf '<%s>' \"[[{{x}}]]\"",
		"v={{x}}; cat <<E | tr -d @\n<$v>\nE");

	for (; *templates; templates++) {
		for (const char *const *value = values; *value; value++) {
			const struct proc_spec spec = {
				ARGV("/bin/sh", "-c", expanded(*templates, *value)),
				.timeout_ms = 60000};
			struct proc_result r;
			struct err e;

			assert_true(proc_run(a, &spec, &r, &e));
			assert_text(str_dup(a, str_trim(r.out)), str_format(a, "<%s>", *value));
		}
	}
}

TEST(only_plain_values_go_where_quotes_do_not_hold)
{
	const char *const *templates =
		ARGV("`echo {{x}}`", "${a:-{{x}}}", "$(({{x}}))", "# {{x}}", "\\{{x}}", "${{x}}",
		     "$'{{x}}'", "cat <<E\n{{x}}\nE", "\"$(case a in a) echo {{x}};; esac)\"");

	for (; *templates; templates++)
		assert_non_null(
			str_after(expanded(*templates, "a b"), "{{x}} stands where quotes"));
	assert_text(expanded("echo $(({{x}} + 1)) ${{{x}}}", "2"), "echo $((2 + 1)) ${2}");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(values_are_quoted_only_if_they_need_it),
		cmocka_unit_test(groups_need_every_value),
		cmocka_unit_test(blanks_collapse_only_between_words),
		cmocka_unit_test(faults_are_named),
		cmocka_unit_test(the_shell_sees_one_literal_word_in_any_quotes),
		cmocka_unit_test(only_plain_values_go_where_quotes_do_not_hold),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
