#include "land/test_settings.h"

#include "base/json.h"
#include "base/path.h"
#include "git/objects.h"

static const char *const WHOLE_FILES[] = {
	"pytest.ini",	   "sitecustomize.py", "jest.config.*",
	"vitest.config.*", ".mocharc*",	       ".rspec",
	".npmrc",	   ".cargo/config*",   NULL,
};

static const char *conftest_part(struct arena *a, const char *text)
{
	(void)a;
	return strstr(text, "collect_ignore") || strstr(text, "pytest_") ? text : "";
}

static const char *pytest_sections(struct arena *a, const char *text)
{
	struct str rest = str_without_bom(str_of(text));
	struct buf part = {a};
	bool inside = false;

	for (struct str each; str_next(&rest, '\n', &each);) {
		const char *line = str_dup(a, str_trim(each));

		if (str_starts(each, "["))
			inside = strstr(line, "pytest");
		if (*line && *line != '#' && (inside || strstr(line, "pytest.ini_options")))
			buf_printf(&part, "%s\n", line);
	}
	return buf_text(&part);
}

static const char *runner_keys(struct arena *a, const char *text)
{
	json_auto_t *package = js_parse_object(str_trim(str_without_bom(str_of(text))));
	struct buf part = {a};

	for (const char *const *key = ARGV("jest", "mocha", "ava", "tap"); *key; key++)
		if (json_object_get(package, *key))
			buf_printf(&part, "%s: %s\n", *key,
				   js_dump(a, json_object_get(package, *key)));
	return buf_text(&part);
}

static const struct shared_file {
	const char *name;
	const char *(*runners_part)(struct arena *a, const char *text);
} SHARED_FILES[] = {
	{CONFTEST, conftest_part},	{"pyproject.toml", pytest_sections},
	{"setup.cfg", pytest_sections}, {"tox.ini", pytest_sections},
	{"package.json", runner_keys},
};

bool path_is_test_settings(const char *path)
{
	return path_matches_any(WHOLE_FILES, path);
}

static bool read_part(const struct repo *repo, const char *commit, const char *path,
		      const struct shared_file *file, const char **part, struct err *e)
{
	struct blob *blob;

	if (!git_read_files(repo, commit, ARGV(path), &blob, e))
		return false;
	*part = file->runners_part(repo->arena, str_or(blob->text, ""));
	return true;
}

bool test_settings_change(const struct repo *repo, const char *trunk, const char *candidate,
			  const char *path, bool *changed, struct err *e)
{
	const char *before, *after;

	*changed = path_is_test_settings(path);
	for (size_t i = 0; i < COUNT_OF(SHARED_FILES); i++) {
		if (!str_equal(path_base(path), SHARED_FILES[i].name))
			continue;
		if (!read_part(repo, trunk, path, &SHARED_FILES[i], &before, e) ||
		    !read_part(repo, candidate, path, &SHARED_FILES[i], &after, e))
			return false;
		*changed = !str_equal(before, after);
	}
	return true;
}
