#include "cli/cli.h"

#include <errno.h>

#include "base/fs.h"
#include "cli/advice.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/monitor.h"
#include "cli/parse.h"
#include "cli/reply.h"
#include "cli/terminal.h"
#include "cli/view.h"

/* The one place that checks for a failed write. A reader that has gone away is not a failure. */
static bool print_result(struct arena *a, const struct datum *result, const char *view,
			 bool as_json, FILE *out, struct err *e)
{
	if (as_json)
		datum_print(result, out);
	else
		fputs(view_render(a, view, result), out);
	return (fflush(out) == 0 && !ferror(out)) || errno == EPIPE ||
	       err_errno(e, "cannot write the output");
}

static void print_error(struct console *console, FILE *reply, const char *text)
{
	if (reply)
		reply_put(reply, REPLY_ERROR, text);
	else
		console_print(console, "dacli: ", text);
}

struct printer {
	const struct command_line *line;
	FILE *out;
	bool failed;
	struct err error;
};

static bool print_part(void *context, const struct datum *part)
{
	auto_arena struct arena scratch = {0};
	struct printer *p = context;

	p->failed = !print_result(&scratch, part, p->line->call.command->view, p->line->json,
				  p->out, &p->error);
	return !ferror(p->out);
}

static bool run_command(struct ctx *c, const struct command_line *line, FILE *out, FILE *reply,
			struct err *e)
{
	struct printer printer = {line, out};

	c->shell->spare_stdout = line->json;
	c->output = (struct output){print_part, &printer, line->json, .is_for_model = reply};
	if (!line->json && out == stdout && terminal_can_redraw(fileno(out)))
		c->output.monitor = monitor_run;

	bool ok = dispatch(c, &line->call, e);
	c->output = (struct output){0};
	if (printer.failed)
		*e = printer.error;
	return ok && !printer.failed;
}

/* A program that asks is told of every command, in one list. */
static struct help help_for(struct arena *a, const struct command_line *line)
{
	if (line->call.command)
		return help_for_command(a, line->call.command);
	if (line->group || (line->json && line->extent != HELP_MANUAL))
		return help_for_group(a, line->group);
	return help_for_program(a, line->extent);
}

static bool execute(struct ctx *c, const struct command_line *line, FILE *out, FILE *reply,
		    struct err *e)
{
	const struct command *command = line->call.command;
	const char *view = command ? command->view : NULL;
	struct err unprinted;
	bool ok = true;

	if (line->help) {
		struct help help = help_for(c->arena, line);

		c->result = help.data;
		view = help.view;
	} else {
		ok = run_command(c, line, out, reply, e);
		view = str_or(c->view, view);
	}

	const struct datum *result = c->result;
	if (result && reply)
		reply_put(reply, REPLY_TEXT,
			  line->json ? datum_json_indented(c->arena, result)
				     : view_render(c->arena, view, result));
	return (!result || reply ||
		print_result(c->arena, result, view, line->json, out, ok ? e : &unprinted)) &&
	       ok;
}

static const char *const *command_words(const char *const *args, const FILE *reply)
{
	return args + (reply && str_equal(args[0], REPLY_WITH_JSON));
}

static int serve_run(const struct broker_request *request);

/* `c` says who is calling and from where; the rest of it is filled in here. */
static int run(struct ctx c, const char *const *args, FILE *out, FILE *err, FILE *reply)
{
	auto_arena struct arena arena = {0};
	struct command_line line;
	struct console console;
	struct err e;

	console_open(&console, err);
	c.arena = &arena;
	c.report = &console.reporter;
	c.serve = serve_run;

	const char *const *words = command_words(args, reply);
	bool ok =
		parse_command_line(&arena, words, &line, &e) && execute(&c, &line, out, reply, &e);
	if (c.result && words != args)
		reply_put(reply, REPLY_JSON, datum_json(&arena, c.result));
	if (ok)
		return EXIT_SUCCESS;

	print_error(&console, reply, e.text);
	if (e.kind == ERR_USAGE && line.call.command)
		console_print(&console, "usage: ", help_synopsis(&arena, line.call.command));

	const char *advice = advice_for(&arena, &e, line.call.command);
	if (advice)
		console_print(&console, "hint: ", advice);
	return (int)e.kind;
}

static int serve_run(const struct broker_request *request)
{
	const struct ctx c = {.cwd = request->root,
			      .root = request->root,
			      .actor = request->actor,
			      .request = request,
			      .shell = request->shell};

	return run(c, request->args, request->out, request->err, request->reply);
}

static bool stays_in_caller(struct arena *a, const char *const *args)
{
	struct command_line line;
	struct err left_to_the_broker;

	return parse_command_line(a, args, &line, &left_to_the_broker) && line.call.command &&
	       line.call.command->traits & STAYS_IN_CALLER;
}

int cli_call(const char *const *args, FILE *reply)
{
	auto_arena struct arena arena = {0};
	const char *broker = broker_find(&arena);
	const char *cwd = fs_realpath(&arena, ".");
	struct caller_shell here = {execute_here};
	const struct ctx c = {.cwd = cwd, .token = getenv("DACLI_AGENT"), .shell = &here};
	struct console console;
	struct err e;
	int code;

	if (broker && stays_in_caller(&arena, command_words(args, reply)))
		broker = NULL;
	if (broker && broker_call(&arena, broker, args, reply, &code, &e))
		return code;
	if (!broker && cwd)
		return run(c, args, stdout, stderr, reply);
	console_open(&console, stderr);
	print_error(&console, reply,
		    broker ? e.text : "the current folder is gone; change to another");
	return ERR_FAILED;
}

int cli_main(const char *const *args)
{
	return cli_call(args, NULL);
}
