#include "run/executor.h"

#include <ctype.h>

#include "base/asset.h"
#include "base/clock.h"
#include "base/env.h"
#include "base/proc.h"
#include "base/text.h"
#include "store/config.h"
#include "store/consent.h"

#define OPTIONS_WORD "{options}"

/* With hosts, dacli keeps the queue itself, and the command has only to log in. */
enum {
	LOGIN_TIMEOUT_S = 2 * 60,
	QUEUE_TIMEOUT_S = 24 * 60 * 60,
};

const struct named_kind EXECUTORS = {"executor", "executors", "see `dacli executor list`"};

static const char *const PLACEHOLDERS[] = {"{job}",    "{host}",    "{partition}", "{cpus}",
					   "{memory}", "{minutes}", NULL};

/* The placeholder, known or not, that `text` starts with; empty if it starts with none. */
static struct str placeholder_at(const char *text)
{
	size_t letters = *text == '{' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;

	return (struct str){text, letters && text[letters + 1] == '}' ? letters + 2 : 0};
}

static bool check_command(struct arena *a, const struct executor *x, struct err *e)
{
	bool names_host = false;

	if (!x->command.len)
		return err_set(e, ERR_USAGE, "it has no command; give --preset or --arg");
	if (*x->command.items[0] != '/' && strpbrk(x->command.items[0], "/{"))
		return err_set(e, ERR_USAGE,
			       "its command must start with a name on PATH or an absolute path");
	vec_each (word, &x->command) {
		for (const char *c = *word; *c && !str_equal(*word, OPTIONS_WORD); c++) {
			const char *found = str_dup(a, placeholder_at(c));

			if (*found && str_index(PLACEHOLDERS, found) < 0)
				return err_set(
					e, ERR_USAGE,
					"there is no placeholder %s; use %s, or " OPTIONS_WORD
					" as a whole argument",
					found, str_join(a, PLACEHOLDERS, ", "));
			names_host |= str_equal(found, "{host}");
		}
	}
	if (x->options.len && !strv_has(&x->command, OPTIONS_WORD))
		return err_set(e, ERR_USAGE, "its command has no " OPTIONS_WORD " for its options");
	if (names_host && !x->hosts.len)
		return err_set(e, ERR_USAGE, "it has no hosts; give each as --host NAME=SLOTS");
	return names_host || !x->hosts.len ||
	       err_set(e, ERR_USAGE, "its command has no {host}, so it cannot take hosts");
}

static bool is_host_name(const char *name)
{
	for (const char *c = name; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr("._-@:/[]", *c))
			return false;
	return (isalnum((unsigned char)*name) || *name == ':') && !strstr(name, "@-");
}

static bool add_host(struct arena *a, struct executor *x, const char *entry, struct err *e)
{
	const char *slots = strchr(entry, '=');
	struct host host = {str_dup(a, (struct str){entry, strcspn(entry, "=")}), 1};

	if (!is_host_name(host.name))
		return err_set(e, ERR_USAGE,
			       "'%s' is not a host; give one as box, me@box or ssh://me@box:2222",
			       host.name);
	if (slots && (!str_to_int(str_of(slots + 1), &host.slots) || !host.slots ||
		      host.slots > HOST_MAX_SLOTS))
		return err_set(e, ERR_USAGE, "the slots of %s must be a number from 1 to %d",
			       host.name, HOST_MAX_SLOTS);
	vec_each (earlier, &x->hosts)
		if (str_equal(earlier->name, host.name))
			return err_set(e, ERR_USAGE,
				       "%s is listed twice; give it once, as %s=SLOTS", host.name,
				       host.name);
	vec_push(a, &x->hosts, host);
	return true;
}

static bool read_fields(const struct doc *d, struct executor *x, struct err *e)
{
	const char *patience = doc_get(d, "start_timeout");
	strv hosts = doc_list(d, "hosts");

	vec_each (entry, &hosts)
		if (!add_host(d->arena, x, *entry, e))
			return false;
	x->start_timeout_s = x->hosts.len ? LOGIN_TIMEOUT_S : QUEUE_TIMEOUT_S;
	if (patience && (!config_check(d->arena, CONFIG_DURATION, patience, e) ||
			 !duration_parse(patience, &x->start_timeout_s)))
		return err_wrap(e, "start_timeout");
	vec_each (name, &x->env_passthrough)
		if (!env_may_pass(*name, e))
			return false;
	if (strchr("-~", *x->program) || strchr(x->program, '='))
		return err_set(
			e, ERR_USAGE,
			"its program must be a name on PATH or a path, which may be relative "
			"to the home folder there; not '%s'",
			x->program);
	if (x->cache && *x->cache != '/')
		return err_set(e, ERR_USAGE, "its cache must be an absolute path, not '%s'",
			       x->cache);
	return check_command(d->arena, x, e);
}

bool executor_parse(const char *name, const struct doc *d, struct executor *x, struct err *e)
{
	const char *program = str_or(doc_get(d, "program"), "dacli");

	*x = (struct executor){
		.name = name,
		.doc = *d,
		.command = doc_list(d, "command"),
		.options = doc_list(d, "options"),
		.remote = doc_list(d, "remote"),
		.program = str_after(program, "~/") ? str_format(d->arena, ".%s", program + 1)
						    : program,
		.cache = doc_get(d, "cache"),
		.through_shell = doc_is_true(d, "through_shell"),
		.tracked_only = doc_is_true(d, "tracked_only"),
		.env_passthrough = doc_list(d, "env_passthrough"),
	};
	return read_fields(d, x, e) || err_wrap(e, "executor %s", name);
}

