#include "store/task.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "store/value.h"

const char *const task_status_names[] = {"open", "active", "blocked", "done", NULL};
const char *const task_priority_names[] = {"must", "should", "could", "wont", NULL};

bool task_file_parse(const char *name, struct task_file *file)
{
	size_t digits = strspn(name, "0123456789");

	file->name = name;
	file->slug = name + digits + (name[digits] != '\0');
	return str_to_int((struct str){name, digits}, &file->seq);
}

const char *task_file_path(struct arena *a, const struct task_file *file)
{
	return str_format(a, "projects/%s/tasks/%s/%s.md", file->project,
			  task_status_names[file->status], file->name);
}

void task_adopt(struct task *t, struct doc d)
{
	t->doc = d;
	t->held_log = NULL;
	t->id = doc_get(&d, "id");
	if (!t->id)
		t->id = str_format(d.arena, "%s/%s", t->file.project, t->file.name);
	t->title = str_or(doc_title(&d), t->file.slug);
}

static bool load_file(const struct workspace *ws, struct task *t, struct err *e)
{
	const char *path = workspace_path(ws, "%s", task_file_path(ws->arena, &t->file));
	struct doc d;

	if (!doc_load(ws->arena, path, &d, e) || !doc_require_merged(&d, path, e))
		return false;
	task_adopt(t, d);
	return true;
}

struct task_file task_file_copy(struct arena *a, const struct task_file *file)
{
	return (struct task_file){str_dup(a, str_of(file->project)), file->status, file->seq,
				  str_dup(a, str_of(file->name)), str_dup(a, str_of(file->slug))};
}

bool task_load(const struct workspace *ws, const struct task_file *file, struct task *t,
	       struct err *e)
{
	t->file = *file;
	if (load_file(ws, t, e))
		return true;
	for (int status = TASK_DONE; e->kind == ERR_NOT_FOUND && status >= TASK_OPEN; status--) {
		t->file.status = (enum task_status)status;
		if (load_file(ws, t, e))
			return true;
	}
	if (e->kind == ERR_NOT_FOUND)
		err_set(e, ERR_NOT_FOUND, "the file of task %s/%s is gone; see `dacli task list`",
			t->file.project, t->file.name);
	return false;
}

bool task_begin(struct workspace *ws, struct txn *txn, struct task *t, struct err *e)
{
	return txn_begin(ws, txn, e) && task_load(ws, &t->file, t, e);
}

/* Two clones can file different tasks under one name, and neither may replace the other. */
static bool is_another_task(const struct workspace *ws, const struct task_file *file,
			    const struct task *t)
{
	struct task found = {*file};
	struct err e;

	return load_file(ws, &found, &e) ? !str_equal(found.id, t->id) : e.kind != ERR_NOT_FOUND;
}

static void remove_copies(struct txn *txn, const struct task *t)
{
	struct task_file copy = t->file;

	for (copy.status = TASK_OPEN; copy.status < TASK_STATUS_COUNT; copy.status++) {
		const char *path = task_file_path(txn->ws->arena, &copy);

		if (txn_exists(txn, path) && !is_another_task(txn->ws, &copy, t))
			txn_remove(txn, path);
	}
}

void task_save(struct txn *txn, const struct task *t)
{
	struct arena *a = txn->ws->arena;
	const char *path = task_file_path(a, &t->file);

	remove_copies(txn, t);
	if (txn_exists(txn, path))
		txn->conflict = str_format(
			a, "another task is already at %s; run `dacli doctor --fix`", path);
	else
		txn_put(txn, path, t->doc.text);
}

void task_bury(struct txn *txn, const struct task *t)
{
	struct arena *a = txn->ws->arena;
	struct doc d = doc_new(a);

	doc_set(&d, "id", t->id);
	doc_set(&d, "kind", "task-removed");
	doc_set(&d, "seq", str_format(a, "%03d", t->file.seq));
	doc_set(&d, "project", t->file.project);
	doc_set(&d, "removed", clock_stamp(a));
	doc_set_title(&d, t->title);
	txn_put(txn,
		str_format(a, "projects/%s/tasks/removed/%s.md", t->file.project, t->file.name),
		d.text);
	remove_copies(txn, t);
}

const char *task_file_ref(struct arena *a, const struct task_file *file)
{
	return text_shell_word(a, str_format(a, "%s/%03d", file->project, file->seq));
}

const char *task_ref(const struct task *t)
{
	return task_file_ref(t->doc.arena, &t->file);
}

const char *task_owner(const struct task *t)
{
	return doc_get(&t->doc, "owner");
}

bool task_is_milestone(const struct task *t)
{
	return str_equal(doc_get(&t->doc, "task_kind"), "aggregate");
}

const char *task_priority(const struct task *t)
{
	return doc_choice(&t->doc, "priority", task_priority_names);
}

bool heading_is_record(const struct heading *heading)
{
	return heading_is(heading, "Log") || heading_is(heading, "Verification Evidence");
}

bool heading_is_acceptance(const struct heading *heading)
{
	return heading_is(heading, "Acceptance") || heading_is(heading, "Acceptance criteria");
}

