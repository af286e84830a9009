#include "flow/race.h"

#include "base/frame.h"
#include "base/id.h"
#include "base/interrupt.h"
#include "flow/forks.h"
#include "flow/lane.h"
#include "flow/ticket_wire.h"

struct entry {
	struct ticket ticket; /* its latest */
	struct run_cost cost;
};

struct race {
	struct machine *machine;
	struct fork_group group;
	struct entry entries[RACE_MAX_ATTEMPTS];
	const struct entry *winner;
	bool is_broken; /* by `error` */
	struct err error;
};

const char *race_branch(const struct task *t, int number)
{
	return str_format(t->doc.arena, ATTEMPT_BRANCHES "%s/%d", doc_get(&t->doc, RACE_KEY),
			  number);
}

void race_forget_turns(struct task *t)
{
	for (int number = 1; number <= RACE_MAX_ATTEMPTS; number++)
		turns_store(t, race_branch(t, number), 0);
}

static void run_attempt(void *context, size_t index, int socket)
{
	const struct race *race = context;

	attempt_run(race->machine, index, race->entries[index].ticket.landing.branch, socket);
}

static bool has_passed(const struct ticket *ticket)
{
	enum verdict_kind kind = ticket->verdict.kind;

	return kind == VERDICT_PASSED || kind == VERDICT_WAITING || kind == VERDICT_LANDED;
}

static void judge_attempt(struct race *race, size_t index)
{
	struct ticket *ticket = &race->entries[index].ticket;
	const struct machine *m = race->machine;

	if (race->winner || race->is_broken || interrupt_requested())
		return;
	report_step(m->report, "judging attempt %zu", index + 1);
	*ticket = (struct ticket){ticket->landing};
	race->is_broken = !machine_submit(m, ticket, &race->error);
	if (!race->is_broken)
		frame_send(race->group.members[index].socket, LANE_ANSWER,
			   answer_encode(m->arena, ticket));
	if (has_passed(ticket))
		race->winner = &race->entries[index];
	if (race->winner || race->is_broken)
		fork_group_stop(&race->group);
}

/* The race has its seats, but a loop's window and stop file hold for each turn. */
static bool may_take_turn(const struct job *job)
{
	struct err refused;

	return !job->runner->loop || lane_await_seat(job->lane, &refused);
}

static void hear(void *context, size_t index, int type, struct str bytes)
{
	struct race *race = context;
	const struct machine *m = race->machine;

	if (type == LANE_WANTS_SEAT)
		frame_send(race->group.members[index].socket,
			   may_take_turn(m->job) ? LANE_GO : LANE_STOP, str_of(""));
	else if (type == LANE_TICKET)
		judge_attempt(race, index);
	else if (type == LANE_ENDED)
		attempt_decode(m->arena, bytes, &m->job->attempts.items[index],
			       &race->entries[index].cost);
	else
		m->report->message(m->report, type == LANE_STEP ? REPORT_STEP : REPORT_WARNING,
				   bytes.ptr);
}

