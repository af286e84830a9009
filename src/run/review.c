#include "run/review.h"

#include "base/json.h"
#include "plan/notes.h"
#include "run/record.h"
#include "run/transcript_reader.h"
#include "store/event.h"
#include "store/exposure.h"

#define MARKER "DACLI_REVIEW_RESULT "

enum {
	/* A CLI may print its own closing lines after the agent's last word. */
	TAIL_LINES = 50,
	MAX_FINDINGS = 100,
};

static const char *const VERDICTS[] = {"approve", "request-changes", "inconclusive", NULL};

bool review_vet(const struct launch *launch, bool unconfined, struct err *e)
{
	const struct launch_options *options = &launch->options;
	bool writes = launch->grant == GRANT_RW;

	if (!options->review && (options->pr_number || options->structured_review))
		return err_set(e, ERR_USAGE, "%s is for a review; add --review",
			       options->pr_number ? "--pr-number" : "--structured-review-result");
	if (options->pr && !writes)
		return err_set(e, ERR_REFUSED,
			       "a reader has no change for a pull request; add --grant rw, or "
			       "drop --pr");
	if (!options->structured_review)
		return true;
	if (writes)
		return err_set(e, ERR_REFUSED,
			       "a structured review needs a reviewer that cannot write; use "
			       "--grant ro");
	if (unconfined)
		return err_set(e, ERR_REFUSED,
			       "a structured review needs the sandbox, which --cooperative does "
			       "without; install bubblewrap");
	return true;
}

/* What a result must repeat, as keys and values in turn: who reviewed, how, and exactly what. */
static bool facts_of(const struct run_request *request, strv *facts, struct err *e)
{
	const struct launch *launch = request->launch;
	struct arena *a = request->runner->ws->arena;
	const char *tree;

	*facts = (strv){0};
	if (!request->base)
		return err_set(e, ERR_REFUSED,
			       "there is no commit to review; commit something first");
	if (!git_tree_of(&request->runner->repo, request->base, &tree, e))
		return false;
	strv_extend(a, facts,
		    ARGV("schema", "dacli-review-result/v1", "reviewer", request->worker->actor.id,
			 "grant", grant_names[launch->grant], "runtime", launch->adapter.name,
			 "model", str_or(launch->model, "default"), "commit", request->base, "tree",
			 tree));
	return true;
}

bool review_form(const struct run_request *request, const char **form, struct err *e)
{
	struct arena *a = request->runner->ws->arena;
	struct datum *result = datum_object(a);
	strv facts;

	if (!facts_of(request, &facts, e))
		return false;
	for (size_t i = 0; i < facts.len; i += 2)
		put_text(result, facts.items[i], facts.items[i + 1]);
	put_text(result, "verdict", "VERDICT");
	put_text(result, "summary", "SUMMARY");
	put_array(result, "findings");
	*form = str_format(a, MARKER "%s", datum_json(a, result));
	return true;
}

/* The last one, since a CLI may echo the form in its prompt. */
static const char *find_envelope(struct arena *a, struct str text)
{
	const char *envelope = NULL;

	for (struct str line; str_next(&text, '\n', &line);)
		if (str_starts(str_trim(line), MARKER))
			envelope = str_dup(a, str_trim(line)) + strlen(MARKER);
	return envelope;
}

static bool has_words(const json_t *object, const char *key)
{
	return str_trim(str_of(js_get(object, key))).len > 0;
}

static const char *fault_in_findings(struct arena *a, const json_t *review)
{
	const json_t *findings = json_object_get(review, "findings");
	const char *verdict = js_get(review, "verdict");

	if (!json_is_array(findings) || json_array_size(findings) > MAX_FINDINGS)
		return str_format(a, "findings must be a list of at most %d", MAX_FINDINGS);
	if (str_equal(verdict, "request-changes") && !json_array_size(findings))
		return "it requests changes, but has no finding";
	for (size_t i = 0; i < json_array_size(findings); i++) {
		const json_t *finding = json_array_get(findings, i);
		const char *severity = js_get(finding, "severity");

		if (!has_words(finding, "title") || str_index(note_severity_names, severity) < 0)
			return str_format(a, "finding %zu needs a title, and one severity of %s",
					  i + 1, str_join(a, note_severity_names, ", "));
		if (str_equal(verdict, "approve") && str_equal(severity, "major"))
			return "it approves in spite of a major finding";
	}
	return NULL;
}

