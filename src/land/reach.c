#include "land/reach.h"

#include <ctype.h>
#include <limits.h>

#include "base/json.h"
#include "base/path.h"
#include "land/makefile.h"
#include "land/shell.h"

enum {
	MAX_DEPTH = 8,
	MAX_TARGETS = 200,
	VALUES_MAX_BYTES = 4 * 1024 * 1024,
	MANNER_MAX_BYTES = 4096,
	MAX_MAKEFILES = 600, /* looked for, under each of make's three names */
};

/* Words that come before the real program. */
static const char *const WRAPPERS[] = {
	"env",	 "exec", "time", "timeout", "nice",   "nohup",	  "command", "stdbuf", "xvfb-run",
	"xargs", "npx",	 "uv",	 "poetry",  "pipenv", "bundle",	  "run",     "if",     "then",
	"else",	 "elif", "do",	 "while",   "until",  "valgrind", "!",	     "{",      NULL,
};
/* Their options whose value is the next word. */
static const char *const WRAPPER_OPTIONS[] = {"-u", "--unset", "-s", "--signal", "--with", NULL};
static const char *const SHELLS[] = {"sh", "bash", "dash", "zsh", "ksh", "ash", NULL};
/* Compared without a version, so python3.12 is python. */
static const char *const INTERPRETERS[] = {
	"python", "pypy", "node",   "nodejs",  "deno",	"ruby", "perl",	   "php",  "lua", "tclsh",
	"bats",	  "tsx",  "source", "ts-node", "julia", "fish", "Rscript", "pwsh", "",	  NULL,
};
/* Their script follows -f, and their other files are input. */
static const char *const TEXT_TOOLS[] = {"sed", "awk", "gawk", "mawk", NULL};
static const char *const PACKAGE_TOOLS[] = {"npm", "yarn", "pnpm", "bun", NULL};

struct followed {
	strv targets;	  /* each once */
	size_t allowance; /* for the values of variables in their recipes */
};

struct tracer {
	struct arena *arena;
	file_reader *read;
	void *context;
	struct reach *reach;
	/* Apart, so that a long list of sources cannot crowd out what a check names. */
	struct followed named, needed;
	struct map makefiles; /* by path, with those that are not there */
	struct err *e;
};

static bool trace_line(struct tracer *t, const char *line, const char *dir, int depth);

/* NULL outside the repository. "$PWD/x" and its kin are taken to start at `dir`. */
static const char *locate(struct arena *a, const char *dir, const char *word)
{
	auto_arena struct arena scratch = {0};
	const char *slash = strchr(word, '/');

	word = word[0] == '$' && slash ? slash + 1 : word;
	if (!dir || word[0] == '/')
		return NULL;

	const char *path = path_clean(&scratch, path_join(&scratch, dir, word));
	return path && strlen(path) < PATH_MAX ? str_dup(a, str_of(path)) : NULL;
}

static void add_script(struct tracer *t, const char *dir, const char *word)
{
	const char *path = word ? locate(t->arena, dir, word) : NULL;

	if (path && !str_equal(path, "."))
		strv_push(t->arena, &t->reach->scripts, path);
}

static void add_step(struct tracer *t, const char *file, const char *text)
{
	vec_push(t->arena, &t->reach->steps, {file, str_dup(t->arena, str_of(text))});
}

static bool is_new_target(struct tracer *t, const char *file, const char *target, bool named)
{
	const char *key = str_format(t->arena, "%s:%s", file, str_or(target, ""));
	strv *followed = named ? &t->named.targets : &t->needed.targets;

	if (followed->len >= MAX_TARGETS || strv_has(followed, key))
		return false;
	strv_push(t->arena, followed, key);
	return true;
}

/* The value in "-C x", "-Cx", "--long x" or "--long=x", with *args left on its word; or NULL. */
static const char *take_option(const char ***args, const char *letter, const char *name)
{
	const char *word = **args;
	const char *after_name = str_after(word, name);

	if (str_equal(word, letter) || str_equal(word, name))
		return (*args)[1] ? *++*args : NULL;
	return after_name ? str_after(after_name, "=") : str_after(word, letter);
}

struct makefile {
	const char *path, *text;
	struct map variables;
};

