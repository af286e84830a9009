#include "land/verify.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/id.h"
#include "base/path.h"
#include "plan/proposal.h"
#include "plan/wording.h"
#include "run/attribution.h"
#include "run/fence.h"
#include "run/record.h"

struct judging {
	const struct runner *runner;
	struct task *task;
	const struct standard *standard;
	const struct candidate *candidate;
	struct verdict *verdict;
	struct lease author;
	struct arena *arena;
};

/* A stage returns false on an error, and leaves the verdict as passed if it has no objection. */
typedef bool stage(struct judging *j, struct err *e);

static bool object(struct judging *j, enum verdict_kind kind, const char *summary,
		   const char *advice)
{
	j->verdict->kind = kind;
	j->verdict->summary = summary;
	j->verdict->advice = advice;
	return true;
}

/* Whether the words around a quoted check say no more than that it passes. */
static bool only_says_it_passes(struct arena *a, const char *before, const char *after)
{
	static const char *const PASSING[] = {
		"0",	   "zero",  "exit",    "exits",	  "code",     "status",	      "return",
		"returns", "pass",  "passes",  "succeed", "succeeds", "successfully", "green",
		"run",	   "runs",  "running", "clean",	  "cleanly",  "still",	      "must",
		"should",  "check", "command", NULL};
	strv words = wording_keywords(a, str_format(a, "%s %s", before, after), SIZE_MAX);

	vec_each (word, &words)
		if (str_index(PASSING, *word) < 0)
			return false;
	return true;
}

const char *check_for_criterion(const strv *checks, const char *criterion)
{
	auto_arena struct arena scratch = {0};

	vec_each (check, checks) {
		const char *quoted = markdown_code(&scratch, *check);
		const char *at = strstr(criterion, quoted);

		if (at &&
		    only_says_it_passes(
			    &scratch,
			    str_dup(&scratch, (struct str){criterion, (size_t)(at - criterion)}),
			    at + strlen(quoted)))
			return *check;
	}
	return NULL;
}

static bool judge_merge(struct judging *j, struct err *e)
{
	const struct candidate *c = j->candidate;
	strv conflicts = c->conflicts;

	if (candidate_is_empty(c))
		return object(
			j, VERDICT_REJECTED, "nothing changed",
			"No file differs from trunk. Make the change that the task asks for.");
	if (!conflicts.len &&
	    !git_added_markers(&j->runner->repo, c->trunk.commit, c->tree, &conflicts, e))
		return false;
	return !conflicts.len ||
	       object(j, VERDICT_REJECTED, candidate_conflicts_text(j->arena, c, &conflicts),
		      candidate_conflicts_advice);
}

static bool judge_fence(struct judging *j, struct err *e)
{
	strv violations;

	if (!fence_violations(&j->runner->repo, &j->candidate->changes, &j->standard->rules.claims,
			      &violations, e))
		return false;
	return !violations.len ||
	       object(j, VERDICT_REJECTED,
		      str_format(j->arena, "it changes %s", strv_summary(j->arena, &violations)),
		      "Only the claimed paths may differ from trunk.");
}

static bool run_check(const struct judging *j, const char *commit, const struct check *check,
		      struct check_result *result, struct err *e)
{
	if (!check_commit(j->runner, &j->candidate->trunk, commit, check, result, e))
		return false;
	report_step(j->runner->ws->report, "%s: `%s` %s (%s)", check->phase, check->command,
		    result->passed ? "passed" : "failed",
		    result->passed ? duration_format(j->arena, result->exit.elapsed_ms)
				   : check_ending(j->arena, result));
	denials_report(j->runner->ws, &result->denials);
	return true;
}

/* With the record of the run whose work it is, if that is still there. */
static const char *log_path(const struct judging *j)
{
	const struct workspace *ws = j->runner->ws;
	const char *run = j->author.run;

	return id_is_ulid(str_of(run)) && fs_is_dir(record_path(ws, run, ""))
		       ? record_path(ws, run, "check.log")
		       : NULL;
}

static bool make_commit(struct judging *j, struct err *e)
{
	const struct candidate *c = j->candidate;

	if (!j->standard->rules.checks.len)
		return object(j, VERDICT_UNCHECKED, "there is no check to verify it with", NULL);
	return attribution_read(j->runner->ws, &j->runner->repo, c->trunk.commit, c->branch.commit,
				&j->author, e) &&
	       candidate_commit(j->runner, c, c->tree, &j->author, &j->verdict->commit, e);
}

static bool judge_checks(struct judging *j, struct err *e)
{
	struct verdict *verdict = j->verdict;

	vec_each (command, &j->standard->rules.checks) {
		const struct check check = {*command, j->standard->timeout_s, "check", log_path(j)};
		struct check_result result;

		if (!run_check(j, verdict->commit, &check, &result, e))
			return false;
		if (!result.passed) {
			verdict->output = result.excerpt;
			return object(j, VERDICT_REJECTED,
				      str_format(j->arena, "the check %s failed (%s)",
						 markdown_code(j->arena, *command),
						 check_ending(j->arena, &result)),
				      "Fix the cause.");
		}
		vec_push(j->arena, &verdict->checks, result);
	}
	return true;
}

