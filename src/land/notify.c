#include "land/notify.h"

#include <errno.h>
#include <limits.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fork.h"
#include "base/json.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "land/named_files.h"
#include "run/launchers.h"
#include "store/config.h"
#include "store/consent.h"
#include "store/index.h"
#include "store/mentions.h"

enum {
	VARIABLE_COLUMNS = 2000,
	COMPLAINT_COLUMNS = 200,
};

static const char *const NOTICE_NAMES[] = {NULL, "landed", "failed", "needs-you"};

static const char *fact(const struct datum *facts, const char *key)
{
	return str_or(datum_text(facts, key), "");
}

static strv environment_for(struct arena *a, const struct datum *message)
{
	static const char *const VARIABLES[][2] = {
		{"DACLI_EVENT", "event"},   {"DACLI_PROJECT", "project"},
		{"DACLI_TASK", "id"},	    {"DACLI_TASK_NAME", "task"},
		{"DACLI_TITLE", "title"},   {"DACLI_OUTCOME", "outcome"},
		{"DACLI_REASON", "reason"}, {"DACLI_COMMIT", "commit"},
		{"DACLI_NEXT", "next"},
	};
	strv env = {0};

	strv_extend(a, &env, (const char *const *)environ);
	for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
		env_set(a, &env, VARIABLES[i][0],
			text_excerpt(a, str_of(fact(message, VARIABLES[i][1])), VARIABLE_COLUMNS));
	return env;
}

static bool deliver(const struct workspace *ws, const char *command, enum notice notice,
		    const struct datum *facts, struct err *e)
{
	struct arena *a = ws->arena;
	struct datum *message = datum_object(a);
	json_auto_t *copy = js_parse_object(str_of(datum_json(a, facts)));
	struct proc_result r;

	put_text(message, "event", NOTICE_NAMES[notice]);
	js_copy_members(a, copy, message);

	const struct proc_spec spec = {
		.argv = ARGV("/bin/sh", "-c", command),
		.env = environment_for(a, message).items,
		.cwd = ws->root,
		.input = str_of(str_format(a, "%s\n", datum_json(a, message))),
		.timeout_ms = (int)MIN(config_number(ws, CONFIG_NOTIFY_TIMEOUT) * 1000LL, INT_MAX),
	};
	return proc_run(a, &spec, &r, e) &&
	       (!r.code || err_set(e, ERR_FAILED, "it exited with status %d: %s", r.code,
				   text_excerpt(a, r.err, COMPLAINT_COLUMNS)));
}

static void reap(struct notifier *n, int flags)
{
	for (size_t i = n->count; i-- > 0;)
		if (TEMP_FAILURE_RETRY(waitpid(n->senders[i], NULL, flags)))
			n->senders[i] = n->senders[--n->count];
}

static void warn(const struct workspace *ws, const struct datum *facts, const char *why)
{
	report_warning(ws->report, "the notify command failed for %s: %s", fact(facts, "task"),
		       why);
}

void notifier_send(struct notifier *n, const struct workspace *ws, enum notice notice,
		   const struct datum *facts)
{
	auto_arena struct arena scratch = {0};
	struct workspace view = workspace_in(ws, &scratch);
	struct project project;
	struct err e;

	if (!notice || ws->dry_run || !project_load(&view, fact(facts, "project"), &project, &e) ||
	    !doc_get(&project.doc, NOTIFY_KEY))
		return;
	if (!consent_require(&view, "it runs with your access", &e)) {
		warn(ws, facts, e.text);
		return;
	}
	reap(n, WNOHANG);
	if (n->count == NOTIFY_MAX_AT_ONCE) {
		warn(ws, facts, "too many earlier ones are still running");
		return;
	}
	indexes_close(&view);

	/* Not bound to this process: the time limit must hold even if that is killed. */
	pid_t pid = fork();
	if (pid == 0) {
		fd_keep_only(-1, -1);
		if (!deliver(&view, doc_get(&project.doc, NOTIFY_KEY), notice, facts, &e))
			warn(ws, facts, e.text);
		_exit(EXIT_SUCCESS);
	}
	if (pid < 0)
		warn(ws, facts, strerror(errno));
	else
		n->senders[n->count++] = pid;
}

void notifier_close(struct notifier *n)
{
	reap(n, 0);
}

strv notify_scripts(const struct workspace *ws, const struct project *project, const char *top)
{
	struct arena *a = project->doc.arena;
	const char *line = str_or(doc_get(&project->doc, NOTIFY_KEY), "");
	strv named = paths_mentioned(a, str_of(line));
	strv files = files_named(a, line, ws->root);
	strv patterns = {0};

	vec_each (file, &files)
		launcher_add_file(a, top, *file, &patterns);
	/* These need not be there yet. */
	vec_each (path, &named) {
		const char *clean = path_clean(a, *path);

		if (clean && *clean != '/' && !str_equal(clean, "."))
			strv_push(a, &patterns, str_format(a, "/%s", clean));
	}
	return patterns;
}
