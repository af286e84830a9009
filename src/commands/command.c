#include "commands/command.h"

/* The linker defines these for any section whose name is an identifier. */
extern const struct command *const table_start[] __asm__("__start_dacli_commands");
extern const struct command *const table_end[] __asm__("__stop_dacli_commands");

static int compare_paths(const void *x, const void *y)
{
	return strcmp((*(const struct command *const *)x)->path,
		      (*(const struct command *const *)y)->path);
}

command_list commands_all(struct arena *a)
{
	command_list commands = {0};

	for (const struct command *const *entry = table_start; entry != table_end; entry++)
		vec_push(a, &commands, *entry);
	vec_sort(&commands, compare_paths);
	return commands;
}

json_t *result_object(struct ctx *c)
{
	c->result = json_object();
	return c->result;
}

json_t *result_array(struct ctx *c)
{
	c->result = json_array();
	return c->result;
}
