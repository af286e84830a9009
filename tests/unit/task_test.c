/* Seeded properties of task files as editors save them. */
#include "store/task.h"

#include "fixture.h"
#include "store/task_query.h"

enum {
	ROUNDS = 1000,
	MAX_BOXES = 4,
};

static size_t random_below(size_t limit)
{
	static unsigned short seed[3] = {4, 5, 6};

	return (size_t)(erand48(seed) * (double)limit);
}

#define ONE_OF(...) (ARGV(__VA_ARGS__)[random_below(COUNT_OF(ARGV(__VA_ARGS__)) - 1)])

struct box {
	const char *mark, *text;
};

/* A file in parts. Changing a part and rendering again gives the bytes that an edit must give. */
struct model {
	const char *bom, *eol, *blanks, *gap;
	const char *bullet, *heading, *log_heading;
	const char *priority, *depends_on, *title;
	struct box boxes[MAX_BOXES];
	size_t box_count;
	const char *added, *logged; /* whole lines, or "" */
};

static struct model random_model(void)
{
	struct model m = {
		.bom = ONE_OF("", "\xef\xbb\xbf"),
		.eol = ONE_OF("\n", "\r\n"),
		.blanks = ONE_OF("", " ", " \t"),
		.gap = ONE_OF("", "\n", "\n\n"),
		.bullet = ONE_OF("- ", "* ", "+ ", "1. ", "1) ", "  - ", "-   "),
		.heading = ONE_OF("## Acceptance", "## ACCEPTANCE",
				  "### acceptance:", "## Acceptance Criteria"),
		.log_heading = ONE_OF("## Log", "## log", "## LOG"),
		.priority = ONE_OF("could", "'could'", "\"could\""),
		.depends_on = ONE_OF(" [3, 004:SS]", "\n  - 3\n  - \"004:SS\"", "\n- 3\n- 004:SS"),
		.title = "Old title",
		.box_count = 1 + random_below(MAX_BOXES),
		.added = "",
		.logged = "",
	};

	for (size_t i = 0; i < m.box_count; i++)
		m.boxes[i] = (struct box){ONE_OF(" ", "x", "X"), ONE_OF("Same", "`a` [x] b", "é")};
	return m;
}

static const char *render(const struct model *m)
{
	struct buf lf = {a};
	struct buf saved = {a};

	buf_printf(&lf, "%s---%s\n# mine\npriority:  %s # why%s\ndepends_on:%s\n---\n%s", m->bom,
		   m->blanks, m->priority, m->blanks, m->depends_on, m->gap);
	buf_printf(&lf, "#  %s%s\n```\n- [ ] quoted\n```\n%s%s\n%s", m->title, m->blanks,
		   m->heading, m->blanks, m->gap);
	for (size_t i = 0; i < m->box_count; i++)
		if (m->boxes[i].text)
			buf_printf(&lf, "%s[%s] %s%s\n", m->bullet, m->boxes[i].mark,
				   m->boxes[i].text, m->blanks);
	buf_printf(&lf, "%s%s%s%s\n- earlier\n%s%s", m->added, m->gap, m->log_heading, m->blanks,
		   m->logged, m->gap);
	for (const char *p = buf_text(&lf); *p; p++)
		buf_add(&saved, *p == '\n' ? str_of(m->eol) : (struct str){p, 1});
	return buf_text(&saved);
}

static struct task parsed(const struct model *m)
{
	struct task t = {.file = {"p", .name = "001-t", .slug = "t"}};
	struct doc d;
	struct err e;

	assert_true(doc_parse(a, "f.md", str_of(render(m)), &d, &e));
	task_adopt(&t, d);
	return t;
}