static bool load_preset(struct arena *a, const char *name, struct executor *x, struct err *e)
{
	struct doc d;

	if (!doc_parse(a, name, str_of(asset_get(EXECUTORS.folder, name)), &d, e))
		return false;
	if (!executor_parse(name, &d, x, e))
		return err_wrap(e, "run `dacli executor add %s` first", name);
	x->built_in = true;
	return true;
}

bool executor_names(const struct workspace *ws, strv *names, struct err *e)
{
	strv presets = asset_names(ws->arena, EXECUTORS.folder);
	struct executor preset;
	struct err incomplete;

	if (!workspace_names(ws, EXECUTORS.folder, names, e))
		return false;
	vec_each (name, &presets)
		if (load_preset(ws->arena, *name, &preset, &incomplete))
			strv_push_unique(ws->arena, names, *name);
	strv_sort(names);
	return true;
}

static bool load_definition(const struct workspace *ws, const char *name, struct executor *x,
			    struct err *e)
{
	struct doc d;
	strv known;

	if (!named_load(ws, &EXECUTORS, name, &d, e)) {
		if (e->kind == ERR_NOT_FOUND && asset_get(EXECUTORS.folder, name))
			return load_preset(ws->arena, name, x, e);
		return e->kind == ERR_NOT_FOUND && executor_names(ws, &known, e) &&
		       err_unknown(e, EXECUTORS.noun, name, &known, EXECUTORS.how_to_list);
	}
	if (executor_parse(name, &d, x, e))
		return true;
	e->kind = e->kind == ERR_USAGE ? ERR_FAILED : e->kind;
	return err_wrap(e, WORKSPACE_DIR "/%s", named_path(ws->arena, &EXECUTORS, name));
}

bool executor_load(const struct workspace *ws, const char *name, const struct role *role,
		   struct executor *x, struct err *e)
{
	return load_definition(ws, name, x, e) &&
	       (!role || resources_check(ws->arena, &role->resources, e) ||
		err_wrap(e, WORKSPACE_DIR "/%s", role_path(ws->arena, role->name))) &&
	       resources_resolve(ws, role ? &role->resources : NULL, &x->resources, e);
}

bool executor_resolve(const struct workspace *ws, const char *wanted, const struct role *role,
		      const struct executor **x, struct err *e)
{
	const char *name = str_or(wanted, str_or(role ? role->executor : NULL,
						 config_text(ws, CONFIG_DEFAULT_EXECUTOR)));

	*x = NULL;
	if (str_equal(name, EXECUTOR_LOCAL))
		return true;

	struct executor *loaded = arena_new(ws->arena, struct executor);
	*x = loaded;
	return executor_load(ws, name, role, loaded, e) && executor_may_start(ws, loaded, e);
}

bool executor_may_start(const struct workspace *ws, const struct executor *x, struct err *e)
{
	return executor_is_installed(ws->arena, x, e) &&
	       consent_require(ws,
			       str_format(ws->arena, "executor %s runs a command with your access",
					  x->name),
			       e);
}

bool executor_is_installed(struct arena *a, const struct executor *x, struct err *e)
{
	return proc_find(a, x->command.items[0]) ||
	       err_set(e, ERR_FAILED,
		       "executor %s needs %s, which is missing or not executable; install it, or "
		       "choose another --executor",
		       x->name, x->command.items[0]);
}

static const char *minutes_of(struct arena *a, const struct executor *x, int limit_s)
{
	const char *stated = x->resources.of[RESOURCE_TIME];

	if (stated)
		duration_parse(stated, &limit_s);
	return limit_s ? str_format(a, "%lld", (limit_s + 59LL) / 60) : NULL;
}

/* NULL if a placeholder in it has no value. `values` is in the order of PLACEHOLDERS. */
static const char *fill(struct arena *a, const char *word, const char *const *values)
{
	struct buf filled = {a};

	while (*word) {
		struct str placeholder = placeholder_at(word);
		int index = str_index(PLACEHOLDERS, str_dup(a, placeholder));

		if (index >= 0 && !values[index])
			return NULL;
		buf_add(&filled, index >= 0 ? str_of(values[index]) : (struct str){word, 1});
		word += index >= 0 ? placeholder.len : 1;
	}
	return buf_text(&filled);
}

strv executor_argv(struct arena *a, const struct executor *x, const struct job_order *order)
{
	const char *const values[] = {order->job,
				      order->host,
				      x->resources.of[RESOURCE_PARTITION],
				      x->resources.of[RESOURCE_CPUS],
				      x->resources.of[RESOURCE_MEMORY],
				      minutes_of(a, x, order->limit_s)};
	strv argv = {0};
	strv remote = {0};

	vec_each (word, &x->command) {
		const char *filled = fill(a, *word, values);

		if (str_equal(*word, OPTIONS_WORD))
			strv_extend(a, &argv, x->options.items);
		else if (filled)
			strv_push(a, &argv, filled);
	}
	strv_extend(a, &remote, x->remote.items);
	strv_extend(a, &remote, ARGV(x->program, "worker"));
	if (x->cache)
		strv_push(a, &remote, str_format(a, "--cache=%s", x->cache));
	vec_each (word, &remote)
		strv_push(a, &argv, x->through_shell ? text_shell_word(a, *word) : *word);
	return argv;
}

strv executor_env(struct arena *a, const struct executor *x)
{
	strv env = {0};

	env_inherit(a, &env, ARGV("PATH", "HOME", "USER", "LOGNAME"));
	/* srun has five threads, and glibc would give each a heap of its own. */
	env_set(a, &env, "MALLOC_ARENA_MAX", "1");
	env_inherit(a, &env, x->env_passthrough.items);
	return env;
}