const char criteria_advice[] =
	"Make sure that each holds, then run `dacli task check --n <number>` for it.";

bool criteria_unattested(const struct workspace *ws, struct task *t, const strv *checks, strv *open,
			 struct err *e)
{
	event_list attestations;

	*open = (strv){0};
	if (!task_load(ws, &t->file, t, e) || !attestations_load(ws, t, &attestations, e))
		return false;

	checkbox_list criteria = task_criteria(t);
	vec_each (criterion, &criteria)
		if (!criterion->ticked && !check_for_criterion(checks, criterion->text) &&
		    !attester_of(&attestations, criterion->text))
			strv_push(ws->arena, open,
				  str_format(ws->arena, "%td (%s)", criterion - criteria.items + 1,
					     criterion->text));
	return true;
}

static bool judge_criteria(struct judging *j, struct err *e)
{
	const strv *checks = &j->standard->rules.checks;
	strv open;

	if (!criteria_unattested(j->runner->ws, j->task, checks, &open, e))
		return false;
	return !open.len || object(j, VERDICT_REJECTED,
				   str_format(j->arena, "%snobody has attested criterion %s",
					      j->verdict->checks.len ? "the checks pass, but " : "",
					      strv_summary(j->arena, &open)),
				   criteria_advice);
}

/* Whether the change still passes when the tests that it altered are put back. */
static bool passes_old_tests(const struct judging *j, const file_change_list *tests, bool *passes,
			     struct err *e)
{
	const struct runner *runner = j->runner;
	const char *index = path_join(j->arena, runner->slot.checkout.dir, "scratch-index");
	const char *tree;
	const char *commit;

	if (!git_tree_reverting(&runner->repo, j->candidate->tree, tests, index, &tree, e) ||
	    !candidate_commit(runner, j->candidate, tree, &j->author, &commit, e))
		return false;
	*passes = true;
	vec_each (command, &j->standard->rules.checks) {
		const struct check check = {*command, j->standard->timeout_s, "with trunk's tests"};
		struct check_result result;

		if (*passes && !run_check(j, commit, &check, &result, e))
			return false;
		*passes = *passes && result.passed;
	}
	return true;
}

static bool judge_goalposts(struct judging *j, struct err *e)
{
	const struct candidate *c = j->candidate;
	struct goalposts found;
	bool passes = true;

	if (!goalposts_find(&j->runner->repo, c->trunk.commit, j->verdict->commit, &c->changes,
			    &j->standard->rules, &found, e))
		return false;
	j->verdict->build_files = found.build_files;
	if (str_equal(j->standard->approved, c->branch.commit))
		return true;
	if (found.protected_paths.len)
		return object(j, VERDICT_HELD,
			      str_format(j->arena, "it changes the protected %s",
					 strv_summary(j->arena, &found.protected_paths)),
			      NULL);
	if (found.tests.len && !passes_old_tests(j, &found.tests, &passes, e))
		return false;

	strv tests = changed_paths(j->arena, &found.tests);
	return passes || object(j, VERDICT_HELD,
				str_format(j->arena, "it passes only with its own changes to %s",
					   strv_summary(j->arena, &tests)),
				NULL);
}

static bool pass_through(stage *const *stages, struct judging j, struct err *e)
{
	j.arena = j.runner->ws->arena;
	j.author = (struct lease){
		.task = j.task->file.name, .title = j.task->title, .agent = j.runner->caller->id};
	for (; *stages && j.verdict->kind == VERDICT_PASSED; stages++)
		if (!(*stages)(&j, e))
			return false;
	return true;
}

bool verify_candidate(const struct runner *runner, struct task *t, const struct standard *standard,
		      const struct candidate *c, struct verdict *verdict, struct err *e)
{
	static stage *const STAGES[] = {judge_merge,	judge_fence,	 make_commit, judge_checks,
					judge_criteria, judge_goalposts, NULL};

	*verdict = (struct verdict){.kind = VERDICT_PASSED};
	return pass_through(STAGES, (struct judging){runner, t, standard, c, verdict}, e);
}

bool verify_reading(const struct runner *runner, struct task *t, const struct standard *standard,
		    const struct candidate *c, struct verdict *verdict, struct err *e)
{
	static stage *const STAGES[] = {judge_checks, judge_criteria, NULL};

	*verdict = (struct verdict){.kind = VERDICT_PASSED, .commit = c->trunk.commit};
	return pass_through(STAGES, (struct judging){runner, t, standard, c, verdict}, e);
}
