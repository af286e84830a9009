#include "commands/launch_options.h"
#include "flow/panel.h"

static bool run_verify(struct ctx *c, void *parsed, struct err *e)
{
	auto_runner struct runner runner = runner_for(c);
	struct datum *described = datum_object(c->arena);
	if (!((const struct panel_request *)parsed)->task)
		return err_set(e, ERR_USAGE, "--task is missing");

	bool ok = panel_verify(&runner, parsed, described, e);

	c->result = described->len ? described : NULL;
	return ok;
}

COMMAND(verify_command) = {
	.path = "verify",
	.area = AREA_RUNS,
	.summary = "Have a panel of read-only agents try to refute a finding",
	.example =
		"dacli verify --task 1 --panel claude-code,codex --claim 'The pager skips a row'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Runs read-only agents, and records their verdict",
			"the tokens spent, and whatever an agent sent over the network"),
	.gate = "A sandbox, the role's limits, and a brief that is not tainted",
	OPTIONS(struct panel_request,
		OPT_TASK(struct panel_request, task, "ref", NULL, "The task", .positional = true),
		OPT_TASK(struct panel_request, task, "task", "ref", "The same, as a flag"),
		OPT_LIST(struct panel_request, runtimes, "panel", "runtimes",
			 "A runtime for each seat", .required = true),
		OPT_LINE(struct panel_request, claim, "claim", "text",
			 "The statement to test; the task's latest finding by default"),
		OPT_NUMBER(struct panel_request, required, "require", "N",
			   "The confirmations that it needs; a majority by default"),
		OPT_FLAG(struct panel_request, independent, "require-context-independent",
			 "Refuse if the seats could see your own instructions and settings"),
		OPT_CHOICE(struct panel_request, launch.grant, "grant", grant_names,
			   "Seats are read-only, so rw is refused"),
		OPT_NUMBER(struct panel_request, launch.budget, "budget", "N",
			   "Limit each seat's brief, and its output where that is counted, to N "
			   "tokens",
			   .allows_zero = true),
		OPT_DURATION(struct panel_request, launch.timeout_s, "timeout", "s",
			     "Each seat's time limit; 300 seconds by default"),
		OPT_FLAG(struct panel_request, launch.force, "force",
			 "Seat the panel even on a tainted brief"),
		OPT_USER_CONFIG(struct panel_request, launch),
		OPT_COOPERATIVE(struct panel_request, launch)),
	.run = run_verify,
	.view = "claim: {claim}\n"
		"{#seats}  {runtime}\t{verdict}{^verdict}would sit{/}{#run}\trun {run}{/}"
		"{#reason}\t{reason}{/}\n{/}"
		"{#result}{result}: {confirmed} confirmed, {refuted} refuted, {silent} silent; "
		"{required} required\n{/}{#note}note {note} is now {result}\n{/}",
};