static bool trace_target(struct tracer *t, const struct makefile *file, const char *dir,
			 const char *target, bool named, int depth)
{
	auto_arena struct arena scratch = {0};

	if (!is_new_target(t, file->path, target, named))
		return true;

	struct make_rule rule = makefile_rule(&scratch, file->text, target);
	vec_each (line, &rule.recipe) {
		const char *expanded =
			makefile_expand(&scratch, &file->variables, &rule, *line,
					named ? &t->named.allowance : &t->needed.allowance);

		if (named)
			add_step(t, file->path, *line);
		/* Its program may be a variable. Those in arguments grow with a project. */
		if (named && **line == '$')
			add_step(t, file->path,
				 str_dup(&scratch,
					 (struct str){expanded, strcspn(expanded, " \t")}));
		if (!trace_line(t, expanded, dir, depth + 1))
			return false;
	}

	/* A target that only gathers others means what they mean. */
	bool gathers = named && !rule.recipe.len;
	vec_each (needed, &rule.prerequisites) {
		if (gathers)
			add_step(t, file->path, *needed);
		if (!trace_target(t, file, dir, *needed, gathers, depth))
			return false;
	}
	return true;
}

/* What decides how every recipe of the file is run, and whether its failure counts. */
static const char *manner_of(struct arena *a, const struct makefile *file)
{
	return str_format(a, "%s%s%s",
			  makefile_expand(a, &file->variables, &(struct make_rule){0},
					  "$(SHELL) $(.SHELLFLAGS) $(MAKEFLAGS)",
					  &(size_t){MANNER_MAX_BYTES}),
			  strstr(file->text, ".IGNORE") ? " .IGNORE" : "",
			  strstr(file->text, ".ONESHELL") ? " .ONESHELL" : "");
}

/* Reads each only once. *found is left alone if there is none. */
static bool find_makefile(struct tracer *t, const char *path, struct makefile **found)
{
	struct makefile *file = map_get(&t->makefiles, path);

	if (!file && path && t->makefiles.len < MAX_MAKEFILES) {
		file = arena_new(t->arena, struct makefile);
		file->path = path;
		map_put(&t->makefiles, path, file);
		if (!t->read(t->context, path, &file->text, t->e))
			return false;
		file->variables = makefile_variables(t->arena, file->text);
		if (file->text)
			add_step(t, path, manner_of(t->arena, file));
	}
	if (file && file->text)
		*found = file;
	return true;
}

static bool trace_make(struct tracer *t, const char **args, const char *dir, int depth)
{
	struct makefile *file = NULL;
	const char *chosen = NULL;
	strv targets = {0};

	for (; *args; args++) {
		const char *folder = take_option(&args, "-C", "--directory");
		const char *named = folder ? NULL : take_option(&args, "-f", "--file");

		if (folder)
			dir = locate(t->arena, dir, folder);
		else if (named)
			chosen = named;
		else if (**args != '-' && !strchr(*args, '=') && !isdigit((unsigned char)**args))
			strv_push(t->arena, &targets, *args);
	}
	for (const char *const *name = makefile_names; *name && !file; name++)
		if (!find_makefile(t, locate(t->arena, dir, str_or(chosen, *name)), &file))
			return false;
	if (!file)
		return true;
	if (!targets.len)
		vec_push(t->arena, &targets, NULL);
	vec_each (target, &targets)
		if (!trace_target(t, file, dir, *target, true, depth))
			return false;
	return true;
}

static bool trace_package_script(struct tracer *t, const char **args, const char *dir, int depth)
{
	const char *text = NULL;

	for (; *args && (**args == '-' || str_index(ARGV("run", "run-script"), *args) >= 0);
	     args++) {
		const char *folder = take_option(&args, "-C", "--prefix");

		dir = folder ? locate(t->arena, dir, folder) : dir;
	}

	const char *path = locate(t->arena, dir, "package.json");
	if (!*args || !path || !is_new_target(t, path, *args, true))
		return true;
	if (!t->read(t->context, path, &text, t->e))
		return false;

	struct str source = str_without_bom(str_of(text));
	json_auto_t *package = json_loadb(source.ptr, source.len, 0, NULL);
	for (const char *const *when = ARGV("pre", "", "post"); *when; when++) {
		const char *script = js_get(json_object_get(package, "scripts"),
					    str_format(t->arena, "%s%s", *when, *args));

		if (!script)
			continue;
		add_step(t, path, script);
		if (!trace_line(t, script, dir, depth + 1))
			return false;
	}
	return true;
}

