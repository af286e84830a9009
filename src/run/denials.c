#include "run/denials.h"

#include <ctype.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "git/includes.h"
#include "run/transcript_reader.h"

enum {
	MAX_DENIALS = 5,
	MAX_LOOKS = 500,
	TAIL_BYTES = 16 * 1024,
};

static const char *const WRITING[] = {"read-only file", "EROFS",	"cannot create",
				      "cannot touch",	"can't create", "cannot remove",
				      "mkdir",		"for writing",	NULL};
static const char *const REFUSED[] = {"permission denied", "EACCES", NULL};
static const char *const MISSING[] = {"no such file", "ENOENT", "not found",
				      "not exist",    "cannot", "failed to",
				      "could not",    "can't",	NULL};
static const char *const UNSET[] = {"not set",	 "unset",      "unbound",  "not defined",
				    "undefined", "be set",     "KeyError", "required",
				    "missing",	 "NotPresent", NULL};

#define NOT_INCLUDED "missing"

struct search {
	const struct workspace *ws;
	const char *root; /* of the operator's checkout */
	const struct launch_plan *plan;
	struct arena *arena;
	denial_list found;
	int looks;
};

static bool says(const char *line, const char *const *phrases)
{
	for (; *phrases; phrases++)
		if (strcasestr(line, *phrases))
			return true;
	return false;
}

static void add(struct search *s, const struct denial *denial)
{
	vec_each (earlier, &s->found)
		if (str_equal(earlier->subject, denial->subject))
			return;
	if (s->found.len < MAX_DENIALS)
		vec_push(s->arena, &s->found, *denial);
}

/* The operator's path that `named` stands for, or NULL if it is the run's own. */
static const char *outside(const struct search *s, const char *named)
{
	const char *home = env_get(&s->plan->env, "HOME");
	const char *path = *named == '~' ? str_format(s->arena, "%s%s", home, named + 1) : named;
	const char *real = fs_realpath(s->arena, path);

	path = path_clean(s->arena, path);
	if (!path || path_within(path, s->plan->cwd) || path_within(path, "/proc") ||
	    path_within(path, "/dev"))
		return NULL;
	if (!path_within(path, home))
		return path;
	if (real)
		return path_within(real, home) ? NULL : real;
	return str_format(s->arena, "%s%s", env_home(), path + strlen(home));
}

static bool is_program(const char *path)
{
	return fs_is_file(path) && access(path, X_OK) == 0;
}

/* False if there is no such path, so that a shorter reading of the name is worth a try. */
static bool consider_path(struct search *s, const char *line, const char *named)
{
	const char *path = s->looks++ < MAX_LOOKS ? outside(s, named) : NULL;
	const char *real = path ? fs_realpath(s->arena, path) : NULL;
	bool to_write = says(line, WRITING);
	struct denial denial;

	if (!path)
		return true;
	/* A file that could not be made: its folder is what was denied. */
	if (!real && (to_write || says(line, REFUSED))) {
		real = fs_realpath(s->arena, path_dir(s->arena, path));
		to_write = true;
	}
	if (!real)
		return false;
	/* Landlock refuses a write as it does a read. A program that is named did not write. */
	if (plan_access(s->plan, real) == ACCESS_READ) {
		if (is_program(real))
			return true;
		to_write = to_write || says(line, REFUSED);
	}
	if (access_denied(s->ws, s->plan, real, to_write, &denial) &&
	    (denial.remedy || to_write || says(line, MISSING) || says(line, REFUSED)))
		add(s, &denial);
	return true;
}

static void find_paths(struct search *s, const char *line)
{
	for (const char *at = line; (at = strpbrk(at, "/~")); at++) {
		bool starts = at == line || strchr(" \t'\"`=([<\x98", at[-1]) ||
			      (at - line >= 7 && str_after(at - 7, "file://"));
		if (!starts || (*at == '~' && at[1] != '/') || !at[1] ||
		    isspace((unsigned char)at[1]))
			continue;

		/* A name may hold blanks, or end where the sentence goes on. */
		const char *closing_quote = strstr(at, "\xe2\x80\x99");
		size_t longest = strcspn(at, "'\"`:\\");
		if (closing_quote)
			longest = MIN(longest, (size_t)(closing_quote - at));

		size_t word = MIN(longest, strcspn(at, " \t\r,;)]>"));
		word -= at[word - 1] == '.';

		/* After a program come its arguments, as in the `/bin/mkdir -p` of configure. */
		const char *first = str_dup(s->arena, (struct str){at, word});
		if (word == longest || is_program(first) ||
		    !consider_path(s, line, str_dup(s->arena, (struct str){at, longest})))
			consider_path(s, line, first);
	}
}

