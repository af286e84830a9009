#include "run/order.h"

#include "run/attribution.h"
#include "run/session.h"
#include "run/skills.h"
#include "run/verb.h"
#include "run/watchdog.h"

struct order order_for(const struct run_request *request, const struct lease *lease,
		       struct str prompt)
{
	const struct workspace *ws = request->runner->ws;
	const struct actor *agent = &request->worker->actor;
	const struct launch *launch = request->launch;
	struct order order = {
		.run = lease->run,
		.task_id = request->task->id,
		/* The broker asks for no token, so a node is sent one that opens nothing. */
		.token = launch->executor ? agent_new_token(ws->arena) : request->worker->token,
		.launch = *session_launch(request),
		.verb = request->correction ? NULL : verb_of(launch, request->task),
		.state = {request->base, request->branch.name, &request->trunk,
			  agent_as_person(ws, agent->id, agent->role), ws->report},
		.setup = request->setup,
		.claims = request->claims,
		.home_files = skills_for_home(ws, launch),
		.prompt = prompt,
		.timeout_s = request->timeout_s,
		.idle_s = watchdog_idle_s(ws, &launch->adapter),
		.has_token_limit = watchdog_limits_tokens(request, lease),
	};

	/* So that a node with no sandbox refuses it, as review_vet would. */
	order.launch.options.cooperative &=
		!(launch->executor && launch->options.structured_review);
	return order;
}
