#include "github/postings.h"

#include "base/clock.h"
#include "github/marker.h"
#include "store/task_finder.h"

enum {
	AREA_MAX_BYTES = 40 /* a label has at most 50 characters */
};

const char *const posting_kind_names[] = {"task", "decision", "finding", "comment"};

bool label_is_managed(const char *label)
{
	const char *status = str_after(label, STATUS_LABEL);
	const char *severity = str_after(label, "severity:");

	if (status)
		return str_index(task_status_names, status) >= 0;
	return severity && (str_index(note_severity_names, severity) >= 0 ||
			    str_equal(severity, "unspecified"));
}

/* The deepest plain folder of a path in the repository: "pager" for src/pager/wrap.c. */
static void add_area(struct arena *a, const char *path, strv *labels)
{
	strv parts = strv_split(a, path && *path != '/' ? path : "", '/');
	const char *area = NULL;

	vec_each (part, &parts) {
		if (strpbrk(*part, ".*?[,: ") || strlen(*part) > AREA_MAX_BYTES)
			break;
		area = *part;
	}
	if (area)
		strv_push(a, labels, str_format(a, "area:%s", area));
}

static void add_section(struct buf *body, const char *heading, const char *text)
{
	if (text && *text)
		buf_printf(body, "%s## %s\n%s\n", body->len ? "\n" : "", heading, text);
}

struct gathering {
	const struct outlet *o;
	const struct workspace *ws;
	const struct push_choice *choice;
	struct postings *postings;
	struct task_finder finder;
	struct map chosen; /* tasks, by path */
};

static void add_task(struct gathering *g, const struct task *t)
{
	struct arena *a = g->ws->arena;
	const char *context = doc_section(&t->doc, "Context");
	checkbox_list criteria = task_criteria(t);
	strv claims = doc_list(&t->doc, "claims");
	struct buf boxes = {a};
	struct buf body = {a};
	struct posting p = {
		POSTING_TASK,
		task_ref(t),
		t,
		.draft = {marker_for(g->ws, NULL, t->id),
			  str_format(a, "%03d: %s", t->file.seq, t->title),
			  .internal = context && g->o->shows_internal},
		.is_finished = t->file.status == TASK_DONE,
		.mapped = mapping_get(&t->doc, g->o->link.repo),
	};

	vec_each (box, &criteria)
		buf_printf(&boxes, "%s- [%c] %s", boxes.len ? "\n" : "", box->ticked ? 'x' : ' ',
			   box->text);
	add_section(&body, "So that", doc_section(&t->doc, "So that"));
	add_section(&body, "Context", p.draft.internal ? context : NULL);
	add_section(&body, "Acceptance", buf_text(&boxes));
	p.draft.body = buf_text(&body);
	strv_extend(a, &p.draft.labels,
		    ARGV("type:task",
			 str_format(a, STATUS_LABEL "%s", task_status_names[t->file.status])));
	add_area(a, claims.len ? claims.items[0] : NULL, &p.draft.labels);
	g->postings->withheld_contexts += context && !p.draft.internal;
	vec_push(a, &g->postings->list, p);
}

static bool is_recent(const struct gathering *g, const char *stamp)
{
	int64_t then_ms = 0;

	return !g->choice->since_s || (stamp && clock_parse_ms(stamp, &then_ms) &&
				       then_ms >= clock_wall_ms() - g->choice->since_s * 1000LL);
}

static bool task_is_recent(const struct gathering *g, const struct task *t)
{
	if (is_recent(g, doc_get(&t->doc, "created")))
		return true;

	strv lines = strv_split(g->ws->arena, str_or(doc_section(&t->doc, "Log"), ""), '\n');
	vec_each (line, &lines) {
		strv words = strv_split(g->ws->arena, *line, ' ');

		if (words.len > 1 && is_recent(g, words.items[1]))
			return true;
	}
	return false;
}

static bool choose_tasks(struct gathering *g, task_list *tasks, struct err *e)
{
	const char *project = g->o->link.project;

	*tasks = (task_list){0};
	if (!g->choice->refs.len && !task_load_all(g->ws, project, TASK_ANY, tasks, e))
		return false;
	vec_each (ref, &g->choice->refs) {
		struct task t;

		if (!task_find(g->ws, *ref, project, &t, e))
			return false;
		if (!str_equal(t.file.project, project))
			return err_set(e, ERR_USAGE, "task %s is not in project %s", task_ref(&t),
				       project);
		vec_push(g->ws->arena, tasks, t);
	}
	return true;
}

static void describe_note(const struct workspace *ws, const char *project, const struct doc *d,
			  struct posting *p)
{
	static const char *const MARKER_KINDS[] = {NULL, "decision", "finding-issue", "finding"};
	struct arena *a = ws->arena;
	const char *title = str_or(p->note->title, p->note->name);
	const char *severity = doc_choice(d, "severity", note_severity_names);
	const char *text = str_or(doc_prose(d), "");
	const char *marker = marker_for(ws, MARKER_KINDS[p->kind], p->name);
	strv aliases = doc_list(d, "mirror_aliases");