TEST(a_saved_file_reads_like_a_clean_one_and_is_written_back_as_it_was)
{
	for (int round = 0; round < ROUNDS; round++) {
		struct model m = random_model();
		struct task t = parsed(&m);
		checkbox_list criteria = task_criteria(&t);

		assert_text(t.title, m.title);
		assert_text(task_priority(&t), "could");
		assert_items(doc_list(&t.doc, "depends_on"), "3|004:SS");
		assert_int_equal(criteria.len, m.box_count);
		for (size_t i = 0; i < m.box_count; i++) {
			assert_text(criteria.items[i].text, m.boxes[i].text);
			assert_int_equal(criteria.items[i].ticked, *m.boxes[i].mark != ' ');
		}
		task_tick(&t, &criteria);
		doc_set_title(&t.doc, m.title);
		doc_set(&t.doc, "priority", "could");
		doc_set_list(&t.doc, "depends_on", ARGV("3", "004:SS"));
		assert_text(t.doc.text.ptr, render(&m));
	}
}

static void edit_a_box(struct task *t, struct model *m)
{
	checkbox_list criteria = task_criteria(t);
	size_t chosen = random_below(m->box_count);
	struct checkbox *criterion = &criteria.items[chosen];
	struct box *box = &m->boxes[chosen];

	switch (random_below(4)) {
	case 0:
		criterion->ticked = !criterion->ticked;
		task_tick(t, &criteria);
		box->mark = criterion->ticked ? "x" : " ";
		break;
	case 1:
		*box = (struct box){" ", "## New words"};
		task_reword_criterion(t, criterion, box->text);
		break;
	case 2:
		task_drop_criterion(t, criterion);
		box->text = NULL;
		break;
	default:
		task_append_criteria(t, ARGV("More"));
		m->added = "- [ ] More\n";
	}
}

TEST(an_edit_touches_only_its_own_bytes)
{
	for (int round = 0; round < ROUNDS; round++) {
		struct model m = random_model();
		struct task t = parsed(&m);

		edit_a_box(&t, &m);
		if (random_below(2))
			doc_set_title(&t.doc, m.title = "New # title");
		if (random_below(2))
			doc_set(&t.doc, "priority", m.priority = "must");
		if (random_below(2)) {
			doc_set_list(&t.doc, "depends_on", ARGV("5"));
			m.depends_on = " \"[5]\"";
		}
		if (random_below(2))
			doc_append_to(&t.doc, "Log", m.logged = "- later\n");
		assert_text(t.doc.text.ptr, render(&m));
	}
}

static struct task task_of(const char *text)
{
	struct task t = {.file = {"core", .name = "001-t", .slug = "t"}};
	struct err e;
	struct doc d;

	assert_true(doc_parse(a, "t.md", str_of(text), &d, &e));
	task_adopt(&t, d);
	return t;
}

TEST(an_estimate_with_a_slip_is_none)
{
	static const char *const ENDS[] = {", pessimistic: 4",	 "",
					   ", pesimistic: 4",	 ", pessimistic: 1",
					   ", pessimistic: inf", ", pessimistic: 4d"};

	for (size_t i = 0; i < COUNT_OF(ENDS); i++) {
		struct task t = task_of(str_format(
			a, "---\nestimate: {optimistic: 1, probable: 2%s}\n---\n", ENDS[i]));
		struct estimate estimate;

		assert_int_equal(task_estimate(&t, &estimate), i == 0);
	}
}

TEST(a_log_is_read_however_a_formatter_left_its_bullets)
{
	struct task t = task_of("---\n---\n## Log\n-   2027-01-02T10:00:00Z claimed by a-x\n"
				"+ 2027-01-02T11:00:00Z completed by a-x\n");

	assert_items(task_log_entries(&t), "claimed by a-x|completed by a-x");
	assert_text(task_summarize(&t).claimant, "a-x");
	assert_text(task_summarize(&t).completed, "2027-01-02T11:00:00Z");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_estimate_with_a_slip_is_none),
		cmocka_unit_test(a_log_is_read_however_a_formatter_left_its_bullets),
		cmocka_unit_test(a_saved_file_reads_like_a_clean_one_and_is_written_back_as_it_was),
		cmocka_unit_test(an_edit_touches_only_its_own_bytes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
