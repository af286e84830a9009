#include "flow/pull_text.h"

#include "base/json.h"
#include "base/text.h"
#include "land/criteria.h"
#include "plan/proposal.h"
#include "plan/slice.h"
#include "run/directives.h"
#include "store/event_query.h"
#include "store/note_query.h"
#include "store/task_finder.h"

#define DESCRIPTION_LEAD "Pull request:"

/* In a code span, a line is neither markup nor a link, whoever wrote it. */
static const char *literal(struct arena *a, const char *text)
{
	return markdown_code(a, text_inert(a, str_of(text), TEXT_ONE_LINE));
}

static void add_section(struct buf *body, const char *title, const strv *items)
{
	if (items->len)
		buf_printf(body, "## %s\n\n- %s\n\n", title,
			   str_join(body->arena, items->items, "\n- "));
}

/* From the newest note that `--pr` asked an agent for. */
static bool add_description(const struct workspace *ws, const struct task *t,
			    struct pull_draft *draft, struct buf *body, struct err *e)
{
	const struct note_summary *newest = NULL;
	note_summary_list notes;
	struct doc d;

	if (!notes_find(ws, &(struct note_filter){t->file.project, "ref", .task = t}, &notes, e))
		return false;
	vec_each (note, &notes)
		if (str_after(note->title, DESCRIPTION_LEAD " ") &&
		    (!newest ||
		     strcmp(str_or(note->created, ""), str_or(newest->created, "")) >= 0))
			newest = note;
	if (!newest)
		return true;
	if (!note_load(ws, newest, &d, e))
		return false;
	/* A person's merge makes a commit's subject of it. */
	draft->title = directives_disarm(ws->arena, str_after(newest->title, DESCRIPTION_LEAD " "));
	/* A quotation ends whatever fence or comment the text leaves open. */
	if (doc_prose(&d))
		buf_printf(body, "%s\n", markdown_quote(ws->arena, doc_prose(&d)));
	return true;
}

static bool add_criteria(const struct workspace *ws, const struct offer *offer, struct buf *body,
			 struct err *e)
{
	checkbox_list criteria = task_criteria(offer->task);
	event_list attestations;
	strv items = {0};

	if (!attestations_load(ws, offer->task, &attestations, e))
		return false;

	const struct attesters attesters = attesters_among(ws->arena, &attestations);
	vec_each (criterion, &criteria) {
		const char *how = check_for_criterion(&offer->checks, criterion->text)
					  ? " (checked)"
				  : attester_of(&attesters, criterion->text) ? " (attested)"
									     : "";

		strv_push(ws->arena, &items,
			  str_format(ws->arena, "[%c] %s%s", *how || criterion->ticked ? 'x' : ' ',
				     literal(ws->arena, criterion->text), how));
	}
	add_section(body, "Acceptance", &items);
	return true;
}

static const char *evidence_line(struct arena *a, const json_t *record)
{
	const json_t *failed_before = json_object_get(record, "failed_before");

	return str_format(a, "%s passed on the tree `%s`%s; its output is %s",
			  literal(a, js_get(record, "command")),
			  git_short(a, str_or(js_get(record, "tree"), "")),
			  !failed_before		? ""
			  : json_is_true(failed_before) ? ", and fails without the change"
							: ", as it does without the change",
			  literal(a, js_get(record, "artifact_hash")));
}

static void add_evidence(const struct offer *offer, struct buf *body)
{
	struct str rest = str_of(doc_section(&offer->task->doc, "Verification Evidence"));
	struct arena *a = body->arena;
	strv items = {0};

	for (struct str line; offer->verified && str_next(&rest, '\n', &line);) {
		json_auto_t *record = js_parse_object(line);

		if (str_equal(js_get(record, "commit_sha"), offer->verified))
			strv_push_unique(a, &items, evidence_line(a, record));
	}
	if (!offer->checks.len)
		strv_push(a, &items, "None: the task has no check.");
	add_section(body, str_format(a, "Evidence for %s", git_short(a, offer->head)), &items);
}

/* `counts` is by trust. */
static bool list_findings(const struct workspace *ws, const struct task *t, strv *items,
			  int *counts, struct err *e)
{
	note_summary_list notes;

	if (!notes_find(ws, &(struct note_filter){t->file.project, "finding", .task = t}, &notes,
			e))
		return false;
	vec_each (note, &notes) {
		struct doc d;

		if (!note_load(ws, note, &d, e))
			return false;
		counts[note_trust(&d)]++;
		strv_push(ws->arena, items,
			  str_format(ws->arena, "%s: %s", note_trust_names[note_trust(&d)],
				     literal(ws->arena, str_or(note->title, note->id))));
	}
	return true;
}

static void add_tally(struct buf *body, const int *counts)
{
	buf_printf(body, "**Findings: %d confirmed, %d unverified, %d refuted.**\n\n",
		   counts[TRUST_CONFIRMED], counts[TRUST_UNVERIFIED], counts[TRUST_REFUTED]);
}

/* A mention, so that merging a part leaves the issue of the whole open. */
static void add_whole(const struct forge *forge, const struct workspace *ws, const struct task *t,
		      struct buf *body)
{
	struct task_finder finder = task_finder_for(ws);
	const struct task *whole = task_finder_get(&finder, slice_parent_id(t));
	int issue = whole ? mapping_get(&whole->doc, forge->name) : 0;

	if (issue)
		buf_printf(body, "Part of #%d.\n\n", issue);
}

bool pull_text(const struct forge *forge, const struct offer *offer, struct pull_draft *draft,
	       struct err *e)
{
	const struct workspace *ws = forge->runner->ws;
	const struct task *t = offer->task;
	struct buf body = {ws->arena};
	int counts[TRUST_LEVELS] = {0};
	strv findings = {0};

	*draft = (struct pull_draft){.head = offer->branch,
				     .base = forge->trunk.name,
				     .head_commit = offer->head,
				     .title = t->title,
				     .about = t->id,
				     .closes = mapping_get(&t->doc, forge->name),
				     .is_draft = offer->is_draft};
	if (forge->outlet.shows_internal && !list_findings(ws, t, &findings, counts, e))
		return false;
	if (findings.len)
		add_tally(&body, counts);
	add_whole(forge, ws, t, &body);
	if (!add_description(ws, t, draft, &body, e) || !add_criteria(ws, offer, &body, e))
		return false;
	add_evidence(offer, &body);
	add_section(&body, "Findings", &findings);
	draft->internal = findings.len;
	draft->body = buf_text(&body);
	return true;
}

bool pull_verdicts_text(const struct workspace *ws, const struct task *t, const char **text,
			struct err *e)
{
	const struct event_filter filter = {t, .kind = "comment", .by_panel = true};
	struct buf body = {ws->arena};
	int counts[TRUST_LEVELS] = {0};
	strv findings = {0};
	strv verdicts = {0};
	event_list votes;

	if (!list_findings(ws, t, &findings, counts, e) || !events_find(ws, &filter, &votes, e))
		return false;
	vec_each (vote, &votes)
		strv_push(ws->arena, &verdicts, literal(ws->arena, event_gist(vote)));
	add_tally(&body, counts);
	add_section(&body, "Findings", &findings);
	add_section(&body, "Panel verdicts", &verdicts);
	*text = buf_text(&body);
	return true;
}
