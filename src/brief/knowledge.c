/* The sections of a brief that follow the task and its project. */
#include <limits.h>

#include "base/text.h"
#include "brief/draft.h"
#include "store/event_query.h"
#include "store/risk.h"

enum {
	RECENT_EVENTS = 5,
	MAX_SHORTCUTS = 8,
	EVENT_ID_SHOWN = 10,
};

static bool add_risks(struct brief_draft *draft, struct err *e)
{
	struct arena *a = draft->ws->arena;
	brief_item_list items = {0};
	risk_list risks;

	if (!risks_load(draft->ws, draft->project.slug, &risks, e))
		return false;
	vec_each (risk, &risks) {
		if (risk->rank >= 3)
			continue;

		const char *path =
			str_format(a, "projects/%s/risks/%s.md", draft->project.slug, risk->slug);
		const char *line =
			str_format(a, "**%s** (rank %d)%s%s%s", risk->title, risk->rank,
				   draft_source(draft, (struct object){path, &risk->doc}),
				   risk->indicators.len ? " — watch for: " : "",
				   str_join(a, risk->indicators.items, "; "));
		vec_push(a, &items,
			 {risk->slug,
			  str_format(a, "%s\n", text_inert(a, str_of(line), TEXT_ONE_LINE)),
			  risk->rank});
	}
	draft_add(draft, "Risks", draft_join(a, &items, BRIEF_MAX_ITEMS));
	draft_omit(draft, "risks", &items, BRIEF_MAX_ITEMS, items.len);
	return true;
}

static void add_glossary(struct brief_draft *draft)
{
	const struct workspace *ws = draft->ws;
	const char *path = str_format(ws->arena, "projects/%s/glossary.md", draft->project.slug);
	struct err broken;
	struct doc d;

	if (!doc_load(ws->arena, workspace_path(ws, "%s", path), &d, &broken)) {
		if (broken.kind != ERR_NOT_FOUND)
			report_warning(ws->report, "skipped %s", broken.text);
		return;
	}

	const char *label = draft_source(draft, (struct object){path, &d});
	const char *terms = doc_prose(&d);
	draft_add(draft, "Glossary",
		  terms && *label ? draft_quote(ws->arena,
						str_format(ws->arena, "glossary%s", label), terms)
				  : terms);
}

/* A pending event counts for the gate even when newer ones crowd it out. */
static bool add_activity(struct brief_draft *draft, struct err *e)
{
	struct buf text = {draft->ws->arena};
	event_list events;

	if (!events_outline(draft->ws, &(struct event_filter){.task = draft->task}, &events, e))
		return false;
	for (size_t i = events.len; i-- > 0;) {
		struct event *event = &events.items[i];
		const struct object object = {event->path, &event->doc};
		bool is_shown = events.len - i <= RECENT_EVENTS;

		if (!(is_shown || event->pending) || !event_fill_in(draft->ws, event))
			continue;
		if (!is_shown) {
			draft_heed(draft, object);
			continue;
		}

		const char *line = str_format(text.arena, "%.*s %s by %s%s", EVENT_ID_SHOWN,
					      event->id, event->kind, event->author,
					      event->pending ? draft_source(draft, object) : "");
		buf_printf(&text, "- %s\n", text_inert(text.arena, str_of(line), TEXT_ONE_LINE));
	}
	draft_add(draft, "Recent activity", buf_text(&text));
	return true;
}

static bool add_shortcuts(struct brief_draft *draft, struct err *e)
{
	struct arena *a = draft->ws->arena;
	brief_item_list items = {0};
	const struct role *role = draft->role;
	named_doc_list shortcuts;
	struct map runs = {0};

	if (!workspace_docs(draft->ws, "shortcuts", &shortcuts, e) ||
	    (shortcuts.len && !events_tally(draft->ws, &(struct event_filter){.kind = "run"},
					    EVENTS_BY_SUBJECT, &runs, e)))
		return false;
	vec_each (shortcut, &shortcuts) {
		const char *summary = doc_get(&shortcut->doc, "summary");
		bool destructive = str_equal(doc_get(&shortcut->doc, "effect"), "destructive");
		const int *uses = map_get(&runs, shortcut->name);
		strv kept_to = doc_list(&shortcut->doc, "roles");
		int rank = uses ? -*uses : 0;

		if (role && kept_to.len && !strv_has(&kept_to, role->name))
			continue;
		if (role && strv_has(&role->shortcuts, shortcut->name))
			rank += INT_MIN / 2; /* its toolkit comes first */
		draft_source(draft,
			     (struct object){str_format(a, "shortcuts/%s.md", shortcut->name),
					     &shortcut->doc});

		vec_push(a, &items,
			 {shortcut->name,
			  str_format(a, "- `dacli run %s`%s%s%s\n", shortcut->name,
				     summary ? " — " : "",
				     text_inert(a, str_of(summary), TEXT_ONE_LINE),
				     destructive ? " (destructive)" : ""),
			  rank});
	}
	draft_add(draft, "Shortcuts", draft_join(a, &items, MAX_SHORTCUTS));
	draft_omit(draft, "shortcuts", &items, MAX_SHORTCUTS, items.len);
	return true;
}

bool draft_add_rules(struct brief_draft *draft, const char *decisions, struct err *e)
{
	const char *constraints = doc_section(&draft->project.doc, "Constraints");

	draft_add(draft, "Constraints",
		  str_format(draft->ws->arena, "%s%s%s", str_or(constraints, ""),
			     constraints ? "\n" : "", str_or(decisions, "")));
	if (!add_risks(draft, e))
		return false;
	add_glossary(draft);
	return true;
}

bool draft_add_knowledge(struct brief_draft *draft, struct err *e)
{
	struct chosen_notes notes;

	if (!draft_choose_notes(draft, &notes, e) || !draft_add_rules(draft, notes.decisions, e))
		return false;
	draft_add(draft, "Lessons from other projects", notes.lessons);
	draft_add(draft, "What siblings found", notes.findings);
	return add_activity(draft, e) && add_shortcuts(draft, e);
}