	if (!severity || str_index(note_severity_names, severity) < 0)
		severity = "unspecified";
	p->draft = (struct issue_draft){marker_in_project(a, marker, project), title, text,
					.internal = true};
	strv_push(a, &p->former_markers, marker);
	vec_each (alias, &aliases) {
		marker = marker_for(ws, MARKER_KINDS[p->kind], *alias);
		strv_extend(a, &p->former_markers,
			    ARGV(marker_in_project(a, marker, project), marker));
	}
	if (p->kind == POSTING_COMMENT) {
		p->draft.body = str_format(a, "**Finding (%s, %s):** %s\n\n%s", severity,
					   note_trust_names[note_trust(d)], title, text);
	} else if (p->kind == POSTING_DECISION) {
		p->draft.title = str_format(a, "decision: %s", title);
		strv_extend(a, &p->draft.labels, ARGV("type:decision", "decision"));
		p->is_finished = true;
	} else {
		strv_extend(
			a, &p->draft.labels,
			ARGV("type:finding", "finding", str_format(a, "severity:%s", severity)));
		add_area(a, str_after(str_or(doc_origin(d), ""), "file:"), &p->draft.labels);
	}
}

static bool add_notes(struct gathering *g, enum posting_kind kind, struct err *e)
{
	const char *project = g->o->link.project;
	bool decisions = kind == POSTING_DECISION;
	note_summary_list notes;

	if (!notes_find(g->ws, &(struct note_filter){project, decisions ? "decision" : "finding"},
			&notes, e))
		return false;
	struct task_lookup *subjects = arena_alloc(g->ws->arena, notes.len + 1, sizeof(*subjects));
	for (size_t i = 0; i < notes.len; i++)
		subjects[i] = (struct task_lookup){str_or(notes.items[i].about, ""), project};
	if (!task_finder_find_all(&g->finder, subjects, notes.len, e))
		return false;
	vec_each (note, &notes) {
		const struct task_file *about = subjects[note - notes.items].file;
		struct posting p = {kind, note->id,
				    about ? map_get(&g->chosen, task_file_path(g->ws->arena, about))
					  : NULL,
				    note};
		struct doc d;

		if ((!p.task && (kind == POSTING_COMMENT || g->choice->refs.len)) ||
		    !is_recent(g, note->created))
			continue;
		if (!note_load(g->ws, note, &d, e))
			return false;
		if (note_trust(&d) == TRUST_REFUTED)
			continue;
		p.mapped = mapping_get(&d, g->o->link.repo);
		if (kind == POSTING_COMMENT && p.mapped)
			continue; /* it has an issue of its own */
		if (!g->o->shows_internal) {
			++*(decisions ? &g->postings->withheld_decisions
				      : &g->postings->withheld_findings);
			continue;
		}
		describe_note(g->ws, project, &d, &p);
		vec_push(g->ws->arena, &g->postings->list, p);
	}
	return true;
}

bool postings_gather(const struct outlet *o, const struct push_choice *choice,
		     struct postings *postings, struct err *e)
{
	const struct workspace *ws = o->gh->ws;
	struct gathering g = {o, ws, choice, postings, task_finder_for(ws), {ws->arena}};
	bool with_tasks = choice->with_tasks || !choice->findings_as_issues;
	task_list tasks;

	*postings = (struct postings){0};
	if (!choose_tasks(&g, &tasks, e))
		return false;
	vec_each (t, &tasks) {
		const char *path = task_file_path(ws->arena, &t->file);

		if (map_get(&g.chosen, path))
			continue;
		map_put(&g.chosen, path, t);
		if (with_tasks && task_is_recent(&g, t))
			add_task(&g, t);
	}
	return (!with_tasks || add_notes(&g, POSTING_DECISION, e)) &&
	       add_notes(&g, choice->findings_as_issues ? POSTING_FINDING : POSTING_COMMENT, e);
}

/* What was removed during the push stays removed. */
static bool stage_mapping(struct txn *txn, const char *repo, const struct posting *p, struct err *e)
{
	struct task t;
	struct doc d;

	if (p->note ? !note_load(txn->ws, p->note, &d, e)
		    : !task_load(txn->ws, &p->task->file, &t, e))
		return e->kind == ERR_NOT_FOUND;
	mapping_set(p->note ? &d : &t.doc, repo, p->issue->number);
	if (p->note)
		txn_put(txn, note_path(txn->ws->arena, p->note), d.text);
	else
		task_save(txn, &t);
	return true;
}

bool postings_save_mappings(struct workspace *ws, const struct link *link, const posting_list *list,
			    struct err *e)
{
	auto_txn struct txn txn = {0};

	vec_each (p, list) {
		if (p->kind == POSTING_COMMENT || !p->issue || p->issue->number == p->mapped ||
		    !p->issue->number)
			continue;
		if ((!txn.ws && !txn_begin(ws, &txn, e)) || !stage_mapping(&txn, link->repo, p, e))
			return false;
	}
	return !txn.ws || txn_commit(&txn, e);
}
