#include "commands/command.h"

/* The linker defines these for any section whose name is an identifier. */
extern const struct command *const table_start[] __asm__("__start_dacli_commands");
extern const struct command *const table_end[] __asm__("__stop_dacli_commands");

const struct opt OPT_DRY_RUN = {TYPE_FLAG, .name = "dry-run",
				.help = "Say what would happen, and change nothing"};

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

const struct command *command_at(const char *path)
{
	for (const struct command *const *entry = table_start; entry != table_end; entry++)
		if (str_equal((*entry)->path, path))
			return *entry;
	return NULL;
}

enum area command_area(const struct command *command)
{
	size_t len = strcspn(command->path, " ");

	for (const struct command *const *entry = table_start; entry != table_end; entry++)
		if ((*entry)->area && strncmp((*entry)->path, command->path, len) == 0 &&
		    strcspn((*entry)->path, " ") == len)
			return (*entry)->area;
	return AREA_OTHER;
}

struct datum *result_object(struct ctx *c)
{
	c->result = datum_object(c->arena);
	return c->result;
}

struct datum *result_array(struct ctx *c)
{
	c->result = datum_array(c->arena);
	return c->result;
}

bool result_is(struct ctx *c, struct datum *result)
{
	c->result = result;
	return true;
}
