#include "store/config.h"

#include <ctype.h>

#include "base/clock.h"
#include "base/env.h"
#include "base/path.h"
#include "sandbox/backend.h"
#include "store/txn.h"
#include "store/value.h"

const struct setting config_settings[CONFIG_KEY_COUNT] = {
	[CONFIG_NAME] = {"name", CONFIG_TEXT, NULL, "The workspace's name"},
	[CONFIG_DEFAULT_RUNTIME] = {"default_runtime", CONFIG_WORD, NULL,
				    "The runtime to use when no flag or role names one"},
	[CONFIG_MAX_TURNS] = {"max_turns", CONFIG_COUNT, "3", "Agent turns that work gives a task"},
	[CONFIG_TURN_TIMEOUT] = {"turn_timeout", CONFIG_DURATION, "30m",
				 "Time limit for each agent turn of work"},
	[CONFIG_CHECK_TIMEOUT] = {"check_timeout", CONFIG_DURATION, "30m",
				  "Time limit for each check"},
	[CONFIG_IDLE_TIMEOUT] =
		{"idle_timeout", CONFIG_DURATION, "15m",
		 "End an agent that is silent this long; plain-text runtimes only if set"},
	[CONFIG_NOTIFY_TIMEOUT] = {"notify_timeout", CONFIG_DURATION, "30s",
				   "Time limit for a project's notify command"},
	[CONFIG_PR_CHECK_WAIT] = {"pr_check_wait", CONFIG_DURATION, "30m",
				  "How long the engine waits for a pull request's checks"},
	[CONFIG_RESULT_GRACE] = {"result_grace", CONFIG_DURATION, "5s",
				 "How long an agent may linger after its result"},
	[CONFIG_PROVIDER_PATIENCE] =
		{"provider_patience", CONFIG_DURATION, "30s",
		 "The longest wait for a provider that is rate limiting or down"},
	[CONFIG_PROVIDER_ATTEMPTS] = {"provider_attempts", CONFIG_COUNT, "3",
				      "Runs to try on such a provider before falling back"},
	[CONFIG_MAX_DEPTH] = {"max_depth", CONFIG_COUNT, "3",
			      "Levels of agents that spawn agents, the first included"},
	[CONFIG_MAX_FAN_OUT] = {"max_fan_out", CONFIG_COUNT, "16",
				"Agents that may run at once below one that you launched"},
	[CONFIG_SANDBOX] = {"sandbox", CONFIG_BACKEND, "auto",
			    "What confines agents and checks: auto, bubblewrap or landlock"},
	[CONFIG_SANDBOX_READ] = {"sandbox_read", CONFIG_PATHS, NULL,
				 "More paths that agents and checks may read"},
	[CONFIG_SANDBOX_WRITE] = {"sandbox_write", CONFIG_PATHS, NULL,
				  "More paths that writers and checks may write"},
	[CONFIG_SANDBOX_ENV] = {"sandbox_env", CONFIG_VARIABLES, NULL,
				"More environment variables for agents and checks"},
	[CONFIG_DEFAULT_EXECUTOR] = {"default_executor", CONFIG_WORD, "local",
				     "Where agents run when no flag or role says"},
	[CONFIG_EXECUTOR_PARTITION] = {"executor_partition", CONFIG_WORD, NULL,
				       "The cluster's partition, for a role that names none"},
	[CONFIG_EXECUTOR_CPUS] = {"executor_cpus", CONFIG_COUNT, NULL,
				  "The CPUs to ask a cluster for, for each run"},
	[CONFIG_EXECUTOR_MEMORY] = {"executor_memory", CONFIG_SIZE, NULL,
				    "The memory to ask a cluster for, for each run"},
	[CONFIG_EXECUTOR_TIME_LIMIT] =
		{"executor_time_limit", CONFIG_DURATION, NULL,
		 "The time to ask a cluster for; by default, the run's limit and 10m"},
	[CONFIG_NODE_TIMEOUT] = {"node_timeout", CONFIG_DURATION, "1m",
				 "Count a node as lost once its worker is silent this long"},
	[CONFIG_TOKENS_PER_POINT] = {"tokens_per_point", CONFIG_COUNT, "2500",
				     "The tokens that lint takes one point of Te to cost"},
	[CONFIG_ATTRIBUTION_DOMAIN] = {"attribution_domain", CONFIG_WORD, "agent.dacli",
				       "The domain of agents' commit addresses"},
	[CONFIG_TRAILER_PREFIX] = {"trailer_prefix", CONFIG_WORD, "Dacli",
				   "The first word of commit trailers"},
	[CONFIG_RECORD_BRANCH] = {"record_branch", CONFIG_WORD, NULL,
				  "The branch that holds the history of an ignored workspace"},
	[CONFIG_DEFAULT_TEMPLATE] = {"default_template", CONFIG_WORD, NULL,
				     "The process template for new projects"},
};

bool config_find(struct arena *a, const char *name, enum config_key *key, struct err *e)
{
	strv known = {0};

	for (*key = 0; *key < CONFIG_KEY_COUNT; ++*key) {
		if (str_equal(config_settings[*key].key, name))
			return true;
		strv_push(a, &known, config_settings[*key].key);
	}
	err_unknown(e, "setting", name, &known, "`dacli config` lists them");
	e->kind = ERR_USAGE;
	return false;
}

static bool is_word(const char *value)
{
	for (const char *p = value; *p; p++)
		if (!isalnum((unsigned char)*p) && !strchr("._-/", *p))
			return false;
	return isalnum((unsigned char)value[0]);
}

static bool is_size(struct str value)
{
	int number;

	return value.len > 1 && strchr("KMGT", value.ptr[value.len - 1]) &&
	       str_to_int(str_slice(value, 0, value.len - 1), &number) && number > 0;
}

