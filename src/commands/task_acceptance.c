#include "github/acceptance.h"

#include "base/text.h"
#include "commands/task_result.h"

static bool run_migrate(struct ctx *c, void *parsed, struct err *e)
{
	const struct migration *m = parsed;
	struct datum *plan = datum_object(c->arena);
	auto_gh struct gh gh = {c->ws};

	if (!acceptance_migrate(&gh, c->actor, m, plan, e))
		return false;
	put_text(plan, "ref", task_ref(m->task));
	put_text(plan, TEXT_ONLY "section",
		 m->section ? text_shell_word(c->arena, m->section) : NULL);
	return result_is(c, plan);
}

COMMAND(migrate) = {
	.path = "task acceptance migrate",
	.summary = "Add the criteria of a task's GitHub issue that the task lacks",
	.example = "dacli task acceptance migrate 1 --apply PLAN_ID",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("With --apply, adds criteria to a task, and taints it"),
	.gate = "The task's owner or root; the issue is still the one that was shown",
	OPTIONS(struct migration, TASK_ARG(struct migration),
		OPT_LINE(struct migration, section, "from-section", "name",
			 "The issue's heading, if it is not Acceptance"),
		OPT_LINE(struct migration, approved, "apply", "id",
			 "Carry out the plan that --dry-run showed")),
	.run = run_migrate,
	.view = "{#added}+ {.}\n{/}{^added}{ref} has every criterion of {issue}\n{/}"
		"{#dry_run}next: dacli task acceptance migrate {ref}"
		"{#_section} --from-section {_section}{/} --apply {plan}\n{/}",
};
