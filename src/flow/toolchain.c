#include "flow/toolchain.h"

#include "base/text.h"
#include "git/branch.h"
#include "land/detect.h"
#include "team/shortcut.h"

static const char *const PURPOSES[] = {"build", "test", "coverage", NULL};

/* By how the test command starts. None runs the tests, which are meant to fail at first. */
static const struct {
	const char *test, *build;
} BUILDS[] = {
	{"make ", "make"},
	{"cargo ", "cargo build"},
	{"go ", "go build ./..."},
	{"npm ", "npm run build --if-present"},
	{"pnpm ", "pnpm run --if-present build"},
	{"python3 ", "python3 -m compileall -q -x '/[.]' ."},
	{"pytest", "python3 -m compileall -q -x '/[.]' ."},
	{"cmake ", "cmake -B build && cmake --build build"},
	{"meson ", "meson setup build && meson compile -C build"},
	{"mvn ", "mvn -B compile"},
	{"./gradlew ", "./gradlew assemble"},
	{"mix ", "mix compile"},
};

struct lookup {
	const struct workspace *ws;
	const struct actor *actor;
	const struct project *project;
};

static bool from_shortcut(const struct lookup *l, const char *name, const char **command,
			  struct err *e)
{
	struct arena *a = l->ws->arena;
	struct shortcut s;

	if (!shortcut_load(l->ws, name, &s, e))
		return e->kind == ERR_NOT_FOUND;
	if (!shortcut_permit(a, &s, l->actor, false, e) ||
	    !shortcut_expand(a, &s, &(strv){0}, command, e))
		return false;
	if (s.dir)
		*command = str_format(a, "(cd ./%s || exit; eval %s)", text_shell_word(a, s.dir),
				      text_shell_word(a, *command));
	return true;
}

static bool usual_test(const struct lookup *l, const char **command, struct err *e)
{
	struct repo repo;
	struct branch trunk;

	*command = str_or(doc_get(&l->project->doc, "test"), doc_get(&l->project->doc, "verify"));
	if (*command)
		return true;
	if (!repo_open(l->ws->arena, l->ws->root, &repo, e) ||
	    !trunk_find(&repo, doc_get(&l->project->doc, "landing.base"), &trunk, e))
		return e->kind == ERR_NOT_FOUND;
	return detect_check(&repo, trunk.commit, command, e);
}

static bool usual_build(const struct lookup *l, const char **command, struct err *e)
{
	const char *test;

	if (!usual_test(l, &test, e))
		return false;
	for (size_t i = 0; i < COUNT_OF(BUILDS) && !*command; i++)
		if (str_after(test, BUILDS[i].test))
			*command = BUILDS[i].build;
	return true;
}

static bool find_command(const struct lookup *l, const char *purpose, const char **command,
			 struct err *e)
{
	*command = doc_get(&l->project->doc, purpose);
	if (!*command && !from_shortcut(l, purpose, command, e))
		return false;
	if (!*command && str_equal(purpose, "test") && !usual_test(l, command, e))
		return false;
	if (!*command && str_equal(purpose, "build") && !usual_build(l, command, e))
		return false;
	return *command ||
	       err_set(e, ERR_FAILED,
		       "no %s command is known; run `dacli shortcut add %s --effect read --command "
		       "<command>`, or set `%s:` in " WORKSPACE_DIR "/%s",
		       purpose, purpose, purpose, project_path(l->ws->arena, l->project->slug));
}

static const char *purpose_at(const char *text)
{
	for (const char *const *purpose = PURPOSES; *purpose; purpose++)
		if (str_after(str_after(str_after(text, "{{"), *purpose), "}}"))
			return *purpose;
	return NULL;
}

bool toolchain_expand(const struct workspace *ws, const struct actor *actor,
		      const struct project *project, const char *template, const char **command,
		      struct err *e)
{
	const struct lookup lookup = {ws, actor, project};
	struct buf out = {ws->arena};

	while (*template) {
		const char *purpose = purpose_at(template);
		const char *found;

		if (!purpose) {
			buf_putc(&out, *template ++);
			continue;
		}
		if (!find_command(&lookup, purpose, &found, e))
			return false;
		buf_puts(&out, found);
		template += strlen("{{}}") + strlen(purpose);
	}
	*command = buf_text(&out);
	return true;
}
