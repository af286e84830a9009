#include "commands/command.h"
#include "doctor/repair.h"

struct doctor_args {
	bool fix;
};

static void describe_problems(const problem_list *problems, struct datum *rows)
{
	vec_each (problem, problems) {
		struct datum *row = push_object(rows);

		put_text(row, "name", problem->name);
		put_text(row, "detail", problem->detail);
	}
}

static bool run_doctor(struct ctx *c, void *parsed, struct err *e)
{
	const struct doctor_args *args = parsed;
	problem_list problems = {0};
	problem_list fixed = {0};
	problem_list found = {0};

	if ((args->fix && !repair(c->ws, c->actor, &fixed, &problems, e)) ||
	    !checkup(c->ws, &found, e))
		return false;
	/* After a dry run the files still have what the repair has just reported. */
	vec_each (problem, &found)
		if (!(args->fix && c->ws->dry_run && problem->is_fixable))
			vec_push(c->ws->arena, &problems, *problem);
	describe_problems(&fixed, put_array(result_object(c), "fixed"));
	describe_problems(&problems, put_array(c->result, "problems"));
	return true;
}

COMMAND(doctor) = {
	.path = "doctor",
	.area = AREA_SETUP,
	.summary = "Look for broken files and bad habits, and mend a merged workspace",
	.example = "dacli doctor --fix",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("With --fix, renumbers tasks and resolves their copies"),
	OPTIONS(struct doctor_args,
		OPT_FLAG(struct doctor_args, fix, "fix",
			 "Renumber tasks that share a number, and resolve copies of a task",
			 .privileged = true)),
	.run = run_doctor,
	.view = "{#fixed}{name}: {detail}\n{/}{#problems}{name}: {detail}\n{/}"
		"{^problems}no problems found\n{/}",
};