/* `path` is relative, and starts with the folder that a package manager fills. */
static void consider_installed(struct search *s, const char *path)
{
	struct arena *a = s->arena;
	const char *folder = str_dup(a, (struct str){path, strcspn(path, "/")});

	if (s->looks++ < MAX_LOOKS && fs_exists(path_join(a, s->root, path)) &&
	    !fs_exists(path_join(a, s->plan->cwd, folder)))
		add(s, &(struct denial){folder, NOT_INCLUDED,
					str_format(a, "echo %s >>%s", folder,
						   text_shell_word(a, path_join(a, s->root,
										INCLUDES_FILE)))});
}

static void find_node_package(struct search *s, const char *line)
{
	const char *error = strstr(line, "Cannot find ");
	const char *name = str_or(str_after(error, "Cannot find module '"),
				  str_after(error, "Cannot find package '"));
	int len = name ? (int)strcspn(name, "'/") : 0;

	if (len && *name != '.')
		consider_installed(s, str_format(s->arena, "node_modules/%.*s", len, name));
}

/* As shells, env and make report a program that is not on PATH. */
static void find_program(struct search *s, const char *line)
{
	static const char *const ENDINGS[] = {": not found", ": command not found",
					      ": No such file or directory", ": Permission denied"};

	for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
		const char *end = strstr(line, ENDINGS[i]);
		const char *start = end;

		while (start && start > line && start[-1] != ' ')
			start--;

		const char *name =
			end ? str_dup(s->arena, (struct str){start, (size_t)(end - start)}) : "";
		const char *program = path_is_name(name) ? proc_find(s->arena, name) : NULL;
		if (program)
			consider_path(s, line, program);
		else if (path_is_name(name))
			consider_installed(s, path_join(s->arena, "node_modules/.bin", name));
		else if (str_after(name, ".venv/bin/") || str_after(name, "venv/bin/"))
			consider_installed(s, name);
	}
}

static void find_variables(struct search *s, const char *line)
{
	for (const char *at = line; *at; at++) {
		size_t len = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
		struct denial denial;

		if (len > 1 && !isalpha((unsigned char)at[len]) &&
		    access_dropped(s->plan, str_dup(s->arena, (struct str){at, len}), &denial))
			add(s, &denial);
		at += len ? len - 1 : 0;
	}
}

denial_list denials_find(const struct runner *runner, const struct launch_plan *plan,
			 const char *output)
{
	struct search s = {runner->ws, runner->repo.root, plan, plan->arena};
	strv lines = strv_split(s.arena, output, '\n');
	struct denial denial;

	if (plan->unconfined || runner->caller->task_id)
		return s.found;
	vec_each (line, &lines) {
		find_paths(&s, *line);
		find_program(&s, *line);
		find_node_package(&s, *line);
		/* Python's traceback does not name the folder in which its locks live. */
		if (strstr(*line, "_multiprocessing.SemLock") &&
		    access_lacks_shared_memory(plan, &denial))
			add(&s, &denial);
		if (says(*line, UNSET))
			find_variables(&s, *line);
	}
	return s.found;
}

const struct denial *denials_not_included(const denial_list *denials)
{
	vec_each (denial, denials)
		if (str_equal(denial->state, NOT_INCLUDED))
			return denial;
	return NULL;
}

void denials_report(const struct workspace *ws, const denial_list *denials)
{
	vec_each (denial, denials)
		if (denial->remedy)
			report_warning(ws->report, "%s is %s in the sandbox; to allow it: %s",
				       denial->subject, denial->state, denial->remedy);
		else
			report_warning(ws->report,
				       "%s is %s in the sandbox, and should stay so: %s",
				       denial->subject, denial->state, denial->why_not);
}

void denials_report_log(const struct runner *runner, const struct launch_plan *plan,
			const char *log)
{
	struct err unreadable;
	struct str end;
	bool cut;

	if (!log_read_end(plan->arena, log, TAIL_BYTES, &end, &cut, &unreadable) || !end.len)
		return;

	denial_list denials = denials_find(runner, plan, text_repair(plan->arena, end));
	denials_report(runner->ws, &denials);
}
