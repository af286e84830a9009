#include "github/rollup.h"

struct entry {
	struct pull_check check;
	long long workflow, suite;
	const char *event, *started, *ended;
	bool was_skipped;
};

static enum check_state state_of_check(const json_t *node)
{
	const char *word = str_or(js_get(node, "conclusion"), js_get(node, "state"));
	const char *status = js_get(node, "status");

	if (!word || (status && !str_equal(status, "COMPLETED")) ||
	    str_index(ARGV("PENDING", "EXPECTED"), word) >= 0)
		return CHECK_PENDING;
	if (str_index(ARGV("SUCCESS", "NEUTRAL", "SKIPPED"), word) >= 0)
		return CHECK_PASSED;
	return str_index(ARGV("FAILURE", "ERROR", "TIMED_OUT"), word) >= 0 ? CHECK_FAILED
									   : CHECK_STOPPED;
}

static struct entry entry_of(struct arena *a, const json_t *node)
{
	const json_t *suite = json_object_get(node, "checkSuite");
	const json_t *run = json_object_get(suite, "workflowRun");

	return (struct entry){
		.check =
			{
				.name = str_or(js_copy(a, node, "name"),
					       str_or(js_copy(a, node, "context"), "?")),
				.description = js_copy(a, node, "description"),
				.id = js_get_int(node, "databaseId"),
				.app = js_get_int(json_object_get(suite, "app"), "databaseId"),
				.state = state_of_check(node),
				.is_job = json_is_object(run),
			},
		.workflow = js_get_int(json_object_get(run, "workflow"), "databaseId"),
		.suite = js_get_int(suite, "databaseId"),
		.event = js_get(run, "event"),
		.started = js_get(node, "startedAt"),
		.ended = js_get(node, "completedAt"),
		.was_skipped = str_equal(js_get(node, "conclusion"), "SKIPPED"),
	};
}

static bool share_a_run(const struct entry *x, const struct entry *y)
{
	return x->check.is_job && x->suite == y->suite;
}

/* Two jobs of one run can have the same name. A second attempt starts after the first has ended. */
static bool replaces(const struct entry *later, const struct entry *earlier)
{
	if (later->check.id <= earlier->check.id || later->check.app != earlier->check.app ||
	    later->workflow != earlier->workflow || !str_equal(later->event, earlier->event) ||
	    !str_equal(later->check.name, earlier->check.name))
		return false;
	return !share_a_run(later, earlier) ||
	       (earlier->ended && !later->was_skipped &&
		(!later->started || strcmp(later->started, earlier->ended) >= 0));
}

/* A job that needs another is not listed until that one has ended. */
static const char *running_workflow(struct arena *a, const json_t *node)
{
	const json_t *suite = json_object_get(node, "checkSuite");

	return str_equal(js_get(suite, "status"), "COMPLETED")
		       ? NULL
		       : js_copy(a, js_dig(suite, ARGV("workflowRun", "workflow")), "name");
}

void rollup_read(struct arena *a, const json_t *nodes, struct pull *pull)
{
	VEC(struct entry) entries = {0};

	for (size_t i = 0; i < json_array_size(nodes); i++) {
		const json_t *node = json_array_get(nodes, i);

		vec_push(a, &entries, entry_of(a, node));
		pull->running = str_or(pull->running, running_workflow(a, node));
	}
	vec_each (entry, &entries) {
		const struct entry *successor = NULL;

		vec_each (other, &entries)
			if (replaces(other, entry))
				successor = other;
		if (!successor)
			vec_push(a, &pull->checks, entry->check);
		else if (share_a_run(successor, entry) && entry->check.state != CHECK_PASSED)
			pull->presumes_retry = true;
	}
}
