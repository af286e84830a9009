#include "run/outward.h"

#include "base/asset.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "store/config.h"

static const char *const SHELL = "a shell";

/* Claude Code's allowlist is the only one that can narrow a shell down to some commands. */
static const char *tool_allowed_by(struct arena *a, const char *argument)
{
	strv rules = strv_split(a, str_or(str_after(argument, "--allowedTools="), argument), ',');

	if (str_after(argument, "--tools="))
		return NULL;
	if (strstr(argument, "bypassPermissions") || strstr(argument, "skip-permissions"))
		return SHELL;
	vec_each (rule, &rules) {
		const char *pattern = str_or(str_after(*rule, "Bash("), "");
		const char *program = str_dup(a, (struct str){pattern, strcspn(pattern, " :)")});

		if (str_equal(*rule, "Bash") || str_index(ARGV("*", "sh", "bash"), program) >= 0)
			return SHELL;
		if (str_index(ARGV("gh", "curl", "wget", "ssh"), program) >= 0)
			return program;
	}
	return NULL;
}

static const char *outward_tool(struct arena *a, const struct adapter *adapter, enum grant grant)
{
	strv arguments = adapter_arguments(adapter, grant, NULL, false);
	const char *family = adapter_family(adapter);
	const char *tool = NULL;

	if (asset_get("harnesses", family) && !str_equal(family, "claude"))
		return SHELL;
	vec_each (argument, &arguments)
		if (tool != SHELL)
			tool = str_or(tool_allowed_by(a, *argument), tool);
	return tool;
}

/* The operator's logins that the settings let into the sandbox. */
static strv shown_logins(const struct workspace *ws)
{
	struct arena *a = ws->arena;
	strv opened = config_list(ws, CONFIG_SANDBOX_READ);
	strv shown = {0};

	strv_extend(a, &opened, config_list(ws, CONFIG_SANDBOX_WRITE).items);
	for (const char *const *name = ARGV(".config/gh", ".ssh", ".git-credentials", ".netrc");
	     *name; name++) {
		const char *login = fs_realpath(a, path_join(a, env_home(), *name));

		vec_each (entry, &opened) {
			const char *in_home = str_after(*entry, "~/");
			const char *path = fs_realpath(
				a, in_home ? path_join(a, env_home(), in_home) : *entry);

			if (login && path && (path_within(login, path) || path_within(path, login)))
				strv_push_unique(a, &shown, str_format(a, "~/%s", *name));
		}
	}
	return shown;
}

/* Whatever the CLI can read, its shell can too. */
static const char *own_login_reach(const char *family)
{
	if (str_equal(family, "copilot"))
		return "; Copilot's own login can write to your repositories on GitHub, unless "
		       "you gave `copilot login --with-token` a token for Copilot Requests only";
	if (str_equal(family, "gemini"))
		return "; Gemini's own login can change your Google Cloud projects, unless it is a "
		       "Gemini API key";
	return "";
}

const char *outward_warning(const struct workspace *ws, const struct adapter *adapter,
			    enum grant grant)
{
	struct arena *a = ws->arena;
	const char *tool = outward_tool(a, adapter, grant);
	strv shown = shown_logins(ws);

	if (!tool)
		return NULL;
	return str_format(
		a, "its agents have %s and the network, so what they send passes no gate; %s%s",
		tool,
		shown.len ? str_format(a, "sandbox_read or sandbox_write shows them %s",
				       strv_summary(a, &shown))
			  : "the sandbox hides your gh, git and ssh logins",
		own_login_reach(adapter_family(adapter)));
}
