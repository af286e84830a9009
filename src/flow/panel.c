#include "flow/panel.h"

#include "base/id.h"
#include "base/text.h"
#include "brief/brief.h"
#include "flow/crew.h"
#include "plan/ballot.h"
#include "plan/findings.h"
#include "store/exposure.h"

enum {
	MAX_SEATS = 16
};

struct panel {
	struct runner *runner;
	struct task *task;
	const char *claim;
	size_t seats, required;
	struct crew_member members[MAX_SEATS];
	struct ballot ballots[MAX_SEATS];
	size_t votes[VOTE_KINDS];
};

static bool settle_terms(struct panel *p, const struct panel_request *request, struct err *e)
{
	p->seats = request->runtimes.len;
	p->required = request->required ? (size_t)request->required : p->seats / 2 + 1;
	if (!p->seats || p->seats > MAX_SEATS)
		return err_set(e, ERR_USAGE, "--panel takes from 1 to %d runtimes", MAX_SEATS);
	if (p->required > p->seats)
		return err_set(e, ERR_USAGE,
			       "--require %zu cannot be met by %zu seat%s; lower it, or add to "
			       "--panel",
			       p->required, p->seats, text_plural(p->seats));
	if (str_equal(request->launch.grant, grant_names[GRANT_RW]))
		return err_set(e, ERR_REFUSED,
			       "a verifier must not change what it judges; drop --grant rw");
	if (!p->claim && !finding_latest(p->runner->ws, p->task, &p->claim, e))
		return false;
	return p->claim || err_set(e, ERR_USAGE,
				   "%s has no finding to verify; state one with --claim \"<text>\"",
				   p->task->file.name);
}

static bool require_independence(const struct panel *p, const struct launch_options *options,
				 struct err *e)
{
	struct err unconfinable;

	if (options->allow_user_config)
		return err_set(e, ERR_REFUSED,
			       "--allow-user-config gives every seat your own instructions, so "
			       "they are not independent; drop one of the two flags");
	return launch_choose_sandbox(p->runner->ws, &unconfinable) ||
	       err_set(e, ERR_REFUSED, "seats without a sandbox are not independent: %s",
		       unconfinable.text);
}

static bool assign_seats(struct panel *p, const struct panel_request *request, struct err *e)
{
	const struct workspace *ws = p->runner->ws;
	strv vendors = {0};
	struct brief brief;

	if (!brief_build(ws, p->task, NULL, request->launch.budget, &brief, e))
		return false;
	for (size_t i = 0; i < p->seats; i++) {
		struct launch_options *options = &p->members[i].options;
		struct seat *seat = arena_new(ws->arena, struct seat);
		struct adapter adapter;

		if (!adapter_load(ws, request->runtimes.items[i], GRANT_RO, &adapter, e))
			return false;
		*seat = (struct seat){(int)i + 1, (int)p->seats, p->claim, brief};
		*options = request->launch;
		options->runtime = request->runtimes.items[i];
		options->grant = grant_names[GRANT_RO];
		options->seat = seat;
		p->ballots[i] = (struct ballot){options->runtime, adapter_family(&adapter)};
		strv_push_unique(ws->arena, &vendors, p->ballots[i].vendor);
	}
	if (vendors.len == 1)
		report_warning(ws->report,
			       "the whole panel runs on %s, so its seats share their blind spots",
			       vendors.items[0]);
	return true;
}

static bool count_votes(struct panel *p, struct err *e)
{
	struct workspace *ws = p->runner->ws;
	const char *id = id_ulid(ws->arena);
	auto_txn struct txn txn = {0};
	auto_exposure struct exposure exposure;

	exposure_begin(&exposure, ws, p->members[0].run); /* each ballot repeats the claim */
	if (!txn_begin(ws, &txn, e))
		return false;
	for (size_t i = 0; i < p->seats; i++) {
		struct ballot *ballot = &p->ballots[i];

		ballot->agent = p->members[i].agent;
		if (!ballot_read(ws, p->task, ballot, e))
			return false;
		p->votes[ballot->vote]++;
		ballot_record(&txn, p->runner->caller->id, p->task, id, p->claim, ballot);
	}
	return txn_commit(&txn, e);
}

/* Silence does not confirm, and neither does it refute. */
static enum trust trust_earned(const struct panel *p)
{
	if (p->votes[VOTE_CONFIRMED] >= p->required)
		return TRUST_CONFIRMED;
	return p->votes[VOTE_REFUTED] ? TRUST_REFUTED : TRUST_UNVERIFIED;
}

static void describe(const struct panel *p, bool sat, struct datum *described)
{
	put_text(described, "task", p->task->file.name);
	put_text(described, "claim", p->claim);
	put_int(described, "required", (long long)p->required);

	struct datum *seats = put_array(described, "seats");
	for (size_t i = 0; i < p->seats; i++) {
		const struct ballot *ballot = &p->ballots[i];
		struct datum *seat = push_object(seats);

		put_text(seat, "runtime", ballot->runtime);
		put_text(seat, "vendor", ballot->vendor);
		put_text(seat, "verdict", sat ? vote_names[ballot->vote] : NULL);
		put_text(seat, "agent", ballot->agent);
		put_text(seat, "run", p->members[i].run);
		put_text(seat, "event", ballot->event);
		put_text(seat, "reason", p->members[i].trouble);
	}
	for (size_t vote = 0; sat && vote < VOTE_KINDS; vote++)
		put_int(described, vote_names[vote], (long long)p->votes[vote]);
	put_text(described, "result", sat ? note_trust_names[trust_earned(p)] : NULL);
}

bool panel_verify(struct runner *runner, const struct panel_request *request,
		  struct datum *described, struct err *e)
{
	struct panel p = {runner, request->task, request->claim};
	const char *note = NULL;

	if (!settle_terms(&p, request, e) ||
	    (request->independent && !require_independence(&p, &request->launch, e)) ||
	    !assign_seats(&p, request, e) || !crew_vet(runner, p.task, p.members, p.seats, e))
		return false;
	if (runner->ws->dry_run) {
		describe(&p, false, described);
		return true;
	}
	if (!crew_run(runner, p.task, p.members, p.seats, e) || !count_votes(&p, e))
		return false;
	describe(&p, true, described);

	enum trust trust = trust_earned(&p);
	if (trust != TRUST_UNVERIFIED &&
	    !finding_grade(runner->ws, runner->caller, p.task, p.claim, trust, &note, e))
		return false;
	put_text(described, "note", note);
	return trust == TRUST_CONFIRMED ||
	       err_set(e, ERR_FAILED,
		       "%zu of the %zu required confirmed it; `dacli logs <run>` shows what a "
		       "seat did",
		       p.votes[VOTE_CONFIRMED], p.required);
}
