#include "plan/ballot.h"

#include <ctype.h>

#include "store/event_query.h"

#define RECORD_PREFIX "verify-verdict: "
#define CLAIM_LEAD " on claim: "

const char *const vote_names[] = {"silent", "confirmed", "refuted", NULL};

static bool says(const char *title, const char *words)
{
	const char *at = strcasestr(title, words);

	return at && !isalnum((unsigned char)at[strlen(words)]);
}

enum vote vote_in(const char *title)
{
	bool confirms = title && says(title, "verdict: confirmed");
	bool refutes = title && says(title, "verdict: refuted");

	if (confirms == refutes)
		return VOTE_SILENT;
	return confirms ? VOTE_CONFIRMED : VOTE_REFUTED;
}

bool ballot_read(const struct workspace *ws, const struct task *t, struct ballot *ballot,
		 struct err *e)
{
	const struct event_filter filter = {.task = t, .kind = "finding", .author = ballot->agent};
	event_list findings = {0};

	if (ballot->agent && !events_find(ws, &filter, &findings, e))
		return false;
	vec_each (finding, &findings) {
		enum vote vote = vote_in(event_gist(finding));

		if (vote != VOTE_SILENT) {
			ballot->vote = vote;
			ballot->event = finding->id;
		}
	}
	return true;
}

void ballot_record(struct txn *txn, const char *author, const struct task *t, const char *panel,
		   const char *claim, const struct ballot *ballot)
{
	struct event event = {
		.kind = "comment",
		.author = author,
		.about = t->id,
		.body = str_format(txn->ws->arena, RECORD_PREFIX "%s — %s (%s)" CLAIM_LEAD "%s",
				   vote_names[ballot->vote], ballot->runtime,
				   str_or(ballot->agent, "-"), claim),
		.details = ARGV(PANEL_KEY, panel, "vendor", ballot->vendor),
	};

	event_append(txn, &event);
}

bool panels_latest(const struct workspace *ws, past_panel_list *panels, struct err *e)
{
	struct map by_claim = {ws->arena};
	event_list comments;

	*panels = (past_panel_list){0};
	if (!events_find(ws, &(struct event_filter){.kind = "comment", .by_panel = true}, &comments,
			 e))
		return false;
	vec_each (comment, &comments) {
		const char *id = doc_get(&comment->doc, PANEL_KEY);
		const char *claim = strstr(comment->body, CLAIM_LEAD);

		if (!id || !claim || !comment->about || !str_after(comment->body, RECORD_PREFIX))
			continue;

		const char *key = str_format(ws->arena, "%s%s", comment->about, claim);
		struct past_panel *panel = map_get(&by_claim, key);
		if (!panel) {
			panel = arena_new(ws->arena, struct past_panel);
			map_put(&by_claim, key, panel);
			vec_push(ws->arena, panels, panel);
		}
		if (!str_equal(panel->id, id))
			*panel =
				(struct past_panel){id, comment->about, claim + strlen(CLAIM_LEAD)};
		strv_push_unique(ws->arena, &panel->vendors,
				 str_or(doc_get(&comment->doc, "vendor"), "unknown"));
	}
	return true;
}
