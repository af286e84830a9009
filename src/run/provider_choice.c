#include "run/provider_choice.h"

#include "base/env.h"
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

bool provider_require_choice(const struct launch *launch, struct err *e)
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

void provider_warn_of_exports(const struct workspace *ws, const struct adapter *adapter,
			      const strv *env)
{
	struct arena *a = adapter->doc.arena;
	strv files = adapter_map(adapter, "provider_variables");

	for (size_t i = 0; i + 1 < files.len; i += 2) {
		strv names = strv_split(a, files.items[i + 1], ' ');

		vec_each (name, &names)
			if (*str_or(getenv(*name), "") && !env_get(env, *name) &&
			    !users_file_has(adapter, files.items[i], *name))
				report_warning(ws->report,
					       "a run does not get the exported %s, so it may use "
					       "another provider; set yours in %s",
					       *name, adapter_user_path(adapter, files.items[i]));
	}
}
