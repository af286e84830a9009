#include "flow/gate_command.h"

#include <ctype.h>
#include <stdint.h>
#include <sys/mman.h>

#include "base/fs.h"
#include "base/text.h"
#include "flow/toolchain.h"
#include "land/check.h"
#include "store/consent.h"
#include "store/index.h"

enum {
	GATE_TIMEOUT_S = 10 * 60
};

/* `log` may be NULL. */
static bool execute(const struct gate_scope *s, const char *template, const char *log,
		    struct gate *gate, struct err *e)
{
	struct arena *a = s->ws->arena;
	struct check check = {.timeout_s = GATE_TIMEOUT_S, .phase = "gate", .log = log};
	struct check_result result;
	const char *command;

	if (!*template)
		return err_set(e, ERR_FAILED, "it has no command; correct the template");
	if (s->actor->task_id) {
		gate->result = GATE_NOT_EVALUATED;
		return err_set(e, ERR_REFUSED, "it executes a command, which is for the operator");
	}
	if (!toolchain_expand(s->ws, s->actor, s->project, template, &command, e))
		return false;
	if (s->ws->dry_run) {
		gate->result = GATE_NOT_EVALUATED;
		return err_set(e, ERR_REFUSED, "would execute `%s`", command);
	}
	if (!consent_require(s->ws, "this gate runs a command with your access", e)) {
		gate->result = GATE_NOT_EVALUATED;
		return false;
	}
	indexes_close(s->ws); /* the command may call dacli */
	check.command =
		str_format(a, "cd %s || exit; %s", text_shell_word(a, s->ws->root), command);
	if (!check_here(s->ws, &check, &result, e))
		return false;
	if (result.passed)
		return true;
	gate->output = result.excerpt;
	return err_set(e, ERR_FAILED, "`%s` failed (%s); make it pass", command,
		       check_ending(a, &result));
}

bool gate_command_passes(const struct gate_scope *s, const char *command, struct gate *gate,
			 struct err *e)
{
	return execute(s, command, NULL, gate, e);
}

static bool last_percentage(struct arena *a, struct str output, double *percent)
{
	for (size_t end = output.len; end-- > 1;) {
		size_t start = end;

		if (output.ptr[end] != '%' || !isdigit((unsigned char)output.ptr[end - 1]))
			continue;
		while (start && isdigit((unsigned char)output.ptr[start - 1]))
			start--;
		/* Some locales print 7,90%, which must not count as 90%. */
		size_t fraction = start;
		if (start && (output.ptr[start - 1] == '.' || output.ptr[start - 1] == ','))
			for (size_t at = start - 1;
			     at && isdigit((unsigned char)output.ptr[at - 1]);)
				start = --at;

		char *number = str_dup(a, str_slice(output, start, end));
		if (start < fraction)
			number[fraction - start - 1] = '.';
		*percent = strtod(number, NULL);
		return true;
	}
	return false;
}

bool gate_coverage_passes(const struct gate_scope *s, const char *argument, struct gate *gate,
			  struct err *e)
{
	struct arena *a = s->ws->arena;
	char *command;
	double least = strtod(argument, &command);
	struct str output;
	double percent;

	command += *command == '%';
	if (!isdigit((unsigned char)*argument) || !isblank((unsigned char)*command))
		return err_set(e, ERR_FAILED,
			       "it takes a percentage, then a command; correct the template");

	/* The whole output is needed, and a report must leave no file behind. */
	auto_close int memory = memfd_create("coverage", MFD_CLOEXEC);
	if (memory < 0)
		return err_errno(e, "cannot keep the command's output");

	const char *log = str_format(a, "/proc/self/fd/%d", memory);
	if (!execute(s, str_trim(str_of(command)).ptr, log, gate, e) ||
	    !fd_read_file(a, memory, log, PTRDIFF_MAX, &output, e))
		return false;
	if (!last_percentage(a, output, &percent))
		return err_set(e, ERR_FAILED,
			       "it printed no percentage; make it end with one, such as 82%%");
	return percent >= least ||
	       err_set(e, ERR_FAILED, "%g%% is below %g%%; add tests", percent, least);
}
