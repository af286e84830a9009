#include "run/adapter_check.h"

#include "base/env.h"
#include "run/failure.h"

static bool is_one_of(struct arena *a, const char *what, const char *value,
		      const char *const *choices, struct err *e)
{
	return !value || str_index(choices, value) >= 0 ||
	       err_set(e, ERR_USAGE, "%s must be one of %s, not '%s'", what,
		       str_join(a, choices, ", "), value);
}

static bool check_spelling(const struct adapter *adapter, struct err *e)
{
	static const struct {
		const char *typed, *key;
	} SLIPS[] = {
		{"arg", "invoke_args"},
		{"args", "invoke_args"},
		{"mode", "invoke_mode"},
		{"flag", "invoke_flag"},
		{"model-flag", "model_flag"},
		{"usage-format", "usage_format"},
		{"token-limit-flag", "token_limit_flag"},
		{"max-grant", "max_grant"},
	};

	for (size_t i = 0; i < COUNT_OF(SLIPS); i++)
		if (!doc_refuse_key(&adapter->doc, "its file", SLIPS[i].typed, SLIPS[i].key, e))
			return false;
	return true;
}

static bool check_choices(const struct adapter *adapter, struct err *e)
{
	const struct {
		const char *key;
		const char *const *choices;
	} keys[] = {
		{"invoke_mode", invoke_mode_names},
		{"usage_format", usage_format_names},
		{"behavioral_preflight", behavioral_preflight_names},
		{"slash_command_mode", ARGV("prompt_prefix", "flag", "unsupported")},
		{"execution_capabilities", ARGV(LOCAL_SOCKET_CAPABILITY)},
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		strv values = doc_list(&adapter->doc, keys[i].key);

		vec_each (value, &values)
			if (!is_one_of(adapter->doc.arena, keys[i].key, *value, keys[i].choices, e))
				return false;
	}
	return !str_equal(adapter_get(adapter, "slash_command_mode"), "flag") ||
	       adapter_get(adapter, "slash_command_flag") ||
	       err_set(e, ERR_USAGE, "its slash commands follow a flag; set slash_command_flag");
}

static bool check_exit_codes(const struct adapter *adapter, struct err *e)
{
	struct arena *a = adapter->doc.arena;
	strv map = doc_map(&adapter->doc, "exit_codes");
	strv meanings = {0};

	strv_extend(a, &meanings, ARGV("ok", "failed"));
	strv_extend(a, &meanings, &failure_names[FAILURE_NONE + 1]);
	for (size_t i = 0; i + 1 < map.len; i += 2)
		if (!is_one_of(a, "a meaning in exit_codes", map.items[i + 1], meanings.items, e))
			return false;
	return true;
}

static void add_keys(struct arena *a, strv *keys, strv map)
{
	for (size_t i = 0; i + 1 < map.len; i += 2)
		strv_push(a, keys, map.items[i]);
}

static bool check_variables(const struct adapter *adapter, struct err *e)
{
	strv names = doc_list(&adapter->doc, "env_passthrough");

	add_keys(adapter->doc.arena, &names, doc_map(&adapter->doc, "env"));
	vec_each (name, &names)
		if (!env_may_pass(*name, e))
			return false;
	return true;
}

bool adapter_check(const struct adapter *adapter, struct err *e)
{
	return check_spelling(adapter, e) && check_choices(adapter, e) &&
	       check_exit_codes(adapter, e) && check_variables(adapter, e);
}
