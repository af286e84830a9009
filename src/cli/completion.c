/* Declared here and not in commands/, because it completes this front end's own syntax. */
#include "base/asset.h"
#include "cli/offers.h"

struct completion_args {
	const char *shell;
	strv words;
};

static bool run_completion(struct ctx *c, void *parsed, UNUSED struct err *e)
{
	const struct completion_args *args = parsed;

	if (args->words.len)
		offers_for(c, &args->words, put_array(result_object(c), "offers"));
	else
		put_text(result_object(c), "script",
			 asset_at(str_format(c->arena, "completions/%s", args->shell)));
	return true;
}

static const char *const SHELLS[] = {"bash", "zsh", "fish", NULL};

COMMAND(completion) = {
	.path = "completion",
	.area = AREA_SETUP,
	.summary = "Print the script that completes commands, flags and tasks in a shell",
	.example = "dacli completion bash",
	.traits = OPEN_TO_RUNS,
	OPTIONS(struct completion_args,
		OPT_CHOICE(struct completion_args, shell, "shell", SHELLS,
			   "The shell to source it in", .positional = true, .required = true),
		OPT_LINES(struct completion_args, words, "word", NULL,
			  "For that script: list what could complete the last of these",
			  .positional = true, .verbatim = true)),
	.run = run_completion,
	.view = "{script:text}{#offers}{word}{#meaning} {meaning}{/}\n{/}",
};
