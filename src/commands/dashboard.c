#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "commands/command.h"
#include "sandbox/system.h"

struct dashboard_args {
	int port;
};

/* The server is a program of its own, so that no other command loads what it needs. */
static bool run_dashboard(struct ctx *c, void *parsed, struct err *e)
{
	const struct dashboard_args *args = parsed;
	struct arena *a = c->arena;
	const char *server = path_join(a, path_dir(a, own_executable(a)), "dacli-dashboard");

	if (c->output.is_for_model)
		return err_set(e, ERR_REFUSED,
			       "the dashboard's address is a secret for the user alone; ask them "
			       "to run `dacli dashboard` in a terminal");
	if (args->port > UINT16_MAX)
		return err_set(e, ERR_USAGE, "--port must be at most %d", UINT16_MAX);
	if (!fs_exists(server))
		return err_set(e, ERR_NOT_FOUND,
			       "%s is missing; install it beside dacli, from a build with "
			       "-DDACLI_DASHBOARD=ON",
			       server);
	execv(server, (char *const *)ARGV(server, c->ws->root, str_format(a, "%d", args->port),
					  c->output.is_json ? "json" : "text"));
	return err_errno(e, "cannot run %s", server);
}

COMMAND(dashboard) = {
	.path = "dashboard",
	.area = AREA_WORK,
	.summary = "Serve a live, read-only view of the workspace to your browser",
	.example = "dacli dashboard --port 7700",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct dashboard_args,
		OPT_NUMBER(struct dashboard_args, port, "port", "N",
			   "On 127.0.0.1; any free one by default", .allows_zero = true)),
	.run = run_dashboard,
	.view = "",
};
