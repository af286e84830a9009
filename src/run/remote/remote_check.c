#include "run/remote/remote_check.h"

#include "base/text.h"
#include "run/remote/parity.h"
#include "run/remote/relay.h"

enum {
	MAX_LOSSES = 3,
	DENIAL_MEMBERS = 4,
	MAX_DENIALS = 16,
	DENIAL_COLUMNS = 500,
};

static bool run_there(void *relay, struct sandbox_job *job, struct sandbox_result *result,
		      struct err *e)
{
	return relay_run(relay, job, result, e);
}

static denial_list denials_of(struct arena *a, const strv *members)
{
	denial_list denials = {0};

	for (size_t at = 0; at + DENIAL_MEMBERS <= members->len && denials.len < MAX_DENIALS;
	     at += DENIAL_MEMBERS) {
		const char *text[DENIAL_MEMBERS];

		for (size_t i = 0; i < DENIAL_MEMBERS; i++)
			text[i] = text_excerpt(a, str_of(members->items[at + i]), DENIAL_COLUMNS);
		vec_push(a, &denials,
			 {text[0], text[1], *text[2] ? text[2] : NULL, *text[2] ? NULL : text[3]});
	}
	return denials;
}

bool remote_check(const struct runner *runner, const struct checkout_state *state,
		  const struct check *check, struct check_result *result, struct err *e)
{
	const struct workspace *ws = runner->ws;
	const struct order order = {.launch.options.cooperative = runner->cooperative,
				    .state = *state,
				    .setup = check->setup,
				    .timeout_s = check->timeout_s};
	struct relay r;

	if (!parity_require(runner->slot.checkout.repo, runner->executor, state->commit, e))
		return false;
	for (int losses = 1;; losses++) {
		r = (struct relay){runner, runner->executor, {order, check->command}};
		if (!check_capture(ws, &runner->slot.vault->secrets, check, run_there, &r, result,
				   e))
			return false;
		if (!r.lost)
			break;
		if (losses == MAX_LOSSES)
			return err_set(
				e, ERR_FAILED,
				"the check `%.200s` lost its node %d times, last %s: %s; mend "
				"executor %s, then try again",
				check->command, losses, r.where.node, r.lost, r.executor->name);
		report_warning(ws->report, "%s: node %s was lost (%s), so the check is run again",
			       check->phase, r.where.node, r.lost);
	}
	if (r.in_setup && check->setup) {
		result->in_setup = true;
		result->passed = false;
		result->command = check->setup;
	}
	result->denials = denials_of(ws->arena, &r.denials);
	return true;
}
