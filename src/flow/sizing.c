#include "flow/sizing.h"

#include "plan/calibration.h"
#include "run/taint_gate.h"

static bool outlook_for(const struct workspace *ws, const struct task *t,
			const struct launch *launch, struct outlook *outlook, struct err *e)
{
	const struct agent_kind agent = {launch->role ? launch->role->name : NULL, launch->model,
					 launch->adapter.name};

	return calibration_outlook(ws, t, &agent, outlook, e);
}

static void warn_of_misfit(const struct workspace *ws, const struct outlook *outlook, int limit)
{
	if (limit && outlook->tokens.calibrated && outlook->tokens.median > limit)
		report_warning(
			ws->report,
			"such a task has taken %s about %.0f output tokens, so it may not fit in "
			"%d; raise --max-tokens, or split the task",
			outlook->band, outlook->tokens.median, limit);
}

bool sizing_describe(const struct workspace *ws, const struct actor *caller, const struct task *t,
		     const struct launch_options *options, struct datum *described, struct err *e)
{
	struct launch_options lenient = *options;
	struct outlook outlook;
	struct launch launch;
	struct lineage shown;
	strv claims;

	/* A limit that cannot hold is reported here, where a launch would be refused. */
	lenient.allow_advisory_tokens = true;
	if (!launch_resolve(ws, caller, &lenient, &launch, e) ||
	    !launch_claims(options, t, &claims, e) || !outlook_for(ws, t, &launch, &outlook, e) ||
	    !taint_foresee(ws, &launch, t, &shown, e))
		return false;
	warn_of_misfit(ws, &outlook, options->max_tokens);

	struct datum *sizing = put_object(described, "sizing");
	put_text(sizing, "task_name", t->file.name);
	put_text(sizing, "band", outlook.band);
	put_text(sizing, "advice", outlook_advice(ws->arena, &outlook));
	if (outlook.points > 0 && outlook.tokens.calibrated)
		put_real(sizing, "suggested_tokens", outlook.tokens.median);
	if (options->max_tokens)
		put_text(sizing, "max_tokens",
			 launch.token_mode == TOKENS_ADVISORY ? "UNSUPPORTED" : "ENFORCED");
	taint_describe(&shown, sizing);
	put_list(sizing, "claims", claims.items);
	put_bool(sizing, TEXT_ONLY "claimed", claims.len);
	return true;
}

void sizing_warn(const struct workspace *ws, const struct task *t, const struct launch *launch)
{
	struct outlook outlook;
	struct err unreadable;

	if (launch->options.max_tokens && outlook_for(ws, t, launch, &outlook, &unreadable))
		warn_of_misfit(ws, &outlook, launch->options.max_tokens);
}
