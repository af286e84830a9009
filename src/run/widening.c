#include "run/widening.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "sandbox/programs.h"
#include "store/config.h"
#include "store/consent.h"

static const enum config_key SETTINGS[] = {CONFIG_SANDBOX_READ, CONFIG_SANDBOX_WRITE,
					   CONFIG_SANDBOX_ENV};
/* Each names files of the operator's that a run is given. */
static const char *const FILE_KEYS[] = {"config_dir",	  "config_dir_env",    "home_env",
					"login_file",	  "provider_settings", "shared_caches",
					"context_sources"};
static const char *const ALWAYS_SET[] = {"HOME", "PATH", "TMPDIR", "USER", "LOGNAME", "LANG", NULL};

bool widening_permit_settings(const struct workspace *ws, struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
		if (config_list(ws, SETTINGS[i]).len)
			return consent_require(ws,
					       str_format(ws->arena,
							  "the setting %s widens the sandbox",
							  config_settings[SETTINGS[i]].key),
					       e);
	return true;
}

static bool lies_in(struct arena *a, const char *file, const char *dir)
{
	const char *real = file ? fs_realpath(a, file) : NULL;
	const char *real_dir = fs_realpath(a, dir);

	return real && real_dir && path_within(real, real_dir);
}

/* A run can read its program and that one's interpreter. It sees what is on PATH in any case. */
static const char *program_from_home(const struct workspace *ws, const struct adapter *adapter)
{
	struct arena *a = ws->arena;
	const char *named = adapter_program(ws, adapter);

	if (lies_in(a, named, ws->root))
		named = program_interpreter(a, named);
	else if (!strchr(adapter->binary, '/'))
		return NULL;
	return lies_in(a, named, env_home()) && !lies_in(a, named, ws->root) ? named : NULL;
}

/* The first thing of the operator's that it gives a run beyond a preset's share, or NULL. */
static const char *given_by(const struct workspace *ws, const struct adapter *adapter)
{
	strv words = adapter_arguments(adapter, GRANT_RO, NULL, true);
	strv variables = doc_list(&adapter->doc, "env_passthrough");

	for (size_t i = 0; i < COUNT_OF(FILE_KEYS); i++)
		if (doc_get(&adapter->doc, FILE_KEYS[i]))
			return str_format(adapter->doc.arena, "what its %s names", FILE_KEYS[i]);
	for (const char *const *key =
		     ARGV("resume_args", "model_flag", "token_limit_flag", "version_flag",
			  "slash_command_flag", "slash_command_list");
	     *key; key++)
		strv_extend(adapter->doc.arena, &words, doc_list(&adapter->doc, *key).items);
	strv_extend(adapter->doc.arena, &words, doc_map(&adapter->doc, "verbs").items);
	vec_each (word, &words)
		if (**word == '/' && fs_is_file(*word))
			return *word;
	vec_each (name, &variables)
		if (getenv(*name) && str_index(ALWAYS_SET, *name) < 0)
			return *name;
	return program_from_home(ws, adapter);
}

bool widening_permit_runtime(const struct workspace *ws, const struct adapter *adapter,
			     struct err *e)
{
	const char *given = adapter->built_in ? NULL : given_by(ws, adapter);

	return given ? consent_require(ws,
				       str_format(ws->arena, "runtime %s gives its agents %s",
						  adapter->name, given),
				       e)
		     : widening_permit_settings(ws, e);
}
