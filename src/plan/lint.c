#include "plan/lint.h"

#include "plan/ambiguity.h"
#include "plan/criterion.h"
#include "plan/estimate.h"
#include "plan/graph.h"
#include "plan/task_size.h"

/* One task's body, read from top to bottom. */
struct reading {
	const struct task *task;
	lint_list findings; /* in the task's arena */
	const char *prose;  /* the body without its code */
	checkbox_list criteria;
	ambiguity_list ambiguities;
	size_t next_heading, next_criterion, next_ambiguity;
	size_t criterion_end; /* of the latest, with the lines that it is wrapped over */
	const struct heading *title, *section; /* either may be NULL */
};

struct line {
	size_t start, end; /* in the file */
	const char *where;
	bool is_strict; /* moderate words count too */
	bool is_exempt;
};

static void add(struct reading *r, struct lint_finding finding)
{
	vec_push(r->task->doc.arena, &r->findings, finding);
}

static void enter_heading(struct reading *r, struct line *line)
{
	const struct heading *heading = &r->task->doc.headings.items[r->next_heading++];

	if (heading->level == 1 && !r->title) {
		r->title = heading;
		r->section = NULL;
		*line = (struct line){line->start, line->end, "title", .is_strict = true};
		return;
	}
	if (!r->section || heading->start >= r->section->end)
		r->section = heading;
	line->is_exempt = true;
}

/* Anything from "[] x" to "1.[ x] x", but not a link. Returns the bytes up to its bracket. */
static size_t box_like_length(const char *text)
{
	const char *at = text + strspn(text, "-*+>0123456789.) \t");

	if (*at != '[')
		return 0;
	at += 1 + strspn(at + 1, " \txX");
	return at[0] == ']' && at[1] != '(' ? (size_t)(at + 1 - text) : 0;
}

static void check_false_box(struct reading *r, const struct line *line)
{
	const char *text = r->prose + (line->start - r->task->doc.body);
	size_t indent = strspn(text, " \t");
	size_t len = box_like_length(text + indent);

	if (len)
		add(r,
		    (struct lint_finding){
			    .where = line->where,
			    .major = true,
			    .category = "malformed-checkbox",
			    .term = str_dup(r->task->doc.arena, (struct str){text + indent, len}),
			    .advice = "this is no criterion until it reads `- [ ] text`",
			    .offset = line->start + indent});
}

static void check_line(struct reading *r, struct line line)
{
	const struct doc *d = &r->task->doc;
	bool in_criterion = line.start < r->criterion_end;

	if (r->next_heading < d->headings.len &&
	    d->headings.items[r->next_heading].start < line.end) {
		enter_heading(r, &line);
	} else if (r->next_criterion < r->criteria.len &&
		   r->criteria.items[r->next_criterion].mark < line.end) {
		r->criterion_end =
			line.end +
			criterion_overflow(r->task, &r->criteria.items[r->next_criterion++]).len;
		in_criterion = true;
	} else if (r->section) {
		line.where = str_dup(d->arena, r->section->title);
		line.is_exempt = heading_is_record(r->section);
		if (heading_is_acceptance(r->section))
			check_false_box(r, &line);
	}
	if (in_criterion) {
		line.where = str_format(d->arena, "criterion %zu", r->next_criterion);
		line.is_strict = true;
	}
	for (; r->next_ambiguity < r->ambiguities.len; r->next_ambiguity++) {
		const struct ambiguity *word = &r->ambiguities.items[r->next_ambiguity];

		if (d->body + word->offset >= line.end)
			break;
		if (!line.is_exempt && (line.is_strict || word->class->major))
			add(r, (struct lint_finding){.where = line.where,
						     .major = word->class->major,
						     .category = word->class->name,
						     .term = word->term,
						     .advice = word->class->advice,
						     .offset = d->body + word->offset});
	}
}

