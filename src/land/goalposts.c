#include "land/goalposts.h"

#include <sys/stat.h>

#include "base/path.h"
#include "land/autorun.h"
#include "land/redefinition.h"
#include "land/test_settings.h"
#include "plan/claims.h"

/* All these lists are read as .gitignore would read them. */
static const char *const CI_AND_AGENT_SETTINGS[] = {
	".github/workflows",
	".github/actions",
	"CODEOWNERS",
	".gitlab-ci.yml",
	".gitlab/ci",
	".circleci",
	".ci",
	".travis.yml",
	"Jenkinsfile",
	"azure-pipelines.yml",
	".buildkite",
	"bitbucket-pipelines.yml",
	".drone.yml",
	".woodpecker",
	".woodpecker.yml",
	".forgejo/workflows",
	".gitea/workflows",
	".husky",
	".githooks",
	".pre-commit-config.yaml",
	"lefthook.yml",
	".gitmodules",
	".lfsconfig",
	"/.worktreeinclude",
	".envrc",
	".vscode/tasks.json",
	"CLAUDE.md",
	"CLAUDE.local.md",
	"AGENTS.md",
	"AGENTS.override.md",
	"GEMINI.md",
	".claude",
	".codex",
	".gemini",
	".agents",
	".mcp.json",
	".cursor",
	".cursorrules",
	".opencode",
	"opencode.json",
	"opencode.jsonc",
	".github/copilot-instructions.md",
	".github/instructions",
	".github/agents",
	".github/hooks",
	".github/copilot",
	".github/extensions",
	".github/mcp.json",
	".github/lsp.json",
	".github/skills",
	NULL,
};

static const char *const TESTS[] = {
	"test",	     "tests",	 "Tests",     "spec",	   "__tests__", "__snapshots__", "testdata",
	"e2e",	     "/t",	 "test.*",    "tests.*",   "test_*",	"test-*",	 "*_test.*",
	"*_tests.*", "*-test.*", "*-tests.*", "*.test.*",  "*_spec.*",	"*.spec.*",	 "*Test.*",
	"*Tests.*",  "*.bats",	 "run-tests", "runtests*", "check*.sh", "verify*.sh",	 NULL,
};

static const char *const BUILD_FILES[] = {
	"Makefile",
	"makefile",
	"GNUmakefile",
	"*.mk",
	"Makefile.am",
	"configure",
	"configure.ac",
	"CMakeLists.txt",
	"*.cmake",
	"meson.build",
	"BUILD",
	"*.bazel",
	"*.bzl",
	"package.json",
	"package-lock.json",
	"yarn.lock",
	"pnpm-lock.yaml",
	"tsconfig.json",
	"Cargo.toml",
	"Cargo.lock",
	"build.rs",
	"go.mod",
	"go.sum",
	"pyproject.toml",
	"setup.py",
	"setup.cfg",
	"tox.ini",
	"requirements*.txt",
	"pom.xml",
	"*.gradle",
	"*.gradle.kts",
	"Gemfile",
	"Rakefile",
	"mix.exs",
	"justfile",
	"Dockerfile",
	NULL,
};

/* By extension. */
static const char *const LANGUAGES[] = {
	"bash", "bats", "c",	  "cc",	  "cjs",   "clj", "cljs",  "cpp",  "cr",  "cs",
	"cts",	"cu",	"cxx",	  "dart", "el",	   "elm", "erl",   "exs",  "f90", "feature",
	"fs",	"go",	"groovy", "hs",	  "java",  "jl",  "js",	   "jsx",  "kt",  "lua",
	"m",	"mjs",	"ml",	  "mm",	  "mts",   "nim", "php",   "phpt", "pl",  "ps1",
	"py",	"R",	"r",	  "rb",	  "robot", "rs",  "scala", "sh",   "sol", "swift",
	"t",	"tcl",	"ts",	  "tsx",  "vb",	   "vim", "zig",   "zsh",  NULL,
};

bool path_is_test(const char *path)
{
	return path_matches_any(TESTS, path) || path_is_test_settings(path) ||
	       str_equal(path_base(path), CONFTEST);
}

