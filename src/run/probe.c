#include "run/probe.h"

#include <ctype.h>

#include "base/clock.h"
#include "base/text.h"
#include "run/login.h"
#include "run/trial.h"

enum {
	DEFAULT_TIMEOUT_S = 3,
	STARTUP_TIMEOUT_S = 30,
	DETAIL_COLUMNS = 200,
};

const char *const probe_state_names[] = {"unsupported", "compatible", "incompatible", "transient",
					 NULL};

static struct probe_verdict verdict(enum probe_state state, const char *layer, const char *detail)
{
	return (struct probe_verdict){state, layer, detail, clock_wall_ms() / 1000};
}

static struct probe_verdict unfinished(const struct workspace *ws, const struct err *e)
{
	return verdict(PROBE_TRANSIENT, "startup", str_dup(ws->arena, str_of(e->text)));
}

static struct trial trial_of(const struct launch *launch, const char *const *first,
			     const char *const *then)
{
	struct trial trial = {0};

	strv_extend(launch->adapter.doc.arena, &trial.arguments, first);
	strv_extend(launch->adapter.doc.arena, &trial.arguments, then);
	if (!str_to_int(str_of(adapter_get(&launch->adapter, "probe_timeout_s")), &trial.timeout_s))
		trial.timeout_s = DEFAULT_TIMEOUT_S;
	return trial;
}

static bool is_name_byte(char c)
{
	return isalnum((unsigned char)c) || c == '-' || c == '_';
}

static bool mentions(const char *text, const char *name)
{
	for (const char *at = text; *name && (at = strstr(at, name)); at++)
		if ((at == text || !is_name_byte(at[-1])) && !is_name_byte(at[strlen(name)]))
			return true;
	return false;
}

const char *probe_version(const struct workspace *ws, const struct launch *launch)
{
	const char *flag = str_or(adapter_get(&launch->adapter, "version_flag"), "--version");
	struct trial trial = trial_of(launch, ARGV(flag), NULL);
	struct err silent;

	if (!trial_run(ws, launch, &trial, &silent) || trial.code)
		return NULL;

	strv lines = strv_split(ws->arena, trial.output, '\n');
	vec_each (line, &lines)
		if (strpbrk(*line, "0123456789") && !str_after(*line, "WARNING"))
			return text_excerpt(ws->arena, str_of(*line), DETAIL_COLUMNS);
	return NULL;
}

/* Why the installed version will not do, or NULL. */
static const char *too_old(const struct workspace *ws, const struct launch *launch)
{
	const char *least = adapter_get(&launch->adapter, "min_version");
	const char *version = least ? probe_version(ws, launch) : NULL;
	const char *number = version ? strpbrk(version, "0123456789") : NULL;

	return number && strverscmp(number, least) < 0
		       ? str_format(ws->arena, "%s is older than %s", version, least)
		       : NULL;
}

/* Without their values. */
static strv flags_among(struct arena *a, const strv *arguments)
{
	strv flags = {0};

	vec_each (word, arguments)
		if (**word == '-' && (*word)[strspn(*word, "-")])
			strv_push(a, &flags, str_dup(a, (struct str){*word, strcspn(*word, "=")}));
	return flags;
}

static const char *last_words(struct arena *a, const struct trial *trial)
{
	strv lines = strv_split(a, trial->output, '\n');

	return lines.len ? text_excerpt(a, str_of(lines.items[lines.len - 1]), DETAIL_COLUMNS)
			 : "(no output)";
}

/* A failure alone proves nothing: a script may only be missing its task. It must blame a flag. */
static struct probe_verdict judge_failure(struct arena *a, const struct trial *trial,
					  const strv *flags)
{
	strv lines = strv_split(a, trial->output, '\n');

	vec_each (line, &lines) {
		bool blames =
			strcasestr(*line, "unknown argument") != NULL; /* yargs drops dashes */

		vec_each (flag, flags)
			blames = blames || mentions(*line, *flag);
		if (blames && trial->code)
			return verdict(PROBE_INCOMPATIBLE, "arguments",
				       text_excerpt(a, str_of(*line), DETAIL_COLUMNS));
	}
	return verdict(PROBE_UNSUPPORTED, NULL,
		       str_format(a, "it exited with status %d without naming a flag: %s",
				  trial->code, last_words(a, trial)));
}

