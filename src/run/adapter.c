#include "run/adapter.h"

#include "base/asset.h"
#include "base/env.h"
#include "base/path.h"
#include "base/proc.h"
#include "run/adapter_check.h"
#include "run/adapter_nested.h"
#include "run/decoder.h"
#include "store/config.h"
#include "store/value.h"

const char *const invoke_mode_names[] = {"stdin", "arg", "file", NULL};
const char *const usage_format_names[] = {"stream-json",  "codex-jsonl",   "gemini-stream-json",
					  "copilot-json", "opencode-json", NULL};
const char *const behavioral_preflight_names[] = {"codex-exec-json-v1", "codex-exec-json-v2", NULL};

/* What each usage format adds to the command line. */
static const char *const USAGE_FLAGS[][4] = {
	{"--output-format", "stream-json", "--verbose"},
	{NULL},
	{"--output-format", "stream-json"},
	{"--output-format", "json"},
	{"--format", "json"},
};

bool adapter_parse(struct arena *a, const char *name, const struct doc *d, struct adapter *adapter,
		   struct err *e)
{
	*adapter = (struct adapter){name, doc_get(d, "binary"), .doc = *d, .harness = doc_new(a)};
	if (!adapter->binary)
		return err_set(e, ERR_USAGE, "runtime %s names no program; define it with --binary",
			       name);
	adapter_flatten(&adapter->doc);
	adapter->usage_format = doc_get(&adapter->doc, "usage_format");

	int mode = str_index(invoke_mode_names, doc_get(&adapter->doc, "invoke_mode"));
	const char *facts = asset_get("harnesses", adapter_family(adapter));
	adapter->mode = mode < 0 ? INVOKE_STDIN : (enum invoke_mode)mode;
	return (!facts || doc_parse(a, name, str_of(facts), &adapter->harness, e)) &&
	       (adapter_check(adapter, e) || err_wrap(e, "runtime %s", name));
}

static bool load_preset(struct arena *a, const char *name, enum grant grant,
			struct adapter *adapter, struct err *e)
{
	const char *writer = str_format(a, "%s-rw", name);
	struct doc d;

	if (grant == GRANT_RW && asset_get("presets", writer))
		name = writer;
	if (!doc_parse(a, name, str_of(asset_get("presets", name)), &d, e) ||
	    !adapter_parse(a, name, &d, adapter, e))
		return false;
	adapter->built_in = true;
	return true;
}

/* The preset for a vendor's command, such as `claude`; or NULL. */
static const char *preset_of_harness(struct arena *a, const char *harness)
{
	const char *facts = asset_get("harnesses", harness);
	struct err broken;
	struct doc d;

	return facts && doc_parse(a, harness, str_of(facts), &d, &broken) ? doc_get(&d, "preset")
									  : NULL;
}

bool adapter_load(const struct workspace *ws, const char *name, enum grant grant,
		  struct adapter *adapter, struct err *e)
{
	struct arena *a = ws->arena;
	const char *preset = asset_get("presets", name) ? name : preset_of_harness(a, name);
	strv known;
	struct doc d;

	if (!workspace_names(ws, "runtimes", &known, e))
		return false;
	if (strv_has(&known, name))
		return doc_load(a, workspace_path(ws, "runtimes/%s.md", name), &d, e) &&
		       adapter_parse(a, name, &d, adapter, e);
	if (preset)
		return load_preset(a, preset, grant, adapter, e);
	strv_extend(a, &known, asset_names(a, "presets").items);
	err_unknown(e, "runtime", name, &known, "see `dacli runtime list`");
	return false;
}

bool adapter_load_all(const struct workspace *ws, adapter_list *adapters, struct err *e)
{
	named_doc_list docs;

	*adapters = (adapter_list){0};
	if (!workspace_docs(ws, "runtimes", &docs, e))
		return false;
	vec_each (runtime, &docs) {
		struct adapter adapter;
		struct err broken;

		if (adapter_parse(ws->arena, runtime->name, &runtime->doc, &adapter, &broken))
			vec_push(ws->arena, adapters, adapter);
		else
			report_warning(ws->report, "skipped %s", broken.text);
	}
	return true;
}

static bool detect(struct arena *a, enum grant grant, struct adapter *adapter, struct err *e)
{
	strv harnesses = asset_names(a, "harnesses");

	vec_each (harness, &harnesses)
		if (proc_find(a, *harness))
			return load_preset(a, preset_of_harness(a, *harness), grant, adapter, e);
	return err_set(
		e, ERR_NOT_FOUND,
		"no agent CLI is on PATH (looked for %s); install one, or run `dacli init` and "
		"`dacli runtime add <name> --preset generic-exec --binary <program>`",
		strv_summary(a, &harnesses));
}

bool adapter_choose(const struct workspace *ws, enum grant grant, struct adapter *adapter,
		    struct err *e)
{
	const char *preferred = config_text(ws, CONFIG_DEFAULT_RUNTIME);
	adapter_list adapters;
	strv fitting = {0};
	strv installed = {0};
	strv names;

	if (preferred)
		return adapter_load(ws, preferred, grant, adapter, e);
	if (!workspace_names(ws, "runtimes", &names, e))
		return false;
	if (!names.len)
		return detect(ws->arena, grant, adapter, e);
	if (names.len == 1)
		return adapter_load(ws, names.items[0], grant, adapter, e);

	if (!adapter_load_all(ws, &adapters, e))
		return false;
	vec_each (candidate, &adapters) {
		if (grant == GRANT_RW && !adapter_can_write(candidate))
			continue;
		strv_push(ws->arena, &fitting, candidate->name);
		if (adapter_program(ws, candidate))
			strv_push(ws->arena, &installed, candidate->name);
	}

