#include "run/provider_settings.h"

#include "run/settings_layers.h"

bool provider_is_usual(const struct adapter *adapter, const char *value)
{
	const strv usual = doc_list(&adapter->harness, "provider_defaults");

	return !value || !*value || strv_has(&usual, value);
}

bool provider_is_managed(const struct adapter *adapter, const char *const *keys)
{
	json_auto_t *managed = layers_managed(adapter);

	return js_dig(managed, keys);
}

static const char *choice_at(const struct adapter *adapter, const json_t *settings,
			     const char *const *keys)
{
	const json_t *value = js_dig(settings, keys);
	const char *text = !value || json_is_string(value) ? json_string_value(value)
			   : json_is_true(value) || json_integer_value(value) ? "1"
									      : NULL;

	return provider_is_usual(adapter, text) ? "" : text;
}

static bool differ_at(const struct adapter *adapter, const json_t *own, const json_t *run,
		      const char *const *keys)
{
	return !str_equal(choice_at(adapter, own, keys), choice_at(adapter, run, keys));
}

static const char *provider_of(struct arena *a, const char *model)
{
	return model && strchr(model, '/') ? str_dup(a, (struct str){model, strcspn(model, "/")})
					   : NULL;
}

/* Its keys are the providers that have a login or settings. */
static json_t *opencode_providers(const struct adapter *adapter, const json_t *settings)
{
	json_t *stored = layers_users_file(adapter, adapter_login_path(adapter));

	json_object_update(stored, json_object_get(settings, "provider"));
	return stored;
}

/* With no model set, opencode takes the last one used, or else any provider that it has. */
static const char *opencode_provider(const struct launch *launch, const json_t *settings)
{
	struct arena *a = launch->adapter.doc.arena;
	json_auto_t *stored = opencode_providers(&launch->adapter, settings);
	const char *agent = str_or(js_get(settings, "default_agent"), "build");
	const char *model = str_or(js_get(js_dig(settings, ARGV("agent", agent)), "model"),
				   js_get(settings, "model"));
	const char *named =
		str_or(provider_of(a, str_or(launch->model, model)),
		       js_get(json_array_get(js_dig(settings, ARGV("recent")), 0), "providerID"));

	if (named || json_object_size(stored) != 1)
		return str_or(named, "");
	return str_dup(a, str_of(json_object_iter_key(json_object_iter(stored))));
}

static bool is_listed(const json_t *list, const char *name)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (str_equal(json_string_value(json_array_get(list, i)), name))
			return true;
	return false;
}

/* The key that rules `provider` out, if any. */
static const char *opencode_ban(const json_t *settings, const char *provider)
{
	const json_t *enabled = json_object_get(settings, "enabled_providers");

	if (is_listed(json_object_get(settings, "disabled_providers"), provider))
		return "disabled_providers";
	return json_is_array(enabled) && !is_listed(enabled, provider) ? "enabled_providers" : NULL;
}

/* The key of `own` that rules out a provider which the run might take. */
static const char *opencode_missed_ban(const struct launch *launch, const json_t *own,
				       const json_t *run)
{
	json_auto_t *stored = opencode_providers(&launch->adapter, run);
	const char *provider = opencode_provider(launch, run);
	const json_t *unused;

	if (*provider && !opencode_ban(run, provider))
		return opencode_ban(own, provider);
	json_object_foreach (stored, provider, unused)
		if (!opencode_ban(run, provider) && opencode_ban(own, provider))
			return opencode_ban(own, provider);
	return NULL;
}

static const char *opencode_difference(const struct launch *launch, const json_t *own,
				       const json_t *run)
{
	const char *provider = opencode_provider(launch, own);

	if (*provider && !str_equal(provider, opencode_provider(launch, run)))
		return "model";
	if (differ_at(&launch->adapter, own, run, ARGV("provider", provider, "options", "baseURL")))
		return "baseURL";
	return opencode_missed_ban(launch, own, run);
}

static const char *difference(const struct launch *launch, const layer_list *unread,
			      const json_t *run)
{
	const struct adapter *adapter = &launch->adapter;
	struct arena *a = adapter->doc.arena;
	json_auto_t *own = layers_merge(adapter, unread);
	strv variables = adapter_map(adapter, "provider_variables");
	strv switches = adapter_items(adapter, "provider_switches");

	for (size_t i = 1; i < variables.len; i += 2) {
		strv names = strv_split(a, variables.items[i], ' ');

		vec_each (name, &names)
			if (!runtime_sets_variable(adapter, *name) &&
			    differ_at(adapter, own, run, ARGV("env", *name)))
				return *name;
	}
	vec_each (key, &switches)
		if (differ_at(adapter, own, run, strv_split(a, *key, '.').items))
			return *key;
	return str_equal(adapter_family(adapter), "opencode")
		       ? opencode_difference(launch, own, run)
		       : NULL;
}

const char *provider_unread_choice(const char *root, const struct launch *launch, const char **file)
{
	const struct adapter *adapter = &launch->adapter;

	if (!adapter_items(adapter, "unread_settings").len)
		return NULL;

	layer_list unread = layers_unread(root, adapter);
	json_auto_t *run = layers_merge(adapter, &(layer_list){0});

	json_object_del(run, "default_agent"); /* which is not carried in */

	const char *key = difference(launch, &unread, run);
	/* The file to name is the last one without which that key would agree. */
	while (key && str_equal(key, difference(launch, &unread, run))) {
		*file = unread.len ? unread.items[unread.len - 1].name : "your default_agent";
		if (!unread.len--)
			break;
	}
	return key;
}
