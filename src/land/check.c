#include "land/check.h"

#include <unistd.h>

#include "base/json.h"
#include "run/attribution.h"
#include "run/remote/remote_check.h"
#include "run/setup.h"

#define EVIDENCE_SECTION "Verification Evidence"

bool check_is_plain(const char *command, struct err *e)
{
	struct str text = str_trim(str_of(command));

	if (text.len < 2 || text.ptr[0] != '`' || text.ptr[text.len - 1] != '`')
		return true;
	return err_set(e, ERR_REFUSED,
		       "the check %s is in backticks, so the shell would run its output; write it "
		       "without them",
		       command);
}

bool check_commit(const struct runner *runner, const struct branch *trunk, const char *commit,
		  const struct check *check, struct check_result *result, struct err *e)
{
	const struct checkout_state state = {commit, trunk->name, trunk,
					     agent_as_person(runner->ws, "dacli", NULL),
					     runner->ws->report};

	return check_is_plain(check->command, e) &&
	       (runner->executor ? remote_check : setup_and_check)(runner, &state, check, result,
								   e);
}

bool check_here(const struct workspace *ws, const struct check *check, struct check_result *result,
		struct err *e)
{
	struct launch_plan plan = {.arena = ws->arena, .unconfined = true};

	strv_extend(ws->arena, &plan.env, (const char *const *)environ);
	return check_is_plain(check->command, e) &&
	       check_run(ws, &plan, &(struct secrets){ws->arena}, check, result, e);
}

void evidence_add(struct task *t, const struct evidence *evidence)
{
	const struct check_result *result = evidence->result;
	struct datum *record = datum_object(t->doc.arena);

	put_text(record, "command", result->command);
	put_int(record, "exit_code", result->exit.code);
	put_int(record, "duration_ms", result->exit.elapsed_ms);
	put_text(record, "artifact_hash", result->digest);
	put_text(record, "verifier", evidence->verifier);
	put_text(record, "branch", evidence->branch);
	put_text(record, "commit_sha", evidence->commit);
	put_text(record, "tree", evidence->tree);
	put_text(record, "reviewer", evidence->reviewer);
	put_text(record, "review_run", evidence->review_run);
	if (evidence->before)
		put_bool(record, "failed_before", !evidence->before->passed);
	if (evidence->build_files.len)
		put_list(record, "build_files", evidence->build_files.items);
	if (evidence->removed_tests.len)
		put_list(record, "removed_tests", evidence->removed_tests.items);
	doc_append_to(&t->doc, EVIDENCE_SECTION, datum_json(t->doc.arena, record));
}

strv evidence_removed_tests(const struct task *t)
{
	struct str rest = str_trim(str_of(doc_section(&t->doc, EVIDENCE_SECTION)));
	const char *newline = rest.len ? memrchr(rest.ptr, '\n', rest.len) : NULL;
	json_auto_t *record = js_parse_object(
		str_slice(rest, newline ? (size_t)(newline - rest.ptr) : 0, rest.len));

	return js_copy_list(t->doc.arena, record, "removed_tests");
}

void evidence_describe(const struct task *t, struct datum *records)
{
	struct str rest = str_of(doc_section(&t->doc, EVIDENCE_SECTION));

	for (struct str line; str_next(&rest, '\n', &line);) {
		json_auto_t *record = js_parse_object(line);

		if (record)
			js_copy_members(t->doc.arena, record, push_object(records));
	}
}
