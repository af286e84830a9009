#include "run/notices.h"

#include "run/session.h"

/* Most tasks end sooner, and then a session would have saved little. */
enum {
	COSTLY_TURN = 3
};

static void announce_usage(const struct launch *launch, bool budgeted, struct reporter *report)
{
	const char *name = launch->adapter.name;
	bool live = adapter_has_live_usage(&launch->adapter);

	if (launch->token_mode == TOKENS_BY_RUNTIME)
		report_step(report, "ENFORCED: runtime %s is given a limit of %d output tokens",
			    name, launch->options.max_tokens);
	if (launch->token_mode == TOKENS_ADVISORY || (budgeted && !live))
		report_warning(
			report,
			"ADVISORY ONLY: runtime %s does not count tokens as it runs, so it can "
			"overspend%s",
			name, launch->adapter.usage_format ? "" : "; its usage is estimated");
}

void notices_announce(const struct run_request *request, bool budgeted)
{
	const struct adapter *adapter = &request->launch->adapter;
	struct reporter *report = request->runner->ws->report;

	announce_usage(request->launch, budgeted, report);
	/* A script, which reports no tokens, pays for no brief. */
	if (request->turn == COSTLY_TURN && adapter->usage_format && !session_is_supported(adapter))
		report_warning(
			report,
			"runtime %s cannot resume a session, so each turn pays for the whole "
			"brief again; consider splitting the task",
			adapter->name);
}