static bool check_items(struct arena *a, enum config_type type, const char *value, struct err *e)
{
	strv items = value_list(a, value);

	vec_each (item, &items) {
		if (type == CONFIG_VARIABLES && !env_may_pass(*item, e))
			return false;
		if (type == CONFIG_PATHS && **item != '/' && !path_within(*item, "~"))
			return err_set(e, ERR_USAGE, "'%s' must start with / or ~/", *item);
	}
	return true;
}

bool config_check(struct arena *a, enum config_type type, const char *value, struct err *e)
{
	int number = 0;

	switch (type) {
	case CONFIG_TEXT:
		return true;
	case CONFIG_WORD:
		return is_word(value) ||
		       err_set(e, ERR_USAGE, "'%s' must be one word of letters, digits and . _ - /",
			       value);
	case CONFIG_BACKEND:
		return str_equal(value, "auto") || str_index(backend_names, value) >= 0 ||
		       err_set(e, ERR_USAGE, "'%s' must be auto, bubblewrap or landlock", value);
	case CONFIG_COUNT:
		return (str_to_int(str_of(value), &number) && number > 0) ||
		       err_set(e, ERR_USAGE, "'%s' must be a whole number above 0", value);
	case CONFIG_DURATION:
		return (duration_parse(value, &number) && number > 0) ||
		       err_set(e, ERR_USAGE, "'%s' must be a duration such as 90s or 1h30m", value);
	case CONFIG_SIZE:
		return is_size(str_of(value)) ||
		       err_set(e, ERR_USAGE, "'%s' must be a size such as 800M or 4G", value);
	default:
		return check_items(a, type, value, e);
	}
}

/* Joined, so that a list saved one item to a line reads like any other. */
static const char *stored(const struct workspace *ws, enum config_key key)
{
	const struct setting *setting = &config_settings[key];

	if (setting->type != CONFIG_PATHS && setting->type != CONFIG_VARIABLES)
		return doc_get(&ws->config, setting->key);

	strv items = doc_list(&ws->config, setting->key);
	return items.len ? value_of_list(ws->arena, items.items) : NULL;
}

/* Flags have hyphens, and an unknown key would be passed over. */
static bool refuse_hyphens(const struct workspace *ws, const struct field *field, struct err *e)
{
	char *meant = str_dup(ws->arena, field->key);
	enum config_key key;
	struct err unknown;

	for (char *hyphen; (hyphen = strchr(meant, '-'));)
		*hyphen = '_';
	return str_is(field->key, meant) || !config_find(ws->arena, meant, &key, &unknown) ||
	       err_set(e, ERR_FAILED, "%s has `%s:`, which is not read; write `%s:`",
		       workspace_path(ws, "config.yml"), str_dup(ws->arena, field->key), meant);
}

bool config_validate(const struct workspace *ws, struct err *e)
{
	vec_each (field, &ws->config.fields)
		if (!refuse_hyphens(ws, field, e))
			return false;
	for (enum config_key key = 0; key < CONFIG_KEY_COUNT; key++) {
		const char *value = stored(ws, key);

		if (value && !config_check(ws->arena, config_settings[key].type, value, e)) {
			e->kind = e->kind == ERR_USAGE ? ERR_FAILED : e->kind;
			return err_wrap(e, "%s: %s", workspace_path(ws, "config.yml"),
					config_settings[key].key);
		}
	}
	return true;
}

bool config_is_set(const struct workspace *ws, enum config_key key)
{
	return stored(ws, key) != NULL;
}

const char *config_text(const struct workspace *ws, enum config_key key)
{
	return str_or(stored(ws, key), config_settings[key].fallback);
}

int config_number(const struct workspace *ws, enum config_key key)
{
	const char *value = config_text(ws, key);
	int number = 0;

	return value && duration_parse(value, &number) ? number : 0;
}

strv config_list(const struct workspace *ws, enum config_key key)
{
	strv items = value_list(ws->arena, stored(ws, key));

	if (config_settings[key].type == CONFIG_PATHS)
		vec_each (item, &items)
			if (path_within(*item, "~"))
				*item = str_format(ws->arena, "%s%s", env_home(), *item + 1);
	return items;
}

static const char *extended(const struct workspace *ws, enum config_key key, const char *value)
{
	strv items = value_list(ws->arena, stored(ws, key));
	strv added = value_list(ws->arena, value);

	vec_each (item, &added)
		strv_push_unique(ws->arena, &items, *item);
	return value_of_list(ws->arena, items.items);
}

static bool change(struct workspace *ws, enum config_key key, const char *value, bool adds,
		   struct err *e)
{
	const struct setting *setting = &config_settings[key];
	auto_txn struct txn txn = {0};

	if (value && !config_check(ws->arena, setting->type, value, e))
		return err_wrap(e, "%s", setting->key);
	if (!txn_begin(ws, &txn, e) ||
	    !doc_load_bare(ws->arena, workspace_path(ws, "config.yml"), &ws->config, e))
		return false;
	doc_set(&ws->config, setting->key, adds ? extended(ws, key, value) : value);
	txn_put(&txn, "config.yml", ws->config.text);
	return txn_commit(&txn, e);
}

bool config_set(struct workspace *ws, enum config_key key, const char *value, struct err *e)
{
	return change(ws, key, value, false, e);
}

bool config_add(struct workspace *ws, enum config_key key, const char *value, struct err *e)
{
	const struct setting *setting = &config_settings[key];

	if (setting->type != CONFIG_PATHS && setting->type != CONFIG_VARIABLES)
		return err_set(e, ERR_USAGE, "%s is not a list; set it without --add",
			       setting->key);
	return change(ws, key, value, true, e);
}
