#include "commands/redact.h"

#include "run/login.h"
#include "store/agent_query.h"

bool call_redact(const struct ctx *c, const struct call *call, bool *changed, struct err *e)
{
	struct secrets *secrets = &(struct secrets){c->arena};

	if (c->request && !login_secrets(c->request->login, &secrets, e))
		return false;
	vec_each (given, &call->given) {
		if (c->ws->exists && !agent_tokens_in(c->ws, given->value, secrets, e))
			return false;

		const char *label = opt_label(c->arena, given->opt);
		const char *value = secrets_redact(c->arena, secrets, str_of(given->value)).ptr;
		const char *name = secrets_redact(c->arena, secrets, str_of(given->name)).ptr;
		if (str_equal(value, given->value) && str_equal(name, str_or(given->name, "")))
			continue;
		/* With a part replaced, a command would be another command. */
		if (given->opt->verbatim || given->opt->type == TYPE_OTHERS ||
		    str_index(ARGV("cmd", "command", "verify"), given->opt->name) >= 0)
			return err_set(e, ERR_REFUSED,
				       "%s holds a secret, and would be recorded; take it from a "
				       "variable or a file instead",
				       label);
		report_warning(c->report, "a secret in %s was redacted", label);
		given->value = value;
		*changed = true;
	}
	return true;
}
