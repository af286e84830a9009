/* `dacli mcp serve`: the Model Context Protocol on stdin and stdout. */
#include <errno.h>
#include <unistd.h>

#include "mcp/input.h"
#include "mcp/methods.h"

enum {
	READ_BYTES = 64 * 1024
};

static void answer_line(void *context, struct str line, bool abridged)
{
	struct session *session = context;
	struct outbox *outbox = &session->calls.outbox;
	auto_arena struct arena arena = {0};
	auto_messages struct messages messages =
		abridged ? messages_refuse_long(&arena, line)
			 : messages_parse(&arena, line, session->revision == REVISION_BATCHES);
	struct batch *batch = messages.is_batch ? batch_open() : NULL;

	vec_each (message, &messages.list) {
		/* Once nobody can learn how a call went, none is started. */
		const char *response =
			outbox->error ? NULL : methods_answer(&arena, session, batch, message);

		if (response)
			outbox_send(outbox, batch, str_of(response));
	}
	batch_release(outbox, batch);
}

static bool serve(struct session *session, struct err *e)
{
	struct input input = {answer_line, session};
	char bytes[READ_BYTES];
	bool ok = true;

	for (bool open = true; open && !session->calls.outbox.error;) {
		if (!calls_pump(&session->calls, STDIN_FILENO, -1))
			continue;

		ssize_t got = read(STDIN_FILENO, bytes, sizeof(bytes));
		if (got > 0)
			input_add(&input, (struct str){bytes, (size_t)got});
		else if (got == 0 || errno == ECONNRESET)
			open = false;
		else if (errno != EAGAIN && errno != EINTR)
			open = ok = err_errno(e, "cannot read the input");
	}
	input_end_line(&input);
	calls_drain(&session->calls);
	errno = session->calls.outbox.error;
	return ok && (!errno || errno == EPIPE || err_errno(e, "cannot write the output"));
}

/*
 * As it exits, Codex waits two seconds for its server's process group to empty, which the unreaped
 * server prevents. No client need end that group in a run, since the sandbox ends everything.
 */
static void leave_own_group(void)
{
	setpgid(0, getpgid(getppid()));
}

static bool run_serve(struct ctx *c, UNUSED void *args, struct err *e)
{
	struct session session = {.revision = REVISION_STRUCTURED,
				  .in_run = broker_find(c->arena) != NULL};

	/* The broker's own stdin and stdout are the operator's. */
	if (c->request)
		return err_set(e, ERR_REFUSED, "the broker serves no MCP; run `dacli mcp serve`");
	if (session.in_run)
		leave_own_group();
	if (isatty(STDIN_FILENO))
		report_step(c->report, "this is for an MCP client to start; Ctrl-D ends it");
	return serve(&session, e);
}

COMMAND(mcp_serve) = {
	.path = "mcp serve",
	.area = AREA_SETUP,
	.summary = "Offer these commands as tools to an MCP client, on stdin and stdout",
	.example = "dacli mcp serve",
	.traits = OPEN_TO_RUNS | STAYS_IN_CALLER,
	.run = run_serve,
	.view = "",
};
