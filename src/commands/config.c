#include "store/config.h"

#include "commands/command.h"

struct config_args {
	const char *key, *value;
	bool unset, add;
};

static void describe(const struct workspace *ws, enum config_key key, struct datum *row)
{
	put_text(row, "key", config_settings[key].key);
	put_text(row, "value", config_text(ws, key));
	put_text(row, "help", config_settings[key].help);
}

static bool run_config(struct ctx *c, void *parsed, struct err *e)
{
	const struct config_args *args = parsed;
	enum config_key key;

	if (args->unset && (!args->key || args->value))
		return err_set(e, ERR_USAGE, "--unset takes a key and no value");
	if (args->add && !args->value)
		return err_set(e, ERR_USAGE, "--add takes a key and a value");
	if (!args->key) {
		struct datum *rows = put_array(result_object(c), "settings");

		for (key = 0; key < CONFIG_KEY_COUNT; key++)
			describe(c->ws, key, push_object(rows));
		return true;
	}
	if (!config_find(c->arena, args->key, &key, e) ||
	    ((args->value || args->unset) &&
	     !(args->add ? config_add : config_set)(c->ws, key, args->value, e)))
		return false;
	describe(c->ws, key, result_object(c));
	return true;
}

COMMAND(config) = {
	.path = "config",
	.area = AREA_SETUP,
	.summary = "List, read or change the workspace's settings",
	.example = "dacli config sandbox_read '~/.cache/pip, /srv/fixtures'",
	.traits = NEEDS_WORKSPACE | HAS_DRY_RUN,
	UNDOABLE("With a value or --unset, changes a setting"),
	OPTIONS(struct config_args,
		OPT_LINE(struct config_args, key, "key", NULL,
			 "The setting; all are listed without it", .positional = true),
		OPT_LINE(struct config_args, value, "value", NULL,
			 "Its new value; commas separate a list", .positional = true,
			 .joins_rest = true, .defines = true),
		OPT_FLAG(struct config_args, add, "add", "Add to a list, and keep what it holds",
			 .defines = true),
		OPT_FLAG(struct config_args, unset, "unset", "Go back to the default",
			 .defines = true)),
	.run = run_config,
	.view = "{#settings}{key}\t{value}{^value}-{/}\t{help}\n{/}{#value}{value}\n{/}",
};