/* The race is written down before it has a branch, so that a later command finds every one. */
static bool record_start(struct job *job, struct err *e)
{
	struct workspace *ws = job->runner->ws;
	struct task *t = &job->task;
	auto_txn struct txn txn = {0};

	if (!task_begin(ws, &txn, t, e))
		return false;
	if (!id_is_ulid(str_of(doc_get(&t->doc, RACE_KEY))))
		doc_set(&t->doc, RACE_KEY, id_ulid(ws->arena));
	if (job->options->named)
		race_forget_turns(t);
	stage_set(t, STAGE_RUNNING);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

/* It goes on from its own branch if it was cut short, and else from the task's. */
static bool line_up(struct race *race, int number, struct err *e)
{
	const struct machine *m = race->machine;
	struct job *job = m->job;
	const struct repo *repo = &job->runner->repo;
	struct standard *standard = arena_new(m->arena, struct standard);
	struct landing *landing = &race->entries[number - 1].ticket.landing;
	struct branch branch = {race_branch(&job->task, number)};

	*standard = job->standard;
	*landing = job->landing;
	landing->standard = standard;
	landing->branch = standard->attempt = branch.name;
	vec_push(m->arena, &job->attempts,
		 ((struct attempt){JOB_STOPPED, .reason = "its supervisor died"}));
	return !m->judged.commit ||
	       (branches_read(repo, BRANCHES(&branch), e) &&
		(branch.commit ||
		 ref_set(repo, branch_ref(m->arena, branch.name), m->judged.commit, e)));
}

/* The task's branch may have gained commits since a resumed attempt began. */
static bool save_displaced(const struct machine *m, const char *chosen, struct err *e)
{
	const struct repo *repo = &m->job->runner->repo;
	const char *tip = m->judged.commit;
	const char *base = NULL;

	return (!tip || git_merge_base(repo, tip, chosen, &base, e)) &&
	       (str_equal(base, tip) || race_save(repo, tip, &m->job->saved, e));
}

/* From here on the attempt's work and word are the task's. */
static bool adopt(struct machine *m, const struct ticket *ticket, struct err *e)
{
	struct job *job = m->job;
	struct advance advance = {ADVANCE_OBSTRUCTED,
				  keep_obstacle(&job->runner->repo, &m->judged)};
	struct ticket adopted = *ticket;
	auto_txn struct txn txn = {0};

	if (!advance.obstacle &&
	    (!save_displaced(m, ticket->judged.commit, e) ||
	     !branch_advance(&job->runner->repo, &m->judged, ticket->judged.commit,
			     "dacli: choose an attempt", &advance, e)))
		return false;
	if (advance.result != ADVANCE_DONE)
		return err_set(e, ERR_REFUSED, "the work is on %s, and cannot move to %s: %s",
			       ticket->landing.branch, m->judged.name,
			       str_or(advance.obstacle, "that has changed meanwhile"));
	if (!task_begin(job->runner->ws, &txn, &job->task, e))
		return false;
	doc_set(&job->task.doc, CHOSEN_KEY, ticket->landing.branch);
	stage_set(&job->task, STAGE_CHECKING);
	task_save(&txn, &job->task);
	adopted.judged = m->judged;
	adopted.judged.commit = ticket->judged.commit;
	return txn_commit(&txn, e) && machine_heed(m, &adopted, e);
}

/* One that lacks only a person's or a reviewer's word, or NULL. */
static const struct entry *next_best(const struct race *race)
{
	for (size_t i = 0; i < race->group.count; i++) {
		enum verdict_kind kind = race->entries[i].ticket.verdict.kind;

		if (kind == VERDICT_HELD || kind == VERDICT_UNREVIEWED)
			return &race->entries[i];
	}
	return NULL;
}

/* What stopped them all alike, such as a provider, stops the job as it would a single agent. */
static bool concede(struct machine *m, struct err *e)
{
	struct job *job = m->job;
	const struct attempt *last = &job->attempts.items[job->attempts.len - 1];
	bool alike = last->ending != JOB_FAILED;

	vec_each (attempt, &job->attempts)
		alike &= attempt->ending == last->ending;
	job->failure = alike ? last->failure : job->failure;
	if (alike && last->ending == JOB_STOPPED)
		return err_set(e, ERR_FAILED, "%s", last->reason);
	if (alike)
		return machine_end(m, last->ending, last->reason);
	return machine_end(
		m, JOB_FAILED,
		str_format(m->arena, "none of its %zu attempts passed", job->attempts.len));
}

static bool conclude(struct race *race, struct err *e)
{
	struct machine *m = race->machine;
	struct job *job = m->job;
	const struct entry *chosen = race->winner ? race->winner : next_best(race);

	for (size_t i = 0; i < race->group.count; i++) {
		struct attempt *attempt = &job->attempts.items[i];

		if (&race->entries[i] != chosen)
			job_add_cost(job, &race->entries[i].cost);
		if (race->winner && attempt->ending == JOB_INTERRUPTED)
			attempt->reason = "another passed first";
	}
	if (chosen) /* last, so that its run is the one to read */
		job_add_cost(job, &chosen->cost);
	if (race->is_broken) {
		*e = race->error;
		return false;
	}
	if (!race->winner && interrupt_requested())
		return machine_end(m, JOB_INTERRUPTED, "interrupted");
	/* An attempt's supervisor may have died, with work in its checkout. */
	return salvage_dead_runs(job->runner->ws, &job->runner->repo, e) &&
	       (chosen ? adopt(m, &chosen->ticket, e) : concede(m, e));
}

bool step_race(struct machine *m, struct err *e)
{
	struct job *job = m->job;
	int count = job->options->attempts;
	struct race race = {m, {job->runner->ws, (size_t)count, run_attempt, hear, &race}};

	if ((job->lane && !lane_await_seat(job->lane, e)) || !record_start(job, e) ||
	    !machine_look(m, e))
		return false;
	job->output = NULL;
	for (int number = 1; number <= count; number++)
		if (!line_up(&race, number, e))
			return false;
	return fork_group_run(&race.group, e) && conclude(&race, e);
}
