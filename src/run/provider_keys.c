#include "run/provider_keys.h"

#include "base/env.h"
#include "base/fs.h"
#include "run/settings_filter.h"

/* The strings at or below `wanted`, in which {{key}} stands for that key's own string. */
static void add_names(struct arena *a, const strv *settings, const char *wanted, strv *names)
{
	for (size_t i = 0; i + 1 < settings->len; i += 2)
		wanted = str_replace_first(a, wanted, str_format(a, "{{%s}}", settings->items[i]),
					   settings->items[i + 1]);
	for (size_t i = 0; i + 1 < settings->len; i += 2) {
		const char *below = str_after(settings->items[i], wanted);

		if (below && (!*below || *below == '.'))
			strv_push_unique(a, names, settings->items[i + 1]);
	}
}

static strv names_under(const struct adapter *adapter, const char *map)
{
	struct arena *a = adapter->doc.arena;
	strv files = adapter_map(adapter, map);
	strv names = {0};

	for (size_t i = 0; i + 1 < files.len; i += 2) {
		strv keys = strv_split(a, files.items[i + 1], ' ');
		struct err unreadable;
		struct str text;

		if (!fs_read(a, adapter_user_path(adapter, files.items[i]), DOC_MAX_BYTES, &text,
			     &unreadable))
			continue;

		strv settings = toml_strings(a, text);
		vec_each (key, &keys)
			add_names(a, &settings, *key, &names);
	}
	return names;
}

strv provider_key_names(const struct adapter *adapter)
{
	return names_under(adapter, "key_variables");
}

strv provider_variable_names(const struct adapter *adapter)
{
	strv names = provider_key_names(adapter);

	strv_extend(adapter->doc.arena, &names, names_under(adapter, "header_variables").items);
	return names;
}

void provider_keys_pass(const struct adapter *adapter, struct launch_plan *plan)
{
	strv names = provider_variable_names(adapter);

	vec_each (name, &names)
		if (!env_get(&plan->env, *name))
			env_inherit(plan->arena, &plan->env, ARGV(*name));
}
