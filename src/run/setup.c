#include "run/setup.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "git/snapshot.h"
#include "store/config.h"

enum {
	QUOTED_BYTES = 1000
};

struct check setup_as_check(const struct workspace *ws, const char *command)
{
	return (struct check){command, config_number(ws, CONFIG_CHECK_TIMEOUT), "setup"};
}

/* Runs it in the slot, just after a reset, and leaves HOME empty. A NULL command passes. */
static bool setup_run(const struct runner *runner, const char *command, struct check_result *result,
		      struct err *e)
{
	*result = (struct check_result){.passed = true};
	if (!command)
		return true;

	/* HOME goes with it, since dacli writes there next and must meet no link of its making. */
	const struct check check = setup_as_check(runner->ws, command);
	if (!check_run_confined(runner, slot_plan(&runner->slot, true, runner->unconfined), &check,
				result, e))
		return false;
	result->in_setup = !result->passed;
	return slot_make_home(&runner->slot, e);
}

bool setup_and_check(const struct runner *runner, const struct checkout_state *state,
		     const struct check *check, struct check_result *result, struct err *e)
{
	return runner_require_sandbox(runner, e) && slot_reset(&runner->slot, state, e) &&
	       setup_run(runner, check->setup, result, e) &&
	       (!result->passed ||
		check_run_confined(runner, slot_plan(&runner->slot, true, runner->unconfined),
				   check, result, e));
}

bool setup_fails_on_trunk(const struct workspace *ws, const struct check_result *result,
			  struct err *e)
{
	struct str said = str_trim(str_of(result->excerpt));

	said = str_slice(said, said.len - MIN(said.len, QUOTED_BYTES), said.len);
	return err_set(e, ERR_FAILED,
		       "the setup command `%.500s` fails on trunk (%s); mend it, or change it with "
		       "`dacli project show <slug> --setup`%s%s",
		       result->command, check_ending(ws->arena, result),
		       said.len ? ". It printed: " : "", text_repair(ws->arena, said));
}

bool setup_for_agent(const struct runner *runner, const char *command,
		     const struct checkout_state *state, struct err *e)
{
	const struct workspace *ws = runner->ws;
	struct check_result result;

	if (!slot_reset(&runner->slot, state, e))
		return false;
	if (!command || !state->commit)
		return true;
	if (!setup_run(runner, command, &result, e))
		return false;
	denials_report(ws, &result.denials);
	if (result.passed)
		report_step(ws->report, "setup: `%s` passed (%s)", command,
			    duration_format(ws->arena, result.exit.elapsed_ms));
	else if (str_equal(state->commit, state->trunk->commit))
		return setup_fails_on_trunk(ws, &result, e);
	else
		report_warning(ws->report,
			       "the setup command `%s` failed (%s) on the work so far, so the "
			       "agent starts without it",
			       command, check_ending(ws->arena, &result));
	return checkout_adopt(&runner->slot.checkout, state, e);
}