const char *task_description(const struct task *t)
{
	struct buf text = {t->doc.arena};
	size_t copied = t->doc.body;

	vec_each (heading, &t->doc.headings) {
		bool is_record = heading->level > 1 && heading_is_record(heading);

		if (heading->start < copied)
			continue;
		buf_add(&text, str_slice(t->doc.text, copied, heading->start));
		copied = is_record ? heading->end : heading->content;
	}
	buf_add(&text, str_slice(t->doc.text, copied, t->doc.text.len));
	return buf_text(&text);
}

checkbox_list task_criteria(const struct task *t)
{
	checkbox_list criteria = {0};
	size_t scanned = 0;
	bool titled = false;

	vec_each (heading, &t->doc.headings) {
		bool is_title = heading->level == 1 && !titled;

		titled = titled || is_title;
		if (is_title || heading->start < scanned || !heading_is_acceptance(heading))
			continue;
		markdown_checkboxes(t->doc.arena, t->doc.text, heading, &criteria);
		scanned = heading->end;
	}
	return criteria;
}

size_t criteria_ticked(const checkbox_list *criteria)
{
	size_t ticked = 0;

	vec_each (criterion, criteria)
		ticked += criterion->ticked;
	return ticked;
}

/* NaN unless it is one number, so that a slip such as a missing key is not read as 0. */
static double point_of(const strv *points, const char *key)
{
	const char *text = str_or(value_map_get(points, key), "");
	char *end;
	double point = strtod(text, &end);

	return end > text && !*end && isfinite(point) ? point : NAN;
}

bool task_estimate(const struct task *t, struct estimate *estimate)
{
	strv points = doc_map(&t->doc, "estimate");
	const struct estimate read = {point_of(&points, "optimistic"),
				      point_of(&points, "probable"),
				      point_of(&points, "pessimistic")};
	bool sized = 0 <= read.optimistic && read.optimistic <= read.probable &&
		     read.probable <= read.pessimistic && read.pessimistic > 0;

	*estimate = sized ? read : (struct estimate){0};
	return sized;
}

double estimate_expected(const struct estimate *estimate)
{
	return (estimate->optimistic + 4 * estimate->probable + estimate->pessimistic) / 6;
}

void task_tick(struct task *t, const checkbox_list *criteria)
{
	struct str old = t->doc.text;
	struct buf text = {t->doc.arena};
	size_t copied = 0;

	vec_each (criterion, criteria) {
		size_t mark = criterion->mark;
		size_t from = old.ptr[mark - 1] == '[' ? mark : mark - 1; /* a no-break space */

		if (criterion->ticked == (strchr("xX", old.ptr[mark]) != NULL))
			continue;
		buf_add(&text, str_slice(old, copied, from));
		buf_putc(&text, criterion->ticked ? 'x' : ' ');
		copied = mark + 1;
	}
	buf_add(&text, str_slice(old, copied, old.len));
	doc_set_text(&t->doc, buf_str(&text));
}

void task_append_criteria(struct task *t, const char *const *texts)
{
	struct buf boxes = {t->doc.arena};
	bool long_form =
		!doc_heading(&t->doc, "Acceptance") && doc_heading(&t->doc, "Acceptance criteria");

	for (; texts && *texts; texts++)
		buf_printf(&boxes, "- [ ] %s\n", *texts);
	if (boxes.len)
		doc_append_to(&t->doc, long_form ? "Acceptance criteria" : "Acceptance", boxes.ptr);
}

void task_reword_criterion(struct task *t, const struct checkbox *criterion, const char *text)
{
	struct checkbox cleared = {criterion->mark};

	doc_reword(&t->doc, criterion->mark + strlen("x]"), text);
	task_tick(t, &(checkbox_list){&cleared, 1});
}

void task_drop_criterion(struct task *t, const struct checkbox *criterion)
{
	const char *text = t->doc.text.ptr;
	size_t from = criterion->mark;
	size_t to = from + strcspn(text + from, "\n");

	while (text[from - 1] != '\n')
		from--;
	doc_replace(&t->doc, from, to + (text[to] == '\n'), "");
}

const char *log_line_split(const char *line, struct str *time)
{
	const char *start = line + strcspn(line, " \t");

	start += strspn(start, " \t"); /* a formatter may pad a bullet */
	*time = (struct str){start, strcspn(start, " \t")};

	const char *entry = start + time->len + strspn(start + time->len, " \t");

	return *entry ? entry : line;
}

strv task_log_entries(const struct task *t)
{
	strv lines = strv_split(t->doc.arena, doc_section(&t->doc, "Log"), '\n');
	struct str time;

	vec_each (line, &lines)
		*line = log_line_split(*line, &time);
	return lines;
}

void task_log_lines(struct task *t, const strv *entries)
{
	struct arena *a = t->doc.arena;
	struct buf lines = {a};

	if (t->held_log) {
		strv_extend(a, t->held_log, entries->items);
		return;
	}
	vec_each (entry, entries)
		buf_printf(&lines, "- %s %s\n", clock_stamp(a),
			   text_inert(a, str_of(*entry), TEXT_ONE_LINE));
	if (lines.len)
		doc_append_to(&t->doc, "Log", buf_text(&lines));
}

void task_log(struct task *t, const char *format, ...)
{
	strv entries = {0};
	va_list args;

	va_start(args, format);
	strv_push(t->doc.arena, &entries, str_vformat(t->doc.arena, format, args));
	va_end(args);
	task_log_lines(t, &entries);
}
