#include "cli/areas.h"

const struct area areas[] = {
	{"Getting work done", "work watch dashboard approve loop start supervise"},
	{"Setting up", "init new adopt project config doctor completion mcp version whoami"},
	{"Tasks", "task slice claim next search"},
	{"Questions and proposals", "ask answer escalate threads proposals events sync"},
	{"Notes and briefs", "note glossary retro risk context catchup prompt"},
	{"Planning and reports", "status overview standup wbs critical-path estimate lint burndown "
				 "velocity calibrate metrics"},
	{"Runs", "spawn agents logs tell wait kill runs replay handoff verify"},
	{"Landing", "commit accept merge integrate ship push worktree blame contrib"},
	{"GitHub", "github pr release report"},
	{"Runtimes and sandboxes", "runtime preflight sandbox executor worker taint"},
	{"Roles and skills", "role team agent skill catalog"},
	{"Process", "template stage queue shortcut run"},
	{"Undoing and tidying", "undo history cleanup branches reconcile"},
	{"Other", ""},
	{0},
};

const char *const common_commands[] = {
	"work",	  "task add", "task list", "task status", "watch", "logs",
	"answer", "approve",  "undo",	   "doctor",	  NULL,
};

static bool names(const struct area *area, struct str first_word)
{
	struct str rest = str_of(area->words);

	for (struct str word; str_next(&rest, ' ', &word);)
		if (word.len == first_word.len && memcmp(word.ptr, first_word.ptr, word.len) == 0)
			return true;
	return false;
}

const struct area *area_of(const struct command *command)
{
	const struct str first_word = {command->path, strcspn(command->path, " ")};
	const struct area *area = areas;

	while (area[1].name && !names(area, first_word))
		area++;
	return area;
}