/* Many programs print their help whatever else they are given, so a made-up flag is the control. */
static struct probe_verdict judge_help(const struct workspace *ws, const struct launch *launch,
				       const strv *arguments, const char *help)
{
	struct trial control =
		trial_of(launch, arguments->items, ARGV("--dacli-no-such-flag", "--help"));
	strv flags = flags_among(ws->arena, arguments);
	struct err e;

	if (!trial_run(ws, launch, &control, &e))
		return unfinished(ws, &e);
	if (control.code)
		return verdict(PROBE_COMPATIBLE, NULL,
			       "it takes its flags, and rejects a made-up one");
	vec_each (flag, &flags)
		if (!mentions(help, *flag))
			return verdict(PROBE_UNSUPPORTED, NULL,
				       str_format(ws->arena,
						  "it takes any flag beside --help, and its help "
						  "does not mention %s",
						  *flag));
	return verdict(PROBE_COMPATIBLE, NULL, "its help mentions each of its flags");
}

struct probe_verdict probe_arguments(const struct workspace *ws, const struct launch *launch)
{
	struct adapter promptless = launch->adapter;
	strv expected = adapter_items(&promptless, "probe_expect");
	const char *outdated = too_old(ws, launch);
	struct err e;

	promptless.mode = INVOKE_STDIN;
	strv arguments = adapter_arguments(&promptless, launch->grant, "dacli-probe", false);
	strv flags = flags_among(ws->arena, &arguments);
	struct trial trial =
		trial_of(launch, arguments.items, expected.len ? NULL : ARGV("--help"));

	if (outdated)
		return verdict(PROBE_INCOMPATIBLE, "version", outdated);
	if (!flags.len)
		return verdict(PROBE_UNSUPPORTED, NULL, "it is given no flags to check");
	if (!trial_run(ws, launch, &trial, &e))
		return unfinished(ws, &e);
	vec_each (text, &expected)
		if (strstr(trial.output, *text))
			return verdict(
				PROBE_COMPATIBLE, NULL,
				"it takes its flags, and stops for want of a prompt or a login");
	return expected.len || trial.code ? judge_failure(ws->arena, &trial, &flags)
					  : judge_help(ws, launch, &arguments, trial.output);
}

struct probe_verdict probe_startup(const struct workspace *ws, const struct launch *launch)
{
	struct trial trial = {
		adapter_arguments(&launch->adapter, launch->grant, launch->model, false),
		.prompt = "Reply with OK.",
		.until = "\"turn.started\"",
		.timeout_s = STARTUP_TIMEOUT_S,
	};
	struct err e;

	if (login_needs_refresh(&launch->adapter))
		return verdict(PROBE_UNSUPPORTED, NULL,
			       "its login is due for a refresh, which only a run may do");
	if (!trial_run(ws, launch, &trial, &e))
		return unfinished(ws, &e);
	if (strstr(trial.output, trial.until))
		return verdict(PROBE_COMPATIBLE, NULL, "it started a turn, and was ended there");
	return verdict(PROBE_INCOMPATIBLE, "startup",
		       str_format(ws->arena, "it exited with status %d before starting a turn: %s",
				  trial.code, last_words(ws->arena, &trial)));
}

strv probe_missing_commands(const struct workspace *ws, const struct launch *launch)
{
	strv verbs = adapter_map(&launch->adapter, "verbs");
	struct trial trial =
		trial_of(launch, adapter_items(&launch->adapter, "slash_command_list").items, NULL);
	strv missing = {0};
	struct err unlisted;

	if (!verbs.len || !trial.arguments.len || !trial_run(ws, launch, &trial, &unlisted))
		return missing;
	for (size_t i = 1; i < verbs.len; i += 2)
		if (!mentions(trial.output, str_or(str_after(verbs.items[i], "/"), verbs.items[i])))
			strv_push(ws->arena, &missing, verbs.items[i]);
	return missing;
}