static void check_body(struct reading *r)
{
	const struct doc *d = &r->task->doc;
	struct str rest = str_slice(d->text, d->body, d->text.len);

	r->prose = text_without_code(d->arena, rest);
	r->ambiguities = ambiguities_in(d->arena, r->prose);
	for (struct str text; str_next(&rest, '\n', &text);) {
		size_t start = (size_t)(text.ptr - d->text.ptr);

		check_line(r, (struct line){start, start + text.len, "description"});
	}
}

static void check_has_criteria(struct reading *r)
{
	if (!r->criteria.len)
		add(r, (struct lint_finding){
			       .where = "Acceptance",
			       .major = true,
			       .category = "missing-criteria",
			       .term = "Acceptance",
			       .advice = "add a `- [ ]` line for each thing that must be true",
			       .offset = r->task->doc.body});
}

static bool check_size(struct reading *r, struct brief_scale *scale, double points, struct err *e)
{
	const struct doc *d = &r->task->doc;
	const char *advice = NULL;
	size_t offset = 0;

	if (points && !task_size_advice(scale, r->task, points, &advice, e))
		return false;
	vec_each (field, &d->fields)
		if (!offset && str_is(field->key, "estimate"))
			offset = field->start;
	if (advice)
		add(r, (struct lint_finding){.where = "estimate",
					     .category = "task-size",
					     .term = str_format(d->arena, "Te %.1f", points),
					     .advice = advice,
					     .offset = offset});
	return true;
}

/* The findings are in the order of the file. */
static void locate(struct reading *r)
{
	const char *text = r->task->doc.text.ptr;
	size_t at = 0;
	int line = 1;
	int column = 1;

	vec_each (finding, &r->findings) {
		for (; at < finding->offset; at++) {
			bool starts_character = ((unsigned char)text[at] & 0xc0) != 0x80;

			line += text[at] == '\n';
			column = text[at] == '\n' ? 1 : column + starts_character;
		}
		finding->line = line;
		finding->column = column;
	}
}

/* The findings point to `summary`, and outlive `t`. */
static bool lint_one(struct brief_scale *scale, const struct task *t,
		     const struct task_summary *summary, lint_list *findings, struct err *e)
{
	struct arena *a = scale->ws->arena;
	struct reading reading = {t, .criteria = task_criteria(t)};

	if (task_is_work(summary)) {
		if (!check_size(&reading, scale, task_points(summary), e))
			return false;
		check_has_criteria(&reading);
	}
	check_body(&reading);
	locate(&reading);
	vec_each (finding, &reading.findings) {
		finding->task = summary;
		finding->where = str_dup(a, str_of(finding->where));
		finding->term = str_dup(a, str_of(finding->term));
		finding->advice = str_dup(a, str_of(finding->advice));
		vec_push(a, findings, *finding);
	}
	return true;
}

bool lint_backlog(const struct workspace *ws, const char *project, unsigned statuses,
		  lint_list *findings, struct err *e)
{
	struct brief_scale scale = brief_scale_for(ws);
	task_summary_list summaries;

	*findings = (lint_list){0};
	if (!task_summaries(ws, project, statuses, &summaries, e))
		return false;
	vec_each (summary, &summaries) {
		auto_arena struct arena scratch = {0};
		struct workspace passing = *ws;
		struct err broken;
		struct task t;

		if (task_is_anchor(summary)) /* its text is the loop's prompt */
			continue;
		passing.arena = &scratch;
		if (!task_load(&passing, &summary->file, &t, &broken))
			report_warning(ws->report, "skipped %s", broken.text);
		else if (!lint_one(&scale, &t, summary, findings, e))
			return false;
	}
	return true;
}

bool lint_task(const struct workspace *ws, const struct task *t, lint_list *findings, struct err *e)
{
	struct task_summary *summary = arena_new(ws->arena, struct task_summary);
	struct brief_scale scale = brief_scale_for(ws);

	*summary = task_summarize(t);
	*findings = (lint_list){0};
	return lint_one(&scale, t, summary, findings, e);
}
