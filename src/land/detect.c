#include "land/detect.h"

#include "base/json.h"
#include "git/objects.h"
#include "land/makefile.h"

/* Tried in order, after make and package.json. A marker is text that the file must hold. */
static const struct {
	const char *file, *marker, *command;
} CONVENTIONS[] = {
	{"Cargo.toml", "", "cargo test"},
	{"go.mod", "", "go test ./..."},
	{"pytest.ini", "", "python3 -m pytest"},
	{"conftest.py", "", "python3 -m pytest"},
	{"tests/conftest.py", "", "python3 -m pytest"},
	{"pyproject.toml", "pytest", "python3 -m pytest"},
	{"setup.cfg", "pytest", "python3 -m pytest"},
	{"tox.ini", "pytest", "python3 -m pytest"},
	{"scripts/test", "#!", "scripts/test"},
	{"script/test", "#!", "script/test"},
	{"CMakeLists.txt", "enable_testing",
	 "cmake -B build && cmake --build build && ctest --test-dir build --no-tests=error"},
	{"CMakeLists.txt", "CTest",
	 "cmake -B build && cmake --build build && ctest --test-dir build --no-tests=error"},
	{"meson.build", "test(", "meson setup build && meson test -C build"},
	{"pom.xml", "", "mvn -B test"},
	{"gradlew", "", "./gradlew test"},
	{"mix.exs", "", "mix test"},
	{".rspec", "", "bundle exec rspec"},
	{"pyproject.toml", "", "python3 -m pytest"},
	{"setup.py", "", "python3 -m pytest"},
};

static bool detect_make(const struct repo *repo, const char *commit, const char **command,
			struct err *e)
{
	struct blob *files;
	size_t first = 0;

	if (!git_read_files(repo, commit, makefile_names, &files, e))
		return false;
	while (makefile_names[first + 1] && !files[first].text)
		first++;
	for (const char *const *target = ARGV("test", "check"); *target && !*command; target++)
		if (makefile_rule(repo->arena, files[first].text, *target).exists)
			*command = str_format(repo->arena, "make %s", *target);
	return true;
}

static bool detect_node(const struct repo *repo, const char *commit, const char **command,
			struct err *e)
{
	enum {
		PACKAGE,
		PNPM,
		YARN,
		NPM
	};
	struct blob *files;

	if (!git_read_files(
		    repo, commit,
		    ARGV("package.json", "pnpm-lock.yaml", "yarn.lock", "package-lock.json"),
		    &files, e))
		return false;

	struct str text = str_without_bom(str_of(files[PACKAGE].text));
	json_auto_t *package = json_loadb(text.ptr, text.len, 0, NULL);
	const char *script = js_get(json_object_get(package, "scripts"), "test");
	if (!script || strstr(script, "no test specified"))
		return true;

	/* A clean checkout has no node_modules. */
	const char *tool = files[PNPM].text ? "pnpm" : "npm";
	const char *install =
		files[NPM].text && !files[PNPM].text && !files[YARN].text ? "ci" : "install";
	tool = files[YARN].text ? "yarn" : tool;
	*command = json_object_size(json_object_get(package, "dependencies")) ||
				   json_object_size(json_object_get(package, "devDependencies"))
			   ? str_format(repo->arena, "%s %s && %s test", tool, install, tool)
			   : str_format(repo->arena, "%s test", tool);
	return true;
}

static bool detect_convention(const struct repo *repo, const char *commit, const char **command,
			      struct err *e)
{
	struct blob *files;
	strv paths = {0};

	for (size_t i = 0; i < COUNT_OF(CONVENTIONS); i++)
		strv_push(repo->arena, &paths, CONVENTIONS[i].file);
	if (!git_read_files(repo, commit, paths.items, &files, e))
		return false;
	for (size_t i = 0; i < COUNT_OF(CONVENTIONS) && !*command; i++)
		if (files[i].text && strstr(files[i].text, CONVENTIONS[i].marker))
			*command = CONVENTIONS[i].command;
	return true;
}

bool detect_check(const struct repo *repo, const char *commit, const char **command, struct err *e)
{
	*command = NULL;
	return detect_make(repo, commit, command, e) &&
	       (*command || detect_node(repo, commit, command, e)) &&
	       (*command || detect_convention(repo, commit, command, e));
}
