/* Any file can be read in every way, and an edit to it changes only what it means to. */
#include "fuzz.h"
#include "run/adapter.h"
#include "run/adapter_nested.h"
#include "store/task.h"

static void read_fields(struct arena *a, const struct doc *d)
{
	vec_each (field, &d->fields) {
		const char *key = str_dup(a, field->key);

		doc_get(d, key);
		doc_list(d, key);
		doc_map(d, key);
		doc_link(d, key);
	}
}

static void read_as_runtime(struct arena *a, struct doc d)
{
	struct adapter adapter;
	struct err e;

	adapter_flatten(&d);
	adapter_parse(a, "fuzzed", &d, &adapter, &e);
}

static void edit_as_task(struct arena *a, struct doc d)
{
	struct task t = {.file = {"core", TASK_OPEN, 1, "001-fuzzed", "fuzzed"}};
	struct estimate estimate;
	struct doc reread;
	struct err e;

	task_adopt(&t, d);
	task_description(&t);
	task_estimate(&t, &estimate);
	task_log_entries(&t);

	checkbox_list criteria = task_criteria(&t);
	vec_each (box, &criteria)
		box->ticked = true;
	task_tick(&t, &criteria);
	doc_set(&t.doc, "owner", "a-root");
	task_log(&t, "ticked");

	assert(doc_parse(a, "edited", t.doc.text, &reread, &e));
	task_adopt(&t, reread);

	checkbox_list after = task_criteria(&t);
	assert(after.len == criteria.len && criteria_ticked(&after) == after.len);
	assert(str_equal(task_owner(&t), "a-root"));
}

static void store_as_text(struct arena *a, const char *text)
{
	struct doc d = doc_new_object(a, "n-1", "note", "a-root");
	struct doc reread;
	struct err e;

	doc_set_title(&d, "Title");
	doc_add_prose(&d, "Context", text);
	doc_append_to(&d, "Last", "The end.\n");

	assert(doc_parse(a, "written", d.text, &reread, &e));
	assert(str_equal(doc_section(&reread, "Last"), "The end."));
	vec_each (heading, &reread.headings)
		assert(heading->level > 2 || str_is(heading->title, "Title") ||
		       str_is(heading->title, "Context") || str_is(heading->title, "Last"));
}

void fuzz(struct arena *a, struct str input)
{
	struct doc d;
	struct err e;

	store_as_text(a, input.ptr);
	if (!doc_parse(a, "fuzzed", input, &d, &e))
		return;
	read_fields(a, &d);
	doc_prose(&d);
	doc_require_merged(&d, "fuzzed", &e);
	read_as_runtime(a, d);
	if (doc_parse(a, "fuzzed", input, &d, &e))
		edit_as_task(a, d);
}