/* NULL if there is none. */
static const char *fault_in(struct arena *a, const json_t *review, const strv *facts)
{
	if (!json_is_object(review))
		return "it is not one JSON object on one line";
	for (size_t i = 0; i < facts->len; i += 2)
		if (!str_equal(js_get(review, facts->items[i]), facts->items[i + 1]))
			return str_format(a, "its %s is not %s", facts->items[i],
					  facts->items[i + 1]);
	if (str_index(VERDICTS, js_get(review, "verdict")) < 0)
		return str_format(a, "its verdict is not one of %s", str_join(a, VERDICTS, ", "));
	return has_words(review, "summary") ? fault_in_findings(a, review) : "it has no summary";
}

static const char *text_of(struct arena *a, const json_t *review)
{
	const json_t *findings = json_object_get(review, "findings");
	struct buf text = {a};

	buf_printf(&text, "%s\n", js_get(review, "summary"));
	for (size_t i = 0; i < json_array_size(findings); i++) {
		const json_t *finding = json_array_get(findings, i);

		buf_printf(&text, "%s: %s\n", js_get(finding, "severity"),
			   js_get(finding, "title"));
		if (has_words(finding, "detail"))
			buf_printf(&text, "  %s\n", js_get(finding, "detail"));
	}
	return buf_text(&text);
}

static bool record_review(const struct run_request *request, const json_t *review,
			  struct run_result *result, struct err *e)
{
	struct workspace *ws = request->runner->ws;
	const json_t *findings = json_object_get(review, "findings");
	int pr_number = request->launch->options.pr_number;
	auto_txn struct txn txn = {0};
	struct event event = {
		.kind = REVIEW_EVENT,
		.author = request->worker->actor.id,
		.about = request->task->id,
		.body = str_format(ws->arena, "review: %s at %s\n\n%s", js_get(review, "verdict"),
				   request->base, js_dump(ws->arena, review)),
		.details = ARGV("run", result->id, "pr_number",
				pr_number ? str_format(ws->arena, "%d", pr_number) : NULL),
	};

	if (!txn_begin(ws, &txn, e))
		return false;
	event_append(&txn, &event);
	for (size_t i = 0; i < json_array_size(findings); i++) {
		const json_t *finding = json_array_get(findings, i);

		finding_report(&txn, &(struct note_draft){
					     .project = request->task->file.project,
					     .title = js_get(finding, "title"),
					     .author = event.author,
					     .about = event.about,
					     .body = js_get(finding, "detail"),
					     .severity = js_get(finding, "severity"),
				     });
	}
	result->events += 1 + json_array_size(findings);
	result->review = str_dup(ws->arena, str_of(js_get(review, "verdict")));
	result->review_text = text_of(ws->arena, review);
	return txn_commit(&txn, e);
}

bool review_collect(const struct run_request *request, struct run_result *result, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	auto_arena struct arena scratch = {0};
	struct transcript_page tail;
	strv facts;

	if (!request->launch->options.structured_review)
		return true;
	if (result->outcome == RUN_PARTIAL)
		result->outcome = RUN_FAILED;
	if (result->outcome != RUN_OK)
		return true;

	auto_exposure struct exposure exposure;
	exposure_begin(&exposure, ws, result->id); /* the findings are filed for the agent */
	if (!facts_of(request, &facts, e) ||
	    !transcript_tail(&scratch, record_path(ws, result->id, "transcript.log"), TAIL_LINES,
			     true, &tail, e))
		return false;

	const char *envelope = find_envelope(&scratch, tail.text);
	json_auto_t *review = envelope ? json_loads(envelope, JSON_REJECT_DUPLICATES, NULL) : NULL;
	const char *fault = fault_in(&scratch, review, &facts);
	if (!fault)
		return record_review(request, review, result, e);
	result->outcome = RUN_FAILED;
	result->reason = envelope ? str_format(ws->arena, "returned an invalid review: %s", fault)
				  : "ended without a " MARKER "line";
	return true;
}
