#include "commands/transition_result.h"
#include "flow/process.h"

struct stage_args {
	struct project *project;
	struct transition_request request;
};

#define PROJECT_OPTIONS                                                                            \
	OPT_PROJECT(struct stage_args, project, "project", NULL,                                   \
		    "The project, unless there is only one", .positional = true),                  \
		OPT_PROJECT(struct stage_args, project, "project", "p", "The same, as a flag")
#define STANDING_VIEW                                                                              \
	"{project}: {^stage}no stages{/}{stage}{#number} (stage {number}/{total} of "              \
	"{template}){/}"                                                                           \
	"{#phase}, phase {phase}{/}\n"

static bool choose_project(const struct ctx *c, struct stage_args *args, struct err *e)
{
	if (args->project)
		return true;
	args->project = arena_new(c->arena, struct project);
	return project_choose(c->ws, c->actor->project, args->project, e);
}

static struct datum *describe(const struct project *p, const struct standing *standing,
			      struct datum *row)
{
	put_text(row, "project", p->slug);
	put_text(row, "template", standing->template.name);
	put_text(row, "stage", standing->name);
	if (standing->stage) {
		put_int(row, "number", standing->stage - standing->template.stages.items + 1);
		put_int(row, "total", (long long)standing->template.stages.len);
		put_text(row, "phase", standing->stage->phase);
		put_list(row, "allows", standing->stage->allows.items);
	}
	return row;
}

static bool run_stage(struct ctx *c, void *parsed, struct err *e)
{
	struct stage_args *args = parsed;
	struct standing standing;

	if (!choose_project(c, args, e) ||
	    !process_inspect(&(struct gate_scope){c->ws, c->actor, args->project}, &standing, e))
		return false;

	struct datum *rows =
		put_array(describe(args->project, &standing, result_object(c)), "gates");
	bool ready = standing.stage != NULL;
	vec_each (gate, &standing.gates) {
		struct datum *row = push_object(rows);

		put_text(row, "gate", gate->text);
		put_text(row, "result", gate_result_names[gate->result]);
		put_text(row, "detail", gate->detail);
		put_text(row, "output", gate->output);
		ready = ready && gate->result == GATE_PASSED;
	}
	put_bool(c->result, "ready", ready);
	return true;
}

COMMAND(stage) = {
	.path = "stage",
	.area = AREA_PROCESS,
	.summary = "Show a project's stage, and the result of each of its gates",
	.example = "dacli stage core",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct stage_args, PROJECT_OPTIONS),
	.run = run_stage,
	.view = STANDING_VIEW "{#gates}  [{result}] {gate}{#detail}: {detail}{/}\n{output:text}{/}"
			      "{#ready}next: dacli stage advance {project}\n{/}",
};

static bool run_advance(struct ctx *c, void *parsed, struct err *e)
{
	struct stage_args *args = parsed;
	struct standing standing;
	struct transition t;

	if (!choose_project(c, args, e) ||
	    !process_advance(c->ws, c->actor, args->project, &args->request, &standing, &t, e))
		return false;
	describe_transition(&t, describe(args->project, &standing, result_object(c)));
	return true;
}

COMMAND(advance) = {
	.path = "stage advance",
	.summary = "Move a project to its next stage, if every gate passes",
	.example = "dacli stage advance core",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Moves a project's stage, and adds a receipt"),
	.gate = "The stage's gates",
	OPTIONS(struct stage_args, PROJECT_OPTIONS, TRANSITION_OPTIONS(struct stage_args)),
	.run = run_advance,
	.view = "{^dry_run}" TRANSITION_VIEW STANDING_VIEW "{/}",
};
