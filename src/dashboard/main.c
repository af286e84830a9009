/* dacli-dashboard ROOT PORT text|json: what `dacli dashboard` becomes after checking a call. */
#include <signal.h>
#include <stdio.h>

#include "base/interrupt.h"
#include "base/path.h"
#include "cli/console.h"
#include "dashboard/server.h"
#include "sandbox/system.h"
#include "store/agent_query.h"
#include "store/index.h"

static bool run(struct arena *a, struct reporter *report, int argc, char **argv, struct err *e)
{
	struct workspace ws = {.arena = a, .report = report};
	struct actor actor;
	int port;

	if (argc != 4 || !str_to_int(str_of(argv[2]), &port) || port > UINT16_MAX)
		return err_set(e, ERR_USAGE, "this is a part of dacli; run `dacli dashboard`");
	indexes_share_with(path_join(a, path_dir(a, own_executable(a)), "dacli"));
	if (!interrupt_defer(e) || !workspace_open_at(&ws, argv[1], e) ||
	    !actor_from_token(&ws, getenv("DACLI_AGENT"), &actor, e))
		return false;
	auto_feed struct feed feed;
	auto_server struct server server = {&feed, .prints_json = str_equal(argv[3], "json")};
	if (!feed_open(&feed, &ws, &actor, e) || !server_start(&server, port, e))
		return false;
	report_step(report, "paste that into a browser; it opens once. Ctrl-C stops");
	server_serve(&server);
	return true;
}

int main(int argc, char **argv)
{
	auto_arena struct arena arena = {0};
	struct console console;
	struct err e;

	signal(SIGPIPE, SIG_IGN);
	console_open(&console, stderr);
	if (run(&arena, &console.reporter, argc, argv, &e))
		return EXIT_SUCCESS;
	console_print(&console, "dacli: ", e.text);
	return (int)e.kind;
}
