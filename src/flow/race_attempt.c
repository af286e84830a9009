/* One attempt of a race: what it launches, and its life in a process of its own. */
#include "base/frame.h"
#include "flow/lane.h"
#include "flow/race.h"
#include "flow/ticket_wire.h"

static struct launch_options launch_of(const struct job_options *options, size_t index)
{
	struct launch_options launch = options->launch;

	if (options->runtimes.len)
		launch.runtime = options->runtimes.items[index % options->runtimes.len];
	return launch;
}

bool race_vet_size(int attempts, int width, struct err *e)
{
	if (attempts > RACE_MAX_ATTEMPTS)
		return err_set(e, ERR_USAGE, "--attempts is over the limit of %d",
			       RACE_MAX_ATTEMPTS);
	return !width || width >= attempts ||
	       err_set(e, ERR_USAGE, "each attempt takes a seat; raise --width to %d", attempts);
}

bool race_vet(const struct runner *runner, const struct job_options *options, struct err *e)
{
	size_t count = options->attempts ? (size_t)options->attempts : 1;

	if (options->runtimes.len > count)
		return err_set(e, ERR_USAGE, "%zu runtimes need --attempts %zu or more",
			       options->runtimes.len, options->runtimes.len);
	if (options->runtimes.len > 1 && options->launch.model)
		return err_set(
			e, ERR_USAGE,
			"a model belongs to one runtime; drop --model, or name only that one");
	for (size_t i = 0; job_races(options) && i < count; i++) {
		const struct launch_options given = launch_of(options, i);
		struct launch launch;

		if (!launch_resolve(runner->ws, runner->caller, &given, &launch, e))
			return false;
		if (launch.role && launch.role->wip && launch.role->wip < options->attempts)
			return err_set(e, ERR_REFUSED,
				       "role %s allows %d runs at once; lower --attempts",
				       launch.role->name, launch.role->wip);
	}
	return true;
}

static const char *attempt_encode(const struct job *job)
{
	struct arena *a = job->runner->ws->arena;
	const struct run_cost cost = {job->runs, job->output_tokens, .usd = job->cost_usd,
				      .estimated = job->tokens_estimated};
	struct datum *d = datum_object(a);

	put_int(d, "ending", job->ending);
	put_int(d, "failure", job->failure);
	put_text(d, "reason", job->reason);
	put_text(d, "saved", job->saved);
	put_text(d, "runtime", job->launch.adapter.name);
	cost_encode(&cost, d);
	return datum_json(a, d);
}

void attempt_decode(struct arena *a, struct str bytes, struct attempt *attempt,
		    struct run_cost *cost)
{
	json_auto_t *j = js_parse_object(bytes);

	*cost = cost_decode(a, j);
	*attempt = (struct attempt){(enum job_ending)js_get_int(j, "ending"),
				    js_copy(a, j, "runtime"),
				    js_copy(a, j, "reason"),
				    js_copy(a, j, "saved"),
				    cost->runs.len ? cost->runs.items[cost->runs.len - 1] : NULL,
				    (enum provider_failure)js_get_int(j, "failure")};
}

void attempt_run(const struct machine *race, size_t index, const char *branch, int socket)
{
	const struct job *whole = race->job;
	struct machine m = *race;
	struct runner runner = *whole->runner;
	struct job_options options = *whole->options;
	struct job job = {&runner,
			  &options,
			  .task = whole->task,
			  .project = whole->project,
			  .standard = whole->standard,
			  .reviews = whole->reviews,
			  .turns = turns_stored(&whole->task, branch)};
	struct err e;

	options.launch = launch_of(&options, index);
	options.launch.attempt = job.standard.attempt = branch;
	options.attempts = 0;
	options.no_land = false; /* so it hands every ticket in; the race knows better */
	runner.slot = (struct slot){0};
	job.landing =
		(struct landing){&runner, &job.task, &job.standard, whole->landing.trunk, branch};
	job.lane = lane_open(&runner, socket, str_format(m.arena, "attempt %zu", index + 1));
	m.job = &job;
	if (job.turns &&
	    job.turns >= options.max_turns) /* its last turn may not have been judged */
		m.next = STEP_JUDGE;
	m.report = runner.ws->report;
	if (!runner_take_slot(&runner, &e) || !machine_drive(&m, &e))
		machine_end(&m, JOB_STOPPED, str_dup(m.arena, str_of(e.text)));
	if (runner.slot.ws)
		session_forget(&job.session, &runner.slot);
	if (job.worker.registered && !agent_retire_now(runner.ws, job.worker.actor.id, &e))
		report_warning(m.report, "%s", e.text);
	runner_close(&runner);
	frame_send(socket, LANE_ENDED, str_of(attempt_encode(&job)));
}
