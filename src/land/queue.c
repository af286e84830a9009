#include "land/queue.h"

#include <sys/param.h>

#include "base/interrupt.h"

/* Each lost race means that something else landed, so this only guards against a runaway. */
enum {
	MAX_LOST_RACES = 20
};

struct serving {
	const struct merge_queue *queue;
	struct arena *arena;
	struct reporter *report;
	struct verifier verifier;
	struct ticket *tickets, *end;
	bool one_at_a_time;
	int lost_races;

	/* The chain that is being worked through, and the ticket of each of its entrants. */
	VEC(struct entrant) stacked;
	VEC(struct ticket *) holders;
};

/* What became of one part of the chain. */
enum progress {
	PART_LANDED,
	PART_FAILED, /* and holds more than one entrant */
	CHAIN_VOID,  /* the rest must be stacked again */
};

static void answer(const struct serving *s, struct ticket *ticket, struct verdict verdict)
{
	ticket->verdict = verdict;
	if (s->queue->on_answer)
		s->queue->on_answer(s->queue->context, ticket);
}

static void answer_with_error(const struct serving *s, struct ticket *ticket, const struct err *e)
{
	ticket->error = e->kind;
	answer(s, ticket, (struct verdict){VERDICT_BROKEN, str_dup(s->arena, str_of(e->text))});
}

static void answer_part(const struct serving *s, struct chain part, struct verdict verdict)
{
	chain_each (entrant, part) {
		struct ticket *ticket = s->holders.items[entrant - s->stacked.items];

		ticket->commit = verdict.kind >= VERDICT_PASSED ? entrant->commit : NULL;
		ticket->below = entrant->candidate.trunk.commit;
		ticket->judged = entrant->candidate.branch;
		answer(s, ticket, verdict);
	}
}

static bool enter(const struct serving *s, const struct ticket *ticket, struct entrant *entrant,
		  struct err *e)
{
	const struct entrant *below = s->stacked.len ? &s->stacked.items[s->stacked.len - 1] : NULL;
	const struct landing *landing = &ticket->landing;
	struct branch onto = {landing->trunk};

	if (below)
		onto = (struct branch){landing->trunk, below->commit, below->candidate.tree};
	*entrant =
		(struct entrant){landing->task, landing->standard, .operation = ticket->operation,
				 .is_last_try = ticket->is_last_try};
	return candidate_build_on(s->queue->runner, &onto, landing->branch, &entrant->candidate,
				  e) &&
	       screen(s->queue->runner, entrant, e);
}

struct verdict queue_wait_for(const struct task *needed)
{
	return (struct verdict){VERDICT_WAITING,
				str_format(needed->doc.arena, "it depends on %s; land that first",
					   needed->file.name)};
}

static bool is_stacked(const struct serving *s, const struct ticket *ticket)
{
	vec_each (holder, &s->holders)
		if (*holder == ticket)
			return true;
	return false;
}

/* A chain lands from the bottom, so it is enough that a need is stacked already. */
static const struct ticket *unmet_need(const struct serving *s, const struct ticket *ticket)
{
	vec_each (need, &ticket->needs)
		if ((*need)->verdict.kind != VERDICT_LANDED && !is_stacked(s, *need))
			return *need;
	return NULL;
}

/* One that is not clear is judged alone, so it waits until it is the first. */
static void stack(struct serving *s)
{
	s->stacked.len = s->holders.len = 0;
	for (struct ticket *ticket = s->tickets; ticket < s->end; ticket++) {
		struct entrant entrant;
		struct err e;

		if (ticket->verdict.kind ||
		    (s->holders.len &&
		     !str_equal(ticket->landing.trunk, s->holders.items[0]->landing.trunk)))
			continue;

		const struct ticket *need = unmet_need(s, ticket);
		if (need && need->verdict.kind)
			answer(s, ticket, queue_wait_for(need->landing.task));
		if (need)
			continue;
		if (!enter(s, ticket, &entrant, &e)) {
			answer_with_error(s, ticket, &e);
			continue;
		}

		bool clear = screen_is_clear(&entrant);
		if (!clear && s->stacked.len)
			continue;
		vec_push(s->arena, &s->stacked, entrant);
		vec_push(s->arena, &s->holders, ticket);
		if (!clear || s->one_at_a_time)
			return;
	}
}

