/* The sections of a brief that come from notes, risks, events and shortcuts. */
#include "base/fs.h"
#include "base/text.h"
#include "brief/draft.h"
#include "store/note.h"
#include "store/task_query.h"

enum {
	RECENT_EVENTS = 5,
	MAX_SHORTCUTS = 8,
	EVENT_ID_SHOWN = 10,
};

enum trust {
	CONFIRMED,
	UNVERIFIED,
	REFUTED,
	TRUST_LEVELS,
};

static const char *const TRUST_NAMES[] = {"confirmed", "unverified", "refuted", NULL};

/* On one line, a note's text can start no section of the brief. */
static const char *line_of(struct arena *a, const char *text)
{
	return text_inert(a, str_of(text), TEXT_ONE_LINE);
}

static const char *id_of(const struct named_doc *note)
{
	return str_or(doc_get(&note->doc, "id"), note->name);
}

static const char *decision_text(const struct doc *d)
{
	struct arena *a = d->arena;
	strv parts = {0};

	for (const char *const *part = ARGV("Chose", "Rejected", "Because"); *part; part++) {
		const char *text = doc_section(d, *part);

		if (text)
			strv_push(a, &parts,
				  str_format(a, "%s: %s%s", *part, text,
					     strchr(".!?", text[strlen(text) - 1]) ? "" : "."));
	}
	return line_of(a, parts.len ? str_join(a, parts.items, " ") : doc_title(d));
}

static bool add_constraints(struct brief_draft *draft, struct err *e)
{
	struct arena *a = draft->ws->arena;
	const char *own = doc_section(&draft->project.doc, "Constraints");
	brief_item_list items = {0};
	named_doc_list notes;

	if (!note_load_all(draft->ws, draft->project.slug, "decision", &notes, e))
		return false;
	vec_each (note, &notes)
		vec_push(
			a, &items,
			{id_of(note),
			 str_format(a, "**[[%s]]** — %s\n", id_of(note), decision_text(&note->doc)),
			 .created = doc_get(&note->doc, "created")});
	draft_add(draft, "Constraints",
		  str_format(a, "%s%s%s", str_or(own, ""), own ? "\n" : "",
			     draft_select(draft, "decisions", &items, BRIEF_MAX_ITEMS)));
	return true;
}

static bool add_risks(struct brief_draft *draft, struct err *e)
{
	struct arena *a = draft->ws->arena;
	brief_item_list items = {0};
	named_doc_list risks;

	if (!workspace_docs(draft->ws, str_format(a, "projects/%s/risks", draft->project.slug),
			    &risks, e))
		return false;
	vec_each (risk, &risks) {
		const char *impact = doc_get(&risk->doc, "impact");
		const char *likelihood = doc_get(&risk->doc, "likelihood");
		int rank = str_equal(impact, "high") && str_equal(likelihood, "high") ? 1 : 2;
		strv signs = strv_split(a, doc_section(&risk->doc, "Indicators"), '\n');

		if (str_equal(impact, "low") || str_equal(likelihood, "low"))
			continue;
		vec_each (sign, &signs)
			*sign = str_or(str_after(*sign, "- "), *sign);
		vec_push(a, &items,
			 {id_of(risk),
			  str_format(a, "**%s** (rank %d)%s%s\n",
				     str_or(doc_title(&risk->doc), risk->name), rank,
				     signs.len ? " — watch for: " : "",
				     str_join(a, signs.items, "; ")),
			  rank});
	}
	draft_add(draft, "Risks", draft_select(draft, "risks", &items, BRIEF_MAX_ITEMS));
	return true;
}

static bool add_glossary(struct brief_draft *draft, UNUSED struct err *e)
{
	const struct workspace *ws = draft->ws;
	struct err broken;
	struct doc d;

	if (doc_load(ws->arena, workspace_path(ws, "projects/%s/glossary.md", draft->project.slug),
		     &d, &broken))
		draft_add(draft, "Glossary", doc_prose(&d));
	else if (broken.kind != ERR_NOT_FOUND)
		report_warning(ws->report, "skipped %s", broken.text);
	return true;
}

static const char *attributed(struct arena *a, const char *source, const char *text)
{
	return markdown_quote(a, str_format(a, "**%s**:\n%s", line_of(a, source), text));
}

static const char *note_text(const struct named_doc *note)
{
	const struct doc *d = &note->doc;
	bool is_decision = str_equal(doc_get(d, "note_kind"), "decision");
	const char *body = is_decision ? decision_text(d) : doc_prose(d);

	return str_format(d->arena, "[[%s]] %s%s%s", id_of(note), str_or(doc_title(d), ""),
			  body ? " — " : "", str_or(body, ""));
}

static bool collect_lessons(struct brief_draft *draft, const char *project, brief_item_list *items,
			    struct err *e)
{
	struct arena *a = draft->ws->arena;
	named_doc_list notes;

	for (const char *const *kind = ARGV("decision", "finding", "ref"); *kind; kind++) {
		if (!note_load_all(draft->ws, project, *kind, &notes, e))
			return false;
		vec_each (note, &notes) {
			if (!str_equal(doc_get(&note->doc, "scope"), "workspace"))
				continue;

			const char *source = str_format(
				a, "%s · from %s",
				str_or(doc_get(&note->doc, "created_by"), "unknown"), project);
			vec_push(a, items,
				 {id_of(note), attributed(a, source, note_text(note)),
				  .created = doc_get(&note->doc, "created")});
		}
	}
	return true;
}

