#include "plan/proposal.h"

#include "base/digest.h"
#include "base/text.h"
#include "store/event_query.h"

#define CRITERION_PREFIX "check-propose: "
#define ACCEPT_PREFIX "accept-propose:"
#define STATUS_PREFIX "propose: "

static const char *propose(struct txn *txn, const struct actor *actor, const struct task *t,
			   const char *kind, const char *body)
{
	struct event event = {.kind = kind, .author = actor->id, .about = t->id, .body = body};

	event_append(txn, &event);
	return event.id;
}

const char *propose_claim(struct txn *txn, const struct actor *actor, const struct task *t)
{
	return propose(txn, actor, t, "claim", NULL);
}

const char *propose_done(struct txn *txn, const struct actor *actor, const struct task *t)
{
	return propose(txn, actor, t, "propose-status", STATUS_PREFIX "done");
}

static const char *line_for(struct arena *a, const char *criterion)
{
	const char *line = str_format(a, CRITERION_PREFIX "%s", criterion);

	return text_inert(a, str_trim(str_of(line)), TEXT_ONE_LINE);
}

const char *propose_criteria(struct txn *txn, const struct actor *actor, const struct task *t,
			     const strv *criteria)
{
	struct buf body = {txn->ws->arena};

	vec_each (criterion, criteria)
		buf_printf(&body, "%s\n", line_for(body.arena, *criterion));
	return propose(txn, actor, t, "comment", buf_text(&body));
}

static bool proposes_criteria(const struct event *event)
{
	return str_equal(event->kind, "comment") && str_after(event->body, "check-propose:");
}

struct event propose_acceptance(struct txn *txn, const struct actor *actor, const struct task *t,
				const char *grounds)
{
	struct event event = {.kind = "comment",
			      .author = actor->id,
			      .about = t->id,
			      .body = str_format(txn->ws->arena, ACCEPT_PREFIX " %s", grounds)};

	event_append(txn, &event);
	return event;
}

static bool proposes_acceptance(const struct event *event)
{
	return str_equal(event->kind, "comment") && str_after(event->body, ACCEPT_PREFIX);
}

static bool is_endorsement(const struct event *event)
{
	return proposes_acceptance(event) && str_after(event->body, ACCEPT_PREFIX " {");
}

const char *proposal_endorsement_id(struct arena *a, const struct event *event)
{
	return is_endorsement(event)
		       ? str_format(
				 a, "ap-%.24s",
				 str_after(digest_of(a, str_trim(str_of(event->body))), "sha256:"))
		       : NULL;
}

const char *proposal_endorsement_command(const struct task *t, const char *id)
{
	return str_format(t->doc.arena, "dacli accept apply %s --proposal %s", task_ref(t), id);
}

bool proposal_awaits_acceptance(const struct event *event)
{
	return proposes_criteria(event) || proposes_acceptance(event);
}

bool proposal_asks_to_close(const struct event *event)
{
	return proposal_status(event) == TASK_DONE ||
	       (proposes_acceptance(event) && !is_endorsement(event));
}

int proposal_status(const struct event *event)
{
	if (!str_equal(event->kind, "propose-status"))
		return -1;
	return str_index(task_status_names, str_after(event->body, STATUS_PREFIX));
}

bool attestations_load(const struct workspace *ws, const struct task *t, event_list *attestations,
		       struct err *e)
{
	return attestations_for(ws, t, NULL, attestations, e);
}

bool attestations_for(const struct workspace *ws, const struct task *t, const char *attempt,
		      event_list *attestations, struct err *e)
{
	/* Until a race is over, the choice may be of an attempt that then failed to land. */
	const char *chosen = doc_get(&t->doc, RACE_KEY) ? NULL : doc_get(&t->doc, CHOSEN_KEY);
	const char *judged = str_or(attempt, chosen);
	const struct event_filter filter = {.task = t, .pending = true};
	event_list events;

	*attestations = (event_list){0};
	if (!events_find(ws, &filter, &events, e))
		return false;
	vec_each (event, &events) {
		struct actor author;
		struct err unknown;

		if ((proposes_criteria(event) || proposal_status(event) == TASK_DONE) &&
		    actor_load(ws, event->author, &author, &unknown) &&
		    str_equal(author.task_id, t->id) &&
		    (!author.attempt || str_equal(author.attempt, judged)))
			vec_push(ws->arena, attestations, *event);
	}
	return true;
}

struct attesters attesters_among(struct arena *a, const event_list *attestations)
{
	struct attesters attesters = {{a}};

	vec_each (event, attestations) {
		strv lines = strv_split(a, event->body, '\n');

		if (proposal_status(event) == TASK_DONE) {
			attesters.of_all = event->author;
			break;
		}
		vec_each (line, &lines)
			if (!map_get(&attesters.by_line, *line))
				map_put(&attesters.by_line, *line, (void *)event->author);
	}
	return attesters;
}

const char *attester_of(const struct attesters *attesters, const char *criterion)
{
	auto_arena struct arena scratch = {0};

	return str_or(map_get(&attesters->by_line, line_for(&scratch, criterion)),
		      attesters->of_all);
}
