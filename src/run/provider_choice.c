#include "run/provider_choice.h"

#include "base/fs.h"
#include "base/path.h"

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

	/* A wrapper, or a runtime's own variables, may bring a provider. */
	if (!marks.len || !str_equal(path_base(adapter->binary), adapter_family(adapter)) ||
	    doc_map(&adapter->doc, "env").len || doc_list(&adapter->doc, "env_passthrough").len)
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

static bool chooses_provider(const struct adapter *adapter, const char *name)
{
	const strv usual = doc_list(&adapter->harness, "provider_defaults");
	const char *value = str_or(getenv(name), "");

	return *value && !strv_has(&usual, value);
}

static bool runtime_sets(const struct adapter *adapter, const char *name)
{
	const strv fixed = doc_map(&adapter->doc, "env");
	const strv passed = doc_list(&adapter->doc, "env_passthrough");

	return strv_has(&fixed, name) || strv_has(&passed, name);
}

/* To pass it on would send the stored login to a gateway that was meant to get another key. */
static bool refuse_exported_choice(const struct adapter *adapter, struct err *e)
{
	strv files = adapter_map(adapter, "provider_variables");

	for (size_t i = 0; i + 1 < files.len; i += 2) {
		strv names = strv_split(adapter->doc.arena, files.items[i + 1], ' ');

		vec_each (name, &names)
			if (chooses_provider(adapter, *name) && !runtime_sets(adapter, *name) &&
			    !users_file_has(adapter, files.items[i], *name))
				return err_set(e, ERR_REFUSED,
					       "a run does not get the exported %s, so your code "
					       "might go to another provider; set yours in %s, or "
					       "unset the variable to use your stored login",
					       *name, adapter_user_path(adapter, files.items[i]));
	}
	return true;
}

bool provider_require_choice(const struct launch *launch, struct err *e)
{
	return refuse_exported_choice(&launch->adapter, e) && require_stored_provider(launch, e);
}
