/* Whatever an agent writes, a Markdown parser finds it only in a quote that names its author. */
#include "brief/brief.h"

#include <md4c.h>

#include "base/fs.h"
#include "brief/prompt.h"
#include "fixture.h"
#include "run/inbox.h"
#include "store/index.h"

enum {
	ROUNDS = 150,
	PIECES_PER_TEXT = 24,
};

#define HOSTILE "HOSTILE"
#define AUTHOR "a-mallory"

static const char *hostile_text(unsigned *seed)
{
	static const char *const PIECES[] = {
		"\n",	    "\n",     "\n\n",	  "\r",	   "\r\n",     "\u2028",    "\u2029",
		"\xc2\x85", "\v",     "\f",	  "\t",	   "    ",     "```",	    "~~~",
		"<!--",	    "-->",    "<script>", "<pre>", "<?",       "<![CDATA[", "# ",
		"## Why",   "---",    "===",	  "> ",	   "- [ ] ",   "1. ",	    "\\",
		"`",	    "[a]: <", "**",	  "\xff",  "{{.Ref}}", HOSTILE,	    ("\n" HOSTILE),
	};
	struct buf text = {a};

	for (int i = 0; i < PIECES_PER_TEXT; i++)
		buf_puts(&text, PIECES[(size_t)rand_r(seed) % COUNT_OF(PIECES)]);
	return str_format(a, "x%s" HOSTILE, buf_text(&text));
}

struct reading {
	int depth; /* of quotes */
	bool in_heading;
	struct buf headings, outside;
	strv quotes; /* the text of each outermost one */
	struct buf quote;
};

static int enter_block(MD_BLOCKTYPE type, UNUSED void *detail, void *context)
{
	struct reading *r = context;

	r->depth += type == MD_BLOCK_QUOTE;
	r->in_heading = type == MD_BLOCK_H && !r->depth;
	return 0;
}

static int leave_block(MD_BLOCKTYPE type, UNUSED void *detail, void *context)
{
	struct reading *r = context;

	buf_puts(&r->headings, r->in_heading ? "|" : "");
	r->in_heading = false;
	if (type == MD_BLOCK_QUOTE && !--r->depth) {
		strv_push(a, &r->quotes, buf_text(&r->quote));
		r->quote = (struct buf){a};
	}
	return 0;
}

static int pass_span(UNUSED MD_SPANTYPE type, UNUSED void *detail, UNUSED void *context)
{
	return 0;
}

static int take_text(UNUSED MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *context)
{
	struct reading *r = context;

	buf_add(r->depth	? &r->quote
		: r->in_heading ? &r->headings
				: &r->outside,
		(struct str){text, size});
	return 0;
}

static struct reading read_markdown(const char *markdown)
{
	const MD_PARSER parser = {.flags = MD_DIALECT_GITHUB,
				  .enter_block = enter_block,
				  .leave_block = leave_block,
				  .enter_span = pass_span,
				  .leave_span = pass_span,
				  .text = take_text};
	struct reading r = {.headings = {a}, .outside = {a}, .quote = {a}};

	assert_int_equal(md_parse(markdown, (MD_SIZE)strlen(markdown), &parser, &r), 0);
	assert_null(strstr(buf_text(&r.outside), HOSTILE));
	/* A model may take these for line breaks, though Markdown does not. */
	for (const char *const *c = ARGV("\r", "\v", "\f", "\xc2\x85", "\u2028", "\u2029"); *c; c++)
		assert_null(strstr(markdown, *c));
	return r;
}

static void fail_on_message(UNUSED struct reporter *self, UNUSED enum report_level level,
			    const char *text)
{
	fail_msg("%s", text);
}

/* Written as it stands, since a file from a clone need not have come through dacli. */
static void put(const struct workspace *ws, const char *path, const char *keys, const char *body)
{
	const char *text =
		str_format(a, "---\ncreated_by: " AUTHOR "\n%s---\n# Title\n%s\n", keys, body);
	struct err e;

	assert_true(fs_write(workspace_path(ws, "projects/%s.md", path), str_of(text), 0666, &e));
}

