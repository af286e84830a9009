#include "run/verb.h"

#include "store/value.h"

/* Reviewers and verifiers judge a task; they do not carry it out. */
const char *verb_of(const struct launch *launch, const struct task *t)
{
	const struct launch_options *options = &launch->options;

	return options->review || options->seat ? NULL : doc_get(&t->doc, "command");
}

static bool mode_is(const struct launch *launch, const char *mode)
{
	return str_equal(adapter_get(&launch->adapter, "slash_command_mode"), mode);
}

static const char *command_for(const struct launch *launch, const char *verb)
{
	strv verbs = adapter_map(&launch->adapter, "verbs");

	return mode_is(launch, "unsupported") ? NULL : value_map_get(&verbs, verb);
}

bool verb_permit(const struct launch *launch, const struct task *t, struct err *e)
{
	const char *verb = verb_of(launch, t);
	const char *command = command_for(launch, verb);
	strv harmless = adapter_items(&launch->adapter, "read_only_verbs");

	return !command || launch->grant == GRANT_RW || strv_has(&harmless, verb) ||
	       err_set(e, ERR_REFUSED,
		       "%s may have effects, so it needs the rw grant; give --grant rw, or add %s "
		       "to "
		       "read_only_verbs in runtime %s",
		       command, verb, launch->adapter.name);
}

const char *verb_prefix(const struct launch *launch, const struct task *t)
{
	const char *verb = verb_of(launch, t);
	const char *command = command_for(launch, verb);

	if (command)
		return mode_is(launch, "flag") ? "" : str_format(t->doc.arena, "%s ", command);
	return verb ? str_format(t->doc.arena, "What to do with this task: %s\n\n", verb) : "";
}

void verb_deliver(const struct workspace *ws, const struct launch *launch, const char *verb,
		  strv *argv)
{
	const char *command = command_for(launch, verb);
	const struct adapter *adapter = &launch->adapter;

	if (verb && !command)
		report_warning(ws->report,
			       "runtime %s has no slash command for %s, so it gets a plain prompt",
			       adapter->name, verb);
	if (!command || !mode_is(launch, "flag"))
		return;

	/* The prompt's own flag must stay last. */
	bool flagged = adapter->mode != INVOKE_STDIN && doc_get(&adapter->doc, "invoke_flag");
	const char *last = flagged ? argv->items[--argv->len] : NULL;
	strv_extend(ws->arena, argv,
		    ARGV(adapter_get(adapter, "slash_command_flag"), command, last));
}