static enum progress heed_advance(struct serving *s, struct chain part,
				  const struct advance *advance)
{
	const char *trunk = part.entrants->candidate.trunk.name;

	if (advance->result == ADVANCE_DONE) {
		verifier_remember(&s->verifier, part);
		answer_part(s, part, (struct verdict){VERDICT_LANDED});
		return PART_LANDED;
	}
	if (advance->result == ADVANCE_OBSTRUCTED && part.count > 1)
		s->one_at_a_time = true; /* it may be in the way of only some */
	else if (advance->result == ADVANCE_OBSTRUCTED)
		answer_part(s, part, (struct verdict){VERDICT_WAITING, advance->obstacle});
	else if (++s->lost_races >= MAX_LOST_RACES)
		answer_part(s, part,
			    (struct verdict){VERDICT_WAITING,
					     str_format(s->arena, "%s keeps moving", trunk)});
	else
		report_step(s->report, "%s moved during the check, so it is checked again", trunk);
	return CHAIN_VOID;
}

/* For an entrant that has passed its checks. One that needs a review is never in a batch. */
static bool pass_review(struct serving *s, struct entrant *entrant, struct verdict *verdict,
			struct err *e)
{
	const struct merge_queue *queue = s->queue;
	struct ticket *ticket = s->holders.items[entrant - s->stacked.items];
	struct workspace ws = *queue->runner->ws;
	struct signoff signoff;

	if (verdict->kind != VERDICT_PASSED || !entrant->reviewer)
		return true;
	if (!queue->review) {
		*verdict = (struct verdict){
			VERDICT_UNREVIEWED,
			str_format(s->arena, "it needs a review (%s); run `dacli work --task %s`",
				   entrant->reviewer, task_ref(entrant->task))};
		return true;
	}
	if (!queue->review(queue->runner, queue->launch, entrant, &ticket->reviews, &signoff,
			   verdict, e))
		return false;
	ws.operation = ticket->operation ? ticket->operation : ws.operation;
	return verdict->kind != VERDICT_PASSED ||
	       (signoff_record(&ws, entrant->task, &signoff, e) &&
		verify_criteria(&s->verifier, entrant, verdict, e));
}

static bool try_part(struct serving *s, struct chain part, enum progress *progress, struct err *e)
{
	struct verdict verdict;
	struct advance advance;

	if (interrupt_requested())
		return err_set(e, ERR_INTERRUPTED, "interrupted");
	if (s->queue->names_tasks)
		report_step(s->report, "judging %s", chain_names(s->arena, part));
	if (!verify_chain(&s->verifier, part, &verdict, e) ||
	    !pass_review(s, part.entrants, &verdict, e))
		return false;

	bool passed = verdict.kind == VERDICT_PASSED;
	if (passed &&
	    (!verify_without_chain(&s->verifier, part, e) || !land_record(&s->verifier, part, e)))
		return false;
	if (passed && !s->queue->only_verifies) {
		if (!land_advance(s->queue->runner, part, &advance, e))
			return false;
		*progress = heed_advance(s, part, &advance);
		return true;
	}
	*progress = part.count > 1 && !passed ? PART_FAILED : CHAIN_VOID;
	if (*progress == CHAIN_VOID)
		answer_part(s, part, verdict);
	return true;
}

static bool work_through(struct serving *s, struct err *e)
{
	enum progress progress = PART_LANDED;
	size_t landed = 0;
	size_t suspects_end = 0; /* the chain is known to fail up to here */

	while (progress != CHAIN_VOID && landed < s->stacked.len) {
		size_t count = suspects_end > landed ? MAX(1, (suspects_end - landed) / 2)
						     : s->stacked.len - landed;

		if (!try_part(s, (struct chain){s->stacked.items + landed, count}, &progress, e))
			return false;
		if (progress == PART_FAILED)
			suspects_end = landed + count;
		else
			landed += count;
	}
	return true;
}

void queue_serve(const struct merge_queue *queue, struct ticket *tickets, size_t count)
{
	const struct workspace *ws = queue->runner->ws;
	struct serving s = {queue,
			    ws->arena,
			    ws->report,
			    verifier_for(queue->runner),
			    tickets,
			    tickets + count,
			    .one_at_a_time = queue->only_verifies && !queue->verifies_together};
	struct err e = {0};

	do
		stack(&s);
	while (s.stacked.len && work_through(&s, &e));
	for (struct ticket *ticket = tickets; ticket < s.end; ticket++)
		if (!ticket->verdict.kind)
			answer_with_error(&s, ticket, &e);
}
