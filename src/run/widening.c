#include "run/widening.h"

#include "base/asset.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "git/includes.h"
#include "git/tracked.h"
#include "run/adapter_plan.h"
#include "run/toolchains.h"
#include "sandbox/programs.h"
#include "sandbox/system.h"
#include "store/config.h"
#include "store/consent.h"

static const enum config_key SETTINGS[] = {CONFIG_SANDBOX_READ, CONFIG_SANDBOX_WRITE,
					   CONFIG_SANDBOX_ENV};
/* What a runtime's file says of itself. */
static const char *const LABELS[] = {"id",	   "kind",	   "name",	  "created",
				     "created_by", "summary",	   "description", "tags",
				     "origin",	   "derived_from", "tainted",	  NULL};
/* Each may end up on the command line. */
static const char *const ARGUMENT_KEYS[] = {
	"global_args",	      "invoke_args", "sandbox_ro_args", "unconfined_args",
	"confined_args",      "invoke_flag", "model_flag",	"token_limit_flag",
	"version_flag",	      "resume_args", "mcp_args",	"slash_command_flag",
	"slash_command_list", NULL};
/* These act only inside the sandbox, or are examined below. Any other key needs consent. */
static const char *const CONFINED_KEYS[] = {"binary",
					    "harness",
					    "invoke_mode",
					    "usage_format",
					    "exit_codes",
					    "max_grant",
					    "env",
					    "env_passthrough",
					    "verbs",
					    "read_only_verbs",
					    "slash_command_mode",
					    "min_version",
					    "skills_native_dir",
					    "skills_context_file",
					    "behavioral_preflight",
					    "context_provenance",
					    "probe_expect",
					    "probe_timeout_s",
					    "detect",
					    "invoke",
					    "capabilities",
					    "execution_capabilities",
					    "own_sandbox",
					    "own_sandbox_off",
					    "instruction_files",
					    "hook_paths",
					    "hook_word",
					    "session_paths",
					    "home_files",
					    "mcp_files",
					    NULL};

bool widening_permit_includes(const struct workspace *ws, const struct repo *repo, struct err *e)
{
	strv copied;
	bool foreign;

	if (!fs_exists(path_join(ws->arena, repo->root, INCLUDES_FILE)))
		return true;
	if (!consent_is_lacking_for(ws, NULL, &foreign, e))
		return false;
	if (!foreign || !git_tracks(repo, path_join(ws->arena, repo->root, INCLUDES_FILE)))
		return true;
	return includes_find(repo, &(strv){0}, &copied, e) &&
	       (!copied.len ||
		consent_require(ws,
				str_format(ws->arena, INCLUDES_FILE " gives runs your %s",
					   strv_summary(ws->arena, &copied)),
				e));
}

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

static bool has_keys_of(const struct doc *d, const struct doc *other)
{
	vec_each (field, &other->fields) {
		const char *key = str_dup(d->arena, field->key);

		if (str_index(LABELS, key) < 0 && !str_equal(doc_get(d, key), doc_get(other, key)))
			return false;
	}
	return true;
}

static bool is_a_preset(const struct adapter *adapter)
{
	struct arena *a = adapter->doc.arena;
	strv names = asset_names(a, "presets");
	struct err broken;
	struct doc preset;

	vec_each (name, &names)
		if (doc_parse(a, *name, str_of(asset_get("presets", *name)), &preset, &broken) &&
		    has_keys_of(&adapter->doc, &preset) && has_keys_of(&preset, &adapter->doc))
			return true;
	return false;
}

strv widening_words(const struct workspace *ws, const struct adapter *adapter)
{
	struct arena *a = ws->arena;
	strv words = {0};

	strv_extend(a, &words, ARGV(adapter_program(ws, adapter)));
	for (const char *const *key = ARGUMENT_KEYS; *key; key++) {
		strv_extend(a, &words, doc_list(&adapter->doc, *key).items);
		strv_extend(a, &words, ARGV(doc_get(&adapter->doc, *key)));
	}
	strv_extend(a, &words, doc_map(&adapter->doc, "verbs").items);
	return words;
}

static bool is_tracked(const struct workspace *ws, const char *real)
{
	struct err no_repo;
	struct repo repo;

	return repo_open(ws->arena, ws->root, &repo, &no_repo) && git_tracks(&repo, real);
}

/* Found by making the plan. Its program may be one on PATH, or a lone file that git tracks. */
static const char *first_path_shown(const struct workspace *ws, const struct adapter *adapter,
				    struct launch_plan plan)
{
	const char *program = adapter_program(ws, adapter);
	const char *real = program ? fs_realpath(ws->arena, program) : NULL;

	if (real && !path_within(real, ws->root) && !strchr(adapter->binary, '/'))
		plan_add_program(&plan, program);

	const struct launch_plan usual = plan;
	plan.argv = widening_words(ws, adapter);
	adapter_extend_plan(adapter, NULL, &plan);
	for (size_t i = usual.rules.len; i < plan.rules.len; i++) {
		const struct path_rule *rule = &plan.rules.items[i];

		if (rule->access != ACCESS_LINK && !plan_shows(&usual, rule->path) &&
		    !(str_equal(rule->path, real) && is_tracked(ws, real)))
			return rule->path;
	}
	return NULL;
}

/* The first thing of the operator's that it gives a run, or NULL. */
static const char *given_by(const struct workspace *ws, const struct adapter *adapter)
{
	struct arena *a = ws->arena;
	strv variables = doc_list(&adapter->doc, "env_passthrough");
	struct launch_plan usual = {a, .cwd = ws->dir, .original = ws->root};

	vec_each (field, &adapter->doc.fields) {
		const char *key = str_dup(a, field->key);

		if (str_index(LABELS, key) < 0 && str_index(ARGUMENT_KEYS, key) < 0 &&
		    str_index(CONFINED_KEYS, key) < 0)
			return str_format(a, "what its %s names", key);
	}
	if (asset_get("harnesses", adapter_family(adapter)))
		return str_format(a, "your %s login, on terms that are not a preset's",
				  adapter_family(adapter));
	plan_add_system(&usual, ARGV(ws->root));
	toolchains_show(&usual);
	vec_each (name, &variables)
		if (getenv(*name) && adapter_may_pass(*name) &&
		    !str_equal(getenv(*name), env_get(&usual.env, *name)))
			return *name;
	return first_path_shown(ws, adapter, usual);
}

bool widening_permit_runtime(const struct workspace *ws, struct adapter *adapter, struct err *e)
{
	bool foreign = false;

	if (!adapter->built_in && !is_a_preset(adapter) &&
	    !consent_is_lacking_for(ws, str_format(ws->arena, "runtimes/%s.md", adapter->name),
				    &foreign, e))
		return false;
	if (!foreign)
		return widening_permit_settings(ws, e);

	const char *given = given_by(ws, adapter);
	if (given)
		return consent_require(ws,
				       str_format(ws->arena, "runtime %s gives its agents %s",
						  adapter->name, given),
				       e);
	adapter->judged_program =
		str_or(fs_realpath(ws->arena, str_or(adapter_program(ws, adapter), "")), "");
	return widening_permit_settings(ws, e);
}