struct commit_files {
	const struct repo *repo;
	const char *commit;
};

static bool read_file(void *context, const char *path, const char **text, struct err *e)
{
	const struct commit_files *files = context;
	struct blob *blob;

	if (!git_read_files(files->repo, files->commit, ARGV(path), &blob, e))
		return false;
	*text = blob->text;
	return true;
}

static bool reach_in(const struct repo *repo, const char *commit, const strv *checks,
		     struct reach *reach, struct err *e)
{
	return reach_of_checks(repo->arena, checks, read_file, &(struct commit_files){repo, commit},
			       reach, e);
}

/* `blobs` are the scripts as trunk has them, so that one reached through a link is known too. */
static bool is_script(const strv *scripts, const struct blob *blobs,
		      const struct file_change *change)
{
	for (size_t i = 0; i < scripts->len; i++) {
		const char *script = scripts->items[i];
		bool is_link =
			change->old_mode == GIT_MODE_LINK || change->new_mode == GIT_MODE_LINK;

		if (path_matches(script, change->path) ||
		    (is_link && path_within(script, change->path)) ||
		    (str_equal(blobs[i].oid, change->old_oid) && *blobs[i].text))
			return true;
	}
	return false;
}

/* Any other file among the tests is data, which trunk's tests must still be run on. */
static bool is_test_code(const struct file_change *change)
{
	const char *dot = strrchr(path_base(change->path), '.');

	return (dot ? str_index(LANGUAGES, dot + 1) >= 0 : change->new_mode & S_IXUSR) &&
	       path_is_test(change->path);
}

bool goalposts_find(const struct repo *repo, const char *trunk, const char *candidate,
		    const file_change_list *changes, const struct goalpost_rules *rules,
		    struct goalposts *found, struct err *e)
{
	struct arena *a = repo->arena;
	struct reach before;
	struct reach after;
	struct autorun autorun;
	struct reach unasked;
	strv commands = {0};
	struct blob *blobs;

	*found = (struct goalposts){0};
	strv_extend(a, &commands, rules->checks.items);
	strv_extend(a, &commands, ARGV(rules->setup));
	if (!reach_in(repo, trunk, &commands, &before, e) ||
	    !reach_in(repo, candidate, &commands, &after, e) ||
	    !git_read_files(repo, trunk, before.scripts.items, &blobs, e) ||
	    !autorun_find(repo, &autorun, e) ||
	    !reach_in(repo, trunk, &autorun.commands, &unasked, e))
		return false;

	const struct redefinitions redefinitions = redefinitions_between(a, &before, &after);
	vec_each (change, changes) {
		const char *path = change->path;
		enum redefinition redefinition =
			redefinition_by(&redefinitions, path, !change->old_mode);

		if (path_matches_any(BUILD_FILES, path))
			strv_push(a, &found->build_files, path);
		if (claims_name(&rules->claims, path))
			continue;

		bool runs = is_script(&before.scripts, blobs, change);
		bool steers;
		if (!test_settings_change(repo, trunk, candidate, path, &steers, e))
			return false;
		if (runs && !change->old_mode)
			strv_push(a, &found->protected_paths,
				  str_format(a, "%s (new; if it is built, have git ignore it)",
					     path));
		else if (steers || redefinition == CHECK_REPLACED)
			strv_push(a, &found->protected_paths,
				  str_format(a, "%s (what the check runs)", path));
		else if (runs || path_matches_any(CI_AND_AGENT_SETTINGS, path) ||
			 autorun_covers(&autorun, &unasked.scripts, change) ||
			 path_matches_any(rules->protected_globs.items, path))
			strv_push(a, &found->protected_paths, path);
		else if (redefinition == CHECK_EXTENDED ||
			 (change->old_mode ? path_is_test(path)
					   : str_equal(path_base(path), CONFTEST)))
			vec_push(a, &found->tests, *change);
		else if (is_test_code(change))
			vec_push(a, &found->new_tests, *change);
	}
	return true;
}
