#include "commands/call_line.h"

#include "base/text.h"

enum {
	VALUE_COLUMNS = 60,
	LINE_BYTES = 200,
};

static const char *line_of(struct arena *a, const struct call *call)
{
	struct buf line = {a};

	buf_puts(&line, call->command->path);
	vec_each (given, &call->given) {
		const struct opt *opt = given->opt;

		if (line.len > LINE_BYTES) {
			buf_puts(&line, " ...");
			break;
		}
		if (!opt->positional)
			buf_printf(&line, " --%s",
				   opt->type == TYPE_OTHERS ? given->name : opt->name);
		if (opt->type == TYPE_FLAG && str_equal(given->value, "true"))
			continue;
		buf_putc(&line, opt->type == TYPE_FLAG ? '=' : ' ');
		buf_puts(&line,
			 text_shell_word(a, text_excerpt(a, str_of(given->value), VALUE_COLUMNS)));
	}
	return buf_text(&line);
}

struct operation *call_operation(const struct ctx *c, const struct call *call)
{
	struct operation *op = arena_new(c->arena, struct operation);

	op->actor = c->actor->id;
	op->final = call->command->irreversible;
	/* An agent's arguments may hold a secret of its run. */
	op->command = actor_is_root(c->actor) ? line_of(c->arena, call) : call->command->path;
	if (c->actor->task_name)
		op->command = str_format(c->arena, "%s (working on %s)", op->command,
					 c->actor->task_name);
	return op;
}