static const char *hostile_brief(const struct workspace *ws, unsigned *seed)
{
	const struct task_file file = {"core", TASK_OPEN, 1, "001-work", "work"};
	struct brief brief = {0};
	struct task t;
	struct err e;

	put(ws, "core/tasks/open/001-work", "id: t-1\n", hostile_text(seed));
	put(ws, "core/notes/decisions/a", "", str_format(a, "## Chose\n%s", hostile_text(seed)));
	put(ws, "core/glossary", "origin: external:x\n", hostile_text(seed));
	put(ws, "side/notes/refs/b", "scope: workspace\n", hostile_text(seed));
	put(ws, "core/notes/findings/c", "origin: external:<!--\n", hostile_text(seed));
	put(ws, "core/notes/findings/d", "", hostile_text(seed));
	if (!task_load(ws, &file, &t, &e) || !brief_build(ws, &t, NULL, 0, &brief, &e))
		fail_msg("%s", e.text);
	return brief.markdown;
}

TEST(no_text_leaves_its_quote_in_a_brief)
{
	char *root = str_format(a, "%s/brief-XXXXXX", str_or(getenv("TMPDIR"), "/tmp"));
	struct reporter reporter = {fail_on_message};
	struct workspace ws = {a, &reporter};
	struct err e;

	assert_non_null(mkdtemp(root));
	assert_true(fs_write(str_format(a, "%s/.dacli/config.yml", root), str_of("format: 0\n"),
			     0666, &e));
	assert_true(workspace_open_at(&ws, root, &e));
	put(&ws, "core/project", "", "");
	put(&ws, "side/project", "", "");
	for (unsigned round = 0; round < ROUNDS; round++) {
		unsigned seed = round;
		struct buf prompt = {a};

		buf_puts(&prompt, hostile_brief(&ws, &seed));
		assert_true(prompt_add(&ws, "autonomous_delivery", &(strv){0}, &prompt, &e));

		struct reading r = read_markdown(buf_text(&prompt));
		assert_text(buf_text(&r.headings),
			    "Task: Title|Why|Constraints|Glossary|Lessons from other projects|"
			    "What siblings found|How to work|");
		assert_int_equal(r.quotes.len, 6);
		vec_each (quote, &r.quotes)
			assert_true(strstr(*quote, AUTHOR) || strstr(*quote, "glossary [TAINTED"));
	}
	indexes_close(&ws);
	assert_true(fs_remove_tree(root, &e));
}

TEST(no_text_leaves_a_claim_or_a_message)
{
	for (unsigned round = 0; round < ROUNDS; round++) {
		unsigned seed = round;
		struct message told = {.author = AUTHOR,
				       .text = str_format(a, "a\n%s", hostile_text(&seed))};
		struct reading r = read_markdown(
			str_format(a, "%s\n%s## End\n", markdown_quote(a, hostile_text(&seed)),
				   inbox_text(a, &(message_list){&told, 1})));

		assert_text(buf_text(&r.headings), "End|");
		assert_text(buf_text(&r.outside), "Message for you from " AUTHOR ":");
	}
}

TEST(outside_text_marks_a_document_and_keeps_its_earlier_origin)
{
	struct doc d = doc_new(a);
	const struct object task = {"projects/p/tasks/open/001-a.md", &d};

	doc_set(&d, "origin", "file:a, [b].c");
	doc_append(&d, "# A");
	assert_false(doc_has_marks(&d));
	doc_mark_external(&d, "github:o/n#1");
	doc_mark_external(&d, "github:o/n#1");
	assert_items(doc_sources(&d), "origin:file:a, [b].c|origin:external:github:o/n#1");
	assert_items(object_marks(task),
		     str_format(a, "%s external:github:o/n#1", object_version(task)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_text_leaves_its_quote_in_a_brief),
		cmocka_unit_test(no_text_leaves_a_claim_or_a_message),
		cmocka_unit_test(outside_text_marks_a_document_and_keeps_its_earlier_origin),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