static bool add_lessons(struct brief_draft *draft, struct err *e)
{
	brief_item_list items = {0};
	strv projects;

	if (!project_slugs(draft->ws, &projects, e))
		return false;
	vec_each (project, &projects)
		if (!str_equal(*project, draft->project.slug) &&
		    !collect_lessons(draft, *project, &items, e))
			return false;
	draft_add(draft, "Lessons from other projects",
		  draft_select(draft, "lessons", &items, BRIEF_MAX_ITEMS));
	return true;
}

/* The rank holds the trust as its remainder. Findings still pending come after all notes. */
static struct brief_item finding_item(const struct doc *d, const char *name, const char *text,
				      bool pending)
{
	enum {
		UNRATED = 3,
		PENDING
	};
	const char *severity = doc_get(d, "severity");
	int by_severity = str_index(note_severity_names, severity);
	int trust = str_index(TRUST_NAMES, doc_get(d, "trust"));
	const char *source =
		str_format(d->arena, "%s%s%s", str_or(doc_get(d, "created_by"), "unknown"),
			   severity ? ", " : "", str_or(severity, ""));

	trust = trust < 0 ? UNVERIFIED : trust;
	by_severity = by_severity < 0 ? UNRATED : by_severity;
	return (struct brief_item){
		name,
		attributed(d->arena, source,
			   str_format(d->arena, "[trust: %s] %s", TRUST_NAMES[trust], text)),
		(pending ? PENDING : by_severity) * TRUST_LEVELS + trust, doc_get(d, "created")};
}

static bool collect_pending_findings(struct brief_draft *draft, brief_item_list *items,
				     struct err *e)
{
	struct task_finder finder = {0};

	vec_each (event, &draft->events) {
		const char *project = doc_get(&event->doc, "project");
		const struct task_file *file = NULL;
		struct err no_task;

		if (!event->pending || !str_equal(event->kind, "finding"))
			continue;
		if (!project && event->about && !finder.ws &&
		    !task_finder_open(draft->ws, &finder, e))
			return false;
		if (!project && event->about &&
		    task_finder_find(&finder, event->about, NULL, &file, &no_task))
			project = file->project;
		if (!project || str_equal(project, draft->project.slug))
			vec_push(draft->ws->arena, items,
				 finding_item(&event->doc, event->id, event->body, true));
	}
	return true;
}

static bool add_findings(struct brief_draft *draft, struct err *e)
{
	struct arena *a = draft->ws->arena;
	brief_item_list items = {0};
	named_doc_list notes;
	int floor = CONFIRMED;

	if (!note_load_all(draft->ws, draft->project.slug, "finding", &notes, e) ||
	    !collect_pending_findings(draft, &items, e))
		return false;
	vec_each (note, &notes)
		vec_push(a, &items, finding_item(&note->doc, id_of(note), note_text(note), false));

	const char *quotes = draft_select(draft, "findings", &items, BRIEF_MAX_ITEMS);
	for (size_t i = 0; i < items.len && i < BRIEF_MAX_ITEMS; i++)
		if (items.items[i].rank % TRUST_LEVELS > floor)
			floor = items.items[i].rank % TRUST_LEVELS;
	if (items.len)
		draft_add(draft, "What siblings found",
			  str_format(a, "**trust-floor: %s**\n\n%s", TRUST_NAMES[floor], quotes));
	return true;
}

static bool add_activity(struct brief_draft *draft, UNUSED struct err *e)
{
	struct buf text = {draft->ws->arena};
	size_t shown = 0;

	for (size_t i = draft->events.len; i-- > 0 && shown < RECENT_EVENTS;) {
		const struct event *event = &draft->events.items[i];

		if (!task_answers_to(draft->task, event->about))
			continue;
		buf_printf(&text, "- %.*s %s by %s\n", EVENT_ID_SHOWN, event->id, event->kind,
			   event->author);
		shown++;
	}
	draft_add(draft, "Recent activity", buf_text(&text));
	return true;
}

static bool add_shortcuts(struct brief_draft *draft, struct err *e)
{
	struct arena *a = draft->ws->arena;
	brief_item_list items = {0};
	named_doc_list shortcuts;

	if (!workspace_docs(draft->ws, "shortcuts", &shortcuts, e))
		return false;
	vec_each (shortcut, &shortcuts) {
		const char *summary = doc_get(&shortcut->doc, "summary");
		bool destructive = str_equal(doc_get(&shortcut->doc, "effect"), "destructive");
		int uses = 0;

		vec_each (event, &draft->events)
			uses += str_equal(event->kind, "run") &&
				str_equal(event->about, shortcut->name);
		vec_push(a, &items,
			 {shortcut->name,
			  str_format(a, "- `dacli run %s`%s%s%s\n", shortcut->name,
				     summary ? " — " : "", line_of(a, summary),
				     destructive ? " (destructive)" : ""),
			  -uses});
	}
	draft_add(draft, "Shortcuts", draft_select(draft, "shortcuts", &items, MAX_SHORTCUTS));
	return true;
}

bool draft_add_knowledge(struct brief_draft *draft, struct err *e)
{
	return add_constraints(draft, e) && add_risks(draft, e) && add_glossary(draft, e) &&
	       add_lessons(draft, e) && add_findings(draft, e) && add_activity(draft, e) &&
	       add_shortcuts(draft, e);
}
