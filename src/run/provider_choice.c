#include "run/provider_choice.h"

#include "base/fs.h"
#include "base/path.h"
#include "run/provider_settings.h"
#include "run/settings_layers.h"

static bool users_file_has(const struct adapter *adapter, const char *relative, const char *word)
{
	auto_arena struct arena scratch = {0};
	struct err unreadable;
	struct str text;

	return fs_read(&scratch, adapter_user_path(adapter, relative), DOC_MAX_BYTES, &text,
		       &unreadable) &&
	       strstr(text.ptr, word);
}

static bool require_stored_provider(const struct launch *launch, struct err *e)
{
	const struct adapter *adapter = &launch->adapter;
	struct arena *a = adapter->doc.arena;
	strv marks = adapter_map(adapter, "provider_marks");

	/* A wrapper, a runtime's own variables or the administrator may bring a provider. */
	if (!marks.len || !str_equal(path_base(adapter->binary), adapter_family(adapter)) ||
	    doc_map(&adapter->doc, "env").len || doc_list(&adapter->doc, "env_passthrough").len ||
	    provider_is_managed(adapter, ARGV("provider")))
		return true;
	for (size_t i = 0; i + 1 < marks.len; i += 2) {
		strv keys = strv_split(a, marks.items[i + 1], ' ');

		vec_each (key, &keys)
			if (users_file_has(adapter, marks.items[i], str_format(a, "\"%s", *key)))
				return true;
	}

	strv argv = launch_argv(launch, false);
	for (size_t i = 1; i < argv.len; i++)
		if (strstr(argv.items[i], str_format(a, "%s/", adapter_family(adapter))))
			return true;
	return err_set(
		e, ERR_REFUSED,
		"runtime %s has no stored login or provider, and a run gets no exported key, "
		"so your code might go to its maker's free model; log in with `%s`, or "
		"choose that with --model %s/<model>",
		adapter->name, str_or(adapter_get(adapter, "login_command"), adapter->binary),
		adapter_family(adapter));
}

/* To pass it on would send the stored login to a gateway that was meant to get another key. */
static bool refuse_exported_choice(const struct adapter *adapter, struct err *e)
{
	strv files = adapter_map(adapter, "provider_variables");

	for (size_t i = 0; i + 1 < files.len; i += 2) {
		strv names = strv_split(adapter->doc.arena, files.items[i + 1], ' ');

		vec_each (name, &names)
			if (!provider_is_usual(adapter, getenv(*name)) &&
			    !runtime_sets_variable(adapter, *name) &&
			    !provider_is_managed(adapter, ARGV("env", *name)) &&
			    !users_file_has(adapter, files.items[i], *name))
				return err_set(e, ERR_REFUSED,
					       "a run does not get the exported %s, so your code "
					       "might go to another provider; set yours in %s, or "
					       "choose your stored login, and unset the variable",
					       *name, adapter_user_path(adapter, files.items[i]));
	}
	return true;
}

static bool refuse_unread_choice(const char *root, const struct launch *launch, struct err *e)
{
	const char *file = NULL;
	const char *key = provider_unread_choice(root, launch, &file);

	return !key ||
	       err_set(e, ERR_REFUSED,
		       "a run does not read %s, whose %s chooses a provider, so your code might go "
		       "to another; if you trust that one, set it in your user settings too, or "
		       "else see \"Providers\" in dacli's docs/runtimes.md",
		       file, key);
}

bool provider_require_choice(const char *root, const struct launch *launch, struct err *e)
{
	return refuse_exported_choice(&launch->adapter, e) &&
	       refuse_unread_choice(root, launch, e) &&
	       (launch->executor || require_stored_provider(launch, e));
}

bool provider_require_at_station(const struct launch *launch, struct err *e)
{
	return refuse_exported_choice(&launch->adapter, e) && require_stored_provider(launch, e);
}