static bool trace_interpreter(struct tracer *t, const struct simple_command *command,
			      const char **args, bool is_shell, const char *dir, int depth)
{
	for (; *args && **args == '-'; args++) {
		bool is_short = (*args)[1] != '-';

		if (is_shell && is_short && strchr(*args, 'c'))
			return !args[1] || trace_line(t, args[1], dir, depth + 1);
		/* What follows is code or a module, and the rest its arguments. */
		if (!is_shell && str_index(ARGV("-c", "-e", "-m", "-p", "--eval"), *args) >= 0)
			return true;
		if (args[1] && is_short &&
		    (is_shell ? str_ends(*args, "o")
			      : str_index(ARGV("-I", "-W", "-X"), *args) >= 0))
			args++;
	}
	add_script(t, dir, *args ? *args : command->input);
	return true;
}

static void trace_text_tool(struct tracer *t, const char **args, const char *dir)
{
	for (; *args; args++) {
		/* As in `sed -nf`. */
		const char *letters = str_after(*args, "-");
		bool ends_in_f = letters && str_equal(letters + strspn(letters, "nErsuz"), "f");

		add_script(t, dir, ends_in_f ? args[1] : take_option(&args, "-f", "--file"));
	}
}

static bool precedes_program(const char *word)
{
	size_t name_len = strcspn(word, "=/");

	return word[name_len] == '=' || word[0] == '-' || str_index(WRAPPERS, word) >= 0 ||
	       str_equal(word, "/usr/bin/env") ||
	       (isdigit((unsigned char)word[0]) && !word[name_len]);
}

static const char *program_name(struct arena *a, const char *word)
{
	struct str name = str_of(path_base(word));

	while (name.len && strchr("0123456789.", name.ptr[name.len - 1]))
		name.len--;
	return str_dup(a, name);
}

static bool trace_command(struct tracer *t, const struct simple_command *command, const char **dir,
			  int depth)
{
	const char **word = command->words.items;

	while (*word && precedes_program(*word))
		word += word[1] && str_index(WRAPPER_OPTIONS, *word) >= 0 ? 2 : 1;
	if (!*word)
		return true;

	/* The name of "." is empty. */
	const char *name = program_name(t->arena, *word);
	bool is_shell = str_index(SHELLS, name) >= 0;
	if (str_equal(name, "cd")) {
		*dir = word[1] ? locate(t->arena, *dir, word[1]) : NULL;
		return true;
	}
	add_script(t, *dir, *word);
	if (str_equal(name, "make") || str_equal(name, "gmake"))
		return trace_make(t, word + 1, *dir, depth);
	if (str_index(PACKAGE_TOOLS, name) >= 0)
		return trace_package_script(t, word + 1, *dir, depth);
	if (is_shell || str_index(INTERPRETERS, name) >= 0)
		return trace_interpreter(t, command, word + 1, is_shell, *dir, depth);
	if (str_index(TEXT_TOOLS, name) >= 0)
		trace_text_tool(t, word + 1, *dir);
	return true;
}

static bool trace_line(struct tracer *t, const char *line, const char *dir, int depth)
{
	auto_arena struct arena scratch = {0};
	simple_command_list commands =
		depth < MAX_DEPTH ? shell_split(&scratch, line) : (simple_command_list){0};
	const char *current = dir;

	vec_each (command, &commands) {
		const char *original = dir;

		/* A cd may have been inside a subshell, so both places are possible. */
		if (!str_equal(current, dir) && !trace_command(t, command, &original, depth))
			return false;
		if (!trace_command(t, command, &current, depth))
			return false;
	}
	return true;
}

bool reach_of_checks(struct arena *a, const strv *checks, file_reader *read, void *context,
		     struct reach *reach, struct err *e)
{
	struct tracer tracer = {a,
				read,
				context,
				reach,
				.named.allowance = VALUES_MAX_BYTES,
				.needed.allowance = VALUES_MAX_BYTES,
				.makefiles = {a},
				.e = e};

	*reach = (struct reach){0};
	vec_each (check, checks)
		if (!trace_line(&tracer, *check, ".", 0))
			return false;
	reach->scripts = strv_distinct(a, &reach->scripts);
	return true;
}
