#include "doctor/proofread.h"

#include "plan/criterion.h"
#include "plan/graph.h"
#include "prose/ambiguity.h"

/* A packed proof is one of these, and then each flaw's numbers followed by its texts. */
struct packed_head {
	size_t brief_bytes;
	int estimate_line;
};

struct packed_numbers {
	int major, line, column;
};

/* One task's body, read from top to bottom. */
struct reading {
	const struct task *task;
	struct buf packed;
	size_t at; /* how far `line` and `column` have been counted */
	int line, column;
	const char *prose; /* the body without its code */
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

static void advance(struct reading *r, size_t offset)
{
	for (const char *text = r->task->doc.text.ptr; r->at < offset; r->at++) {
		bool starts_character = ((unsigned char)text[r->at] & 0xc0) != 0x80;

		r->line += text[r->at] == '\n';
		r->column = text[r->at] == '\n' ? 1 : r->column + starts_character;
	}
}

static void add(struct reading *r, size_t offset, struct flaw flaw)
{
	advance(r, offset);

	const struct packed_numbers numbers = {flaw.major, r->line, r->column};
	buf_add(&r->packed, (struct str){(const char *)&numbers, sizeof(numbers)});
	for (const char *const *text = ARGV(flaw.where, flaw.category, flaw.term, flaw.advice);
	     *text; text++)
		buf_add(&r->packed, (struct str){*text, strlen(*text) + 1});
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
		add(r, line->start + indent,
		    (struct flaw){
			    .where = line->where,
			    .major = true,
			    .category = "malformed-checkbox",
			    .term = str_dup(r->task->doc.arena, (struct str){text + indent, len}),
			    .advice = "this is no criterion until it reads `- [ ] text`"});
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
			add(r, d->body + word->offset,
			    (struct flaw){.where = line.where,
					  .major = word->class->major,
					  .category = word->class->name,
					  .term = word->term,
					  .advice = word->class->advice});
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
	if (r->criteria.len)
		return;

	const struct task_summary summary = task_summarize(r->task);
	if (task_is_work(&summary))
		add(r, r->task->doc.body,
		    (struct flaw){.where = "Acceptance",
				  .major = true,
				  .category = "missing-criteria",
				  .term = "Acceptance",
				  .advice = "add a `- [ ]` line for each thing that must be true"});
}

static size_t estimate_offset(const struct doc *d)
{
	vec_each (field, &d->fields)
		if (str_is(field->key, "estimate"))
			return field->start;
	return 0;
}

struct str proofread(const struct task *t)
{
	struct reading r = {
		t, {t->doc.arena}, .line = 1, .column = 1, .criteria = task_criteria(t)};
	struct packed_head head = {strlen(t->title) + strlen(task_description(t))};

	advance(&r, estimate_offset(&t->doc));
	head.estimate_line = r.line;
	buf_add(&r.packed, (struct str){(const char *)&head, sizeof(head)});
	check_has_criteria(&r);
	check_body(&r);
	return buf_str(&r.packed);
}

static const char *take_text(struct str *packed)
{
	struct str text;

	return str_next(packed, '\0', &text) ? text.ptr : "";
}

static bool take_bytes(struct str *packed, void *to, size_t size)
{
	if (packed->len < size)
		return false;
	memcpy(to, packed->ptr, size);
	*packed = str_slice(*packed, size, packed->len);
	return true;
}

struct proof proof_unpack(struct arena *a, struct str packed)
{
	struct packed_head head = {0};

	take_bytes(&packed, &head, sizeof(head));

	struct proof proof = {.brief_bytes = head.brief_bytes, .estimate_line = head.estimate_line};
	for (struct packed_numbers n; take_bytes(&packed, &n, sizeof(n));) {
		struct flaw flaw = {.major = n.major, .line = n.line, .column = n.column};

		flaw.where = take_text(&packed);
		flaw.category = take_text(&packed);
		flaw.term = take_text(&packed);
		flaw.advice = take_text(&packed);
		vec_push(a, &proof.flaws, flaw);
	}
	return proof;
}
