/* What a run is shown of a vendor's settings. */
#include "run/settings_filter.h"

#include "fixture.h"

static const char *filtered(const char *path, const char *text)
{
	strv keys = strv_split(a, "model providers security.auth", ' ');
	struct str kept;
	struct err e;

	return settings_filter(a, path, str_of(text), &keys, &kept, &e) ? str_dup(a, kept) : NULL;
}

TEST(json_keeps_only_the_named_keys)
{
	assert_text(filtered("s.json", "{\"hooks\": {\"model\": 1}, \"model\": 2}"),
		    "{\"model\": 2}");
	assert_text(filtered("s.json", "\xef\xbb\xbf\n"), "{}");
	assert_null(filtered("s.json", "{\"model\":"));
}

TEST(json_keeps_a_named_member_without_its_siblings)
{
	assert_text(filtered("s.json", "{\"security\": {\"auth\": 1, \"trust\": 2}}"),
		    "{\"security\": {\"auth\": 1}}");
}

TEST(json_may_have_comments_and_trailing_commas)
{
	assert_text(filtered("s.jsonc", "// \"\n{\"model\": [\"a//b,]\", \"\", /* c */ ], // d\n}"),
		    "{\"model\": [\"a//b,]\", \"\"]}");
	assert_null(filtered("s.jsonc", "{ /* never closed }"));
}

TEST(dotenv_keeps_named_variables)
{
	assert_text(filtered(".env", "other=1\nexport model='a b'\n# note\nproviders=2\n"),
		    "export model='a b'\nproviders=2\n");
}

TEST(toml_keeps_named_keys_and_tables)
{
	assert_text(filtered("c.toml",
			     "model_x = 1\n\"model\" = 2\nproviders.a = 3\n[mcp]\nmodel = 4\n"
			     "[ providers.b ]\n# comment\nurl = 5\n[[hooks]]\nrun = 6"),
		    "\"model\" = 2\nproviders.a = 3\n[ providers.b ]\nurl = 5\n");
}

TEST(toml_values_never_become_structure)
{
	assert_text(filtered("c.toml", "notify = [\n[\"model\"],\n] # it's [\nmodel = 1\n"),
		    "model = 1\n");
	assert_text(filtered("c.toml",
			     "text = \"\"\"\n[providers]\n\\\"\"\"\"\"\nmodel = 'a\\'\nx = 1\n"),
		    "model = 'a\\'\n");
	assert_text(filtered("c.toml", "text = \"never closed\\"), "");
}

TEST(toml_strings_have_whole_keys)
{
	strv pairs = toml_strings(
		a, str_of("a = 'b' # c = 'd'\np.x = {n = 1, h = {\"X-K\" = \"V\"}, k = 'W'}\n"
			  "[ p.\"y z\" ] # [q]\nl = [1, 'e']\nk = \"{,=}\"\nm = \""));

	assert_text(str_join(a, pairs.items, "|"),
		    "a|b|p.x.h.X-K|V|p.x.k|W|p.y z.l|e|p.y z.k|{,=}|p.y z.m|\"");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(json_keeps_only_the_named_keys),
		cmocka_unit_test(json_keeps_a_named_member_without_its_siblings),
		cmocka_unit_test(json_may_have_comments_and_trailing_commas),
		cmocka_unit_test(dotenv_keeps_named_variables),
		cmocka_unit_test(toml_keeps_named_keys_and_tables),
		cmocka_unit_test(toml_strings_have_whole_keys),
		cmocka_unit_test(toml_values_never_become_structure),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
