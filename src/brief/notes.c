/* The notes of a brief. Relevance decides which get in; they are then shown by severity and age. */
#include <sys/param.h>

#include "base/text.h"
#include "brief/draft.h"
#include "plan/depend.h"
#include "plan/mailbox.h"
#include "prose/wording.h"
#include "store/mentions.h"
#include "store/relevance.h"
#include "store/task_finder.h"
#include "store/task_ref.h"

enum {
	MAX_WORDS = 48,
	MAX_RELATED = 8,
	AFTER_ALL_NOTES = 100,	     /* the rank of a finding that is still an event */
	NAMED = 2 * BRIEF_MAX_ITEMS, /* those shown, and those named as left out */
};

/* On one line, a note's text can start no section of the brief. */
static const char *line_of(struct arena *a, const char *text)
{
	return text_inert(a, str_of(text), TEXT_ONE_LINE);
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

static const char *attributed(struct arena *a, const char *source, const char *text)
{
	struct str start = text_fit(str_of(text), NOTE_MAX_COLUMNS);

	return draft_quote(
		a, source,
		str_format(a, "%.*s%s", STR_ARG(start), text[start.len] ? " [cut]" : ""));
}

static const char *note_text(const struct note_summary *note, const struct doc *d)
{
	const char *body = str_equal(note->kind, "decision") ? decision_text(d) : doc_prose(d);

	return str_format(d->arena, "[[%s]] %s%s%s", note->id, str_or(note->title, ""),
			  body ? " — " : "", str_or(body, ""));
}

static const char *finding_text(const struct doc *d, const char *label, const char *text)
{
	const char *severity = doc_get(d, "severity");
	const char *source =
		str_format(d->arena, "%s%s%s%s", str_or(doc_get(d, "created_by"), "unknown"),
			   severity ? ", " : "", str_or(severity, ""), label);

	return attributed(
		d->arena, source,
		str_format(d->arena, "[trust: %s] %s", note_trust_names[note_trust(d)], text));
}

typedef const char *note_writer(const struct note_summary *note, const struct doc *d,
				const char *label);

static const char *as_decision(const struct note_summary *note, const struct doc *d,
			       const char *label)
{
	struct arena *a = d->arena;
	const char *text = str_format(a, "**[[%s]]** — %s\n", line_of(a, note->id),
				      text_excerpt(a, str_of(decision_text(d)), NOTE_MAX_COLUMNS));

	if (draft_trusts(d))
		return text;
	return draft_quote(a, str_format(a, "%s%s", str_or(note->author, "unknown"), label), text);
}

static const char *as_lesson(const struct note_summary *note, const struct doc *d,
			     const char *label)
{
	return attributed(d->arena,
			  str_format(d->arena, "%s · from %s%s", str_or(note->author, "unknown"),
				     note->project, label),
			  note_text(note, d));
}

static const char *as_finding(const struct note_summary *note, const struct doc *d,
			      const char *label)
{
	return finding_text(d, label, note_text(note, d));
}

/* Only those that can be shown are read. */
static void add_items(const struct brief_draft *draft, const note_summary_list *notes,
		      note_writer *write, brief_item_list *items)
{
	const struct workspace *ws = draft->ws;

	vec_each (note, notes) {
		struct brief_item item = {note->id, "", .created = note->created};
		struct err broken;
		struct doc d;

		if (items->len < BRIEF_MAX_ITEMS && note_load(ws, note, &d, &broken)) {
			item.text = write(
				note, &d,
				draft_source(draft,
					     (struct object){note_path(ws->arena, note), &d}));
			item.rank = note_rank(&d);
		}
		vec_push(ws->arena, items, item);
	}
}

static const char *show(struct brief_draft *draft, const char *what, const brief_item_list *items,
			size_t available)
{
	brief_item_list shown = {items->items, MIN(items->len, BRIEF_MAX_ITEMS)};

	draft_omit(draft, what, items, BRIEF_MAX_ITEMS, available);
	return draft_join(draft->ws->arena, &shown, BRIEF_MAX_ITEMS);
}

static const char *show_notes(struct brief_draft *draft, const char *what,
			      const struct note_choice *choice, note_writer *write)
{
	brief_item_list items = {0};

	add_items(draft, &choice->chosen, write, &items);
	return show(draft, what, &items, choice->available);
}

/* Only one that may be shown is written out. */
static void add_pending(const struct brief_draft *draft, const struct event *event,
			brief_item_list *items)
{
	const struct object object = {event->path, &event->doc};
	struct brief_item item = {event->id, "", AFTER_ALL_NOTES * TRUST_LEVELS + TRUST_UNVERIFIED,
				  event->created};

	if (items->len < BRIEF_MAX_ITEMS)
		item.text = finding_text(&event->doc, draft_source(draft, object), event->body);
	else
		draft_heed(draft, object);
	vec_push(draft->ws->arena, items, item);
}

/* Findings that nobody has synced yet, the newest first: those about this task, and the rest. */
static bool pending_findings(const struct brief_draft *draft, brief_item_list *own,
			     brief_item_list *others, struct err *e)
{
	const struct event_filter filter = {.kind = "finding", .pending = true};
	const struct workspace *ws = draft->ws;
	struct task_finder finder = task_finder_for(ws);
	struct task_lookup *subjects;
	event_list events;

	if (!events_outline(ws, &filter, &events, e) ||
	    !events_locate(&finder, &events, &subjects, e))
		return false;
	for (size_t i = events.len; i-- > 0;) {
		const struct task_file *file = subjects[i].file;
		struct event *event = &events.items[i];

		if ((file && !str_equal(file->project, draft->project.slug)) ||
		    !event_fill_in(ws, event) || !event->pending)
			continue;

		const char *project = event_project(ws, event, file);
		if (!project || str_equal(project, draft->project.slug))
			add_pending(draft, event,
				    task_answers_to(draft->task, event->about) ? own : others);
	}
	return true;
}

static bool show_findings(struct brief_draft *draft, const struct note_choice *choice,
			  const char **text, struct err *e)
{
	struct arena *a = draft->ws->arena;
	brief_item_list items = {0};
	brief_item_list others = {0};
	const note_summary_list answers = {choice->chosen.items, choice->answers};
	note_summary_list rest = {0};
	int floor = TRUST_CONFIRMED;

	for (size_t i = answers.len; i < choice->chosen.len; i++)
		vec_push(a, &rest, choice->chosen.items[i]);
	add_items(draft, &answers, as_finding, &items);
	if (!pending_findings(draft, &items, &others, e))
		return false;

	size_t available = items.len - answers.len + choice->available + others.len;
	add_items(draft, &rest, as_finding, &items);
	vec_each (item, &others)
		vec_push(a, &items, *item);
	for (size_t i = 0; i < items.len && i < BRIEF_MAX_ITEMS; i++)
		floor = MAX(floor, items.items[i].rank % TRUST_LEVELS);

	const char *quotes = show(draft, "findings", &items, available);
	*text = quotes ? str_format(a, "**trust-floor: %s**\n\n%s", note_trust_names[floor], quotes)
		       : NULL;
	return true;
}

static bool add_radius(const struct brief_draft *draft, const note_summary_list *marked,
		       struct err *e)
{
	vec_each (note, marked) {
		struct doc d;

		if (draft_is_tainted_enough(draft))
			break;
		if (!note_load(draft->ws, note, &d, e))
			return false;
		draft_heed(draft, (struct object){note_path(draft->ws->arena, note), &d});
	}
	return true;
}

/* Its parent, and the tasks that it depends on. */
static task_list related_tasks(const struct brief_draft *draft)
{
	const struct task *t = draft->task;
	struct arena *a = draft->ws->arena;
	struct task_finder finder = task_finder_for(draft->ws);
	strv refs = {0};
	task_list related = {0};

	strv_extend(a, &refs, ARGV(doc_link(&t->doc, "parent")));
	strv_extend(a, &refs, doc_list(&t->doc, "depends_on").items);
	for (size_t i = 0; i < refs.len && i < MAX_RELATED; i++) {
		const char *ref = depend_ref(a, refs.items[i]);
		const struct task_file *file = NULL;
		struct task *found;
		struct err unknown;

		if (task_finder_find(&finder, ref, t->file.project, &file, &unknown) &&
		    task_finder_load(&finder, file, &found, &unknown))
			vec_push(a, &related, *found);
	}
	return related;
}

bool draft_choose_notes(struct brief_draft *draft, struct chosen_notes *notes, struct err *e)
{
	enum {
		DECISIONS,
		LESSONS,
		FINDINGS
	};
	struct arena *a = draft->ws->arena;
	const struct task *t = draft->task;
	const char *text = str_format(a, "%s\n%s", t->title, task_description(t));
	const task_list related = related_tasks(draft);
	struct interest interest = {t, paths_mentioned(a, str_of(text)), &related,
				    wording_keywords(a, text, MAX_WORDS)};
	struct note_choice choices[] = {[DECISIONS] = {"decision", NAMED},
					[LESSONS] = {NULL, NAMED},
					[FINDINGS] = {"finding", NAMED}};
	strv claims = doc_list(&t->doc, "claims");
	note_summary_list marked;

	strv_extend(a, &interest.paths, claims.items);
	interest.paths = strv_distinct(a, &interest.paths);
	if (!notes_choose(draft->ws, &interest, choices, COUNT_OF(choices), &marked, e) ||
	    !add_radius(draft, &marked, e))
		return false;
	notes->decisions = show_notes(draft, "decisions", &choices[DECISIONS], as_decision);
	notes->lessons = show_notes(draft, "lessons", &choices[LESSONS], as_lesson);
	return show_findings(draft, &choices[FINDINGS], &notes->findings, e);
}
