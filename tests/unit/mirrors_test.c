/* What a run is shown of a package manager's settings. */
#include "run/mirrors.h"

#include "fixture.h"

static struct mirrors filtered(const char *name, const char *text)
{
	strv keys =
		strv_split(a, "registry @*:registry proxy *.index-url hubs.*.index mirrors", ' ');

	return mirrors_filter(a, name, str_of(text), &keys);
}

TEST(urls_lose_their_logins)
{
	static const char *const CASES[][2] = {
		{"https://me:p@ss@h/x?token=1 y", "https://h/x y"},
		{"https://me:it's/odd,@h/", "https://h/"},
		{"'https://token@h/?k'", "'https://h/'"},
		{"https://a:b@h,https://c:d@i|direct", "https://h,https://i|direct"},
		{"ssh://git@h/index https://h/@scope/", "ssh://git@h/index https://h/@scope/"},
		{"://", "://"},
	};

	for (size_t i = 0; i < COUNT_OF(CASES); i++)
		assert_text(mirrors_without_logins(a, CASES[i][0]), CASES[i][1]);
}

TEST(ini_keeps_only_the_named_keys)
{
	assert_text(filtered(".npmrc", "registry=https://h/ ; old\r\n  //h/:_authToken=x\n"
				       "  _auth=y\nproxy=me:pw@h\n@my:registry=https://i/")
			    .text,
		    "registry=https://h/ \n@my:registry=https://i/\n");

	struct mirrors pip =
		filtered("pip.conf", "[a]\nx = 1\n[b]\nindex_url:\n  https://u:p@h\n  file:///w\n");
	assert_text(pip.text, "[b]\nindex_url:\n  https://h\n  file:///w\n");
	assert_items(pip.paths, "/w");
}

TEST(a_login_is_told_from_a_word_like_one)
{
	assert_true(mirrors_hold_login("[registry]\n\"token\"  = 'x'"));
	assert_true(mirrors_hold_login("a = 1\n[env]\nX = 'y'"));
	assert_true(mirrors_hold_login("index-url = https://x@h"));
	assert_false(mirrors_hold_login("providers = ['cargo:token']\nenv_logger = '1'"));
}

TEST(toml_values_never_become_keys)
{
	assert_text(filtered("c.toml", "hubs.b = {index = 'i', token = 't'}\n[hubs.\"a\"] # t\n"
				       "token = '''\nindex = 't'\n'''\nindex = 'i'")
			    .text,
		    "[hubs.\"a\"] \nindex = 'i'\n");
}

TEST(xml_keeps_only_the_named_elements)
{
	assert_text(filtered("s.xml", "<servers>pw</servers><!-- <mirrors>pw</mirrors> -->"
				      "<mirrors><url>https://u:p@h</url></mirrors>")
			    .text,
		    "<settings><mirrors><url>https://h</url></mirrors></settings>\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(urls_lose_their_logins),
		cmocka_unit_test(ini_keeps_only_the_named_keys),
		cmocka_unit_test(a_login_is_told_from_a_word_like_one),
		cmocka_unit_test(toml_values_never_become_keys),
		cmocka_unit_test(xml_keeps_only_the_named_elements),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