	const strv *choice = installed.len ? &installed : &fitting;
	if (choice->len == 1 && adapters.len == names.len)
		return adapter_load(ws, choice->items[0], grant, adapter, e);
	return err_set(e, ERR_USAGE,
		       "there are several runtimes (%s); give --runtime, or run `dacli config "
		       "default_runtime <name>`",
		       strv_summary(ws->arena, &names));
}

const struct doc *adapter_source(const struct adapter *adapter, const char *key)
{
	return doc_get(&adapter->doc, key) ? &adapter->doc : &adapter->harness;
}

const char *adapter_family(const struct adapter *adapter)
{
	return str_or(doc_get(&adapter->doc, "harness"), path_base(adapter->binary));
}

const char *adapter_get(const struct adapter *adapter, const char *key)
{
	return doc_get(adapter_source(adapter, key), key);
}

strv adapter_items(const struct adapter *adapter, const char *key)
{
	return doc_list(adapter_source(adapter, key), key);
}

strv adapter_map(const struct adapter *adapter, const char *key)
{
	return doc_map(adapter_source(adapter, key), key);
}

const char *adapter_login_path(const struct adapter *adapter)
{
	const char *dir = str_or(adapter_get(adapter, "config_dir"), ".");
	const char *file = adapter_get(adapter, "login_file");

	return file ? path_join(adapter->doc.arena, dir, file) : NULL;
}

const char *adapter_user_path(const struct adapter *adapter, const char *relative)
{
	struct arena *a = adapter->doc.arena;
	const char *variable = adapter_get(adapter, "config_dir_env");
	const char *moved = variable ? getenv(variable) : NULL;
	const char *dir = str_or(adapter_get(adapter, "config_dir"), ".");
	const char *inside = str_after(str_after(relative, dir), "/");

	/* A file directly in HOME moves too, as ~/.claude.json does. */
	if (moved && *moved && (inside || !strchr(relative, '/')))
		return path_join(a, moved, str_or(inside, relative));

	strv folders = adapter_map(adapter, "home_env");
	for (size_t i = 0; i + 1 < folders.len; i += 2) {
		const char *folder = folders.items[i + 1];
		const char *below = str_equal(folder, ".")
					    ? relative
					    : str_after(str_after(relative, folder), "/");

		moved = getenv(folders.items[i]);
		if (below && moved && *moved)
			return path_join(a, moved, below);
	}
	return path_join(a, env_home(), relative);
}

const char *adapter_exit_meaning(const struct adapter *adapter, int code)
{
	strv meanings = adapter_map(adapter, "exit_codes");
	const char *listed = value_map_get(&meanings, str_format(adapter->doc.arena, "%d", code));

	/* An agent that stops at a refused dacli command passes its exit code on. */
	const char *usual = code == ERR_REFUSED ? "policy_refusal" : "failed";

	return str_or(listed, code ? str_or(value_map_get(&meanings, "default"), usual) : "ok");
}

/* Runtimes without max_grant say that they only read by allowing no tool that writes. */
bool adapter_can_write(const struct adapter *adapter)
{
	strv arguments = adapter_arguments(adapter, GRANT_RO, NULL, false);
	const char *line = str_join(adapter->doc.arena, arguments.items, " ");
	const char *allowed = strstr(line, "--allowedTools");

	if (str_equal(doc_get(&adapter->doc, "max_grant"), "ro"))
		return false;
	return !allowed || strstr(allowed, "Edit") || strstr(allowed, "Write");
}

bool adapter_has_live_usage(const struct adapter *adapter)
{
	const struct decoder *decoder = stream_decoder(adapter->usage_format);
	strv arguments = doc_list(&adapter->doc, "invoke_args");

	return decoder &&
	       !(decoder->usage_off_flag && strv_has(&arguments, decoder->usage_off_flag));
}

const char *adapter_program(const struct workspace *ws, const struct adapter *adapter)
{
	const char *binary = adapter->binary;

	if (str_after(binary, "~/"))
		binary = path_join(ws->arena, env_home(), binary + 2);
	else if (binary[0] != '/' && strchr(binary, '/'))
		binary = path_join(ws->arena, ws->root, binary);
	return proc_find(ws->arena, binary);
}

strv adapter_arguments(const struct adapter *adapter, enum grant grant, const char *model,
		       bool unconfined)
{
	const struct doc *d = &adapter->doc;
	const char *model_flag = doc_get(d, "model_flag");
	int format = str_index(usage_format_names, adapter->usage_format);
	struct arena *a = d->arena;
	strv arguments = doc_list(d, "global_args");

	strv_extend(a, &arguments, doc_list(d, "invoke_args").items);
	strv_extend(a, &arguments, doc_list(d, "mcp_args").items);
	strv_extend(a, &arguments, adapter->resume_args.items);
	if (grant == GRANT_RO)
		strv_extend(a, &arguments, doc_list(d, "sandbox_ro_args").items);
	if (model && model_flag)
		strv_extend(a, &arguments, ARGV(model_flag, model));
	if (format >= 0)
		strv_extend(a, &arguments, USAGE_FLAGS[format]);
	strv_extend(a, &arguments,
		    doc_list(d, unconfined ? "unconfined_args" : "confined_args").items);
	strv_extend(a, &arguments, adapter->limit_args.items);
	if (adapter->mode != INVOKE_STDIN)
		strv_extend(a, &arguments, ARGV(doc_get(d, "invoke_flag")));
	return arguments;
}
