#include "land/verify.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/fs.h"
#include "base/id.h"
#include "base/path.h"
#include "land/criteria.h"
#include "land/lack.h"
#include "land/test_lists.h"
#include "run/record.h"
#include "run/setup.h"

const char broken_trunk_advice[] =
	"If mending that is no part of your task, say so with `dacli task block`.";

struct entrant *chain_last(struct chain chain)
{
	return &chain.entrants[chain.count - 1];
}

const char *chain_names(struct arena *a, struct chain chain)
{
	strv names = {0};

	chain_each (entrant, chain)
		strv_push(a, &names, entrant->task->file.name);
	return strv_summary(a, &names);
}

struct verifier verifier_for(const struct runner *runner)
{
	return (struct verifier){runner, {runner->ws->arena}};
}

static const char *result_key(const struct verifier *v, const char *commit, const char *setup,
			      const char *command)
{
	setup = str_or(setup, "");
	return str_format(v->results.arena, "%s %zu %s %s", str_or(commit, "here"), strlen(setup),
			  setup, command);
}

const struct check_result *verifier_result(const struct verifier *v, const char *commit,
					   const char *setup, const char *command)
{
	return map_get(&v->results, result_key(v, commit, setup, command));
}

enum denials_are {
	NEWS,
	OLD_NEWS, /* or no obstacle, and so not reported */
};

static bool run_once(struct verifier *v, struct chain chain, const char *commit,
		     const struct check *check, enum denials_are denials,
		     const struct check_result **result, struct err *e)
{
	const struct workspace *ws = v->runner->ws;
	struct check_result *fresh = arena_new(ws->arena, struct check_result);

	*result = verifier_result(v, commit, check->setup, check->command);
	if (*result)
		return true;
	if (!check_commit(v->runner, &chain.entrants->candidate.trunk, commit, check, fresh, e))
		return false;
	report_step(ws->report, "%s: `%s` %s (%s)", fresh->in_setup ? "setup" : check->phase,
		    fresh->command, fresh->passed ? "passed" : "failed",
		    fresh->passed ? duration_format(ws->arena, fresh->exit.elapsed_ms)
				  : check_ending(ws->arena, fresh));
	if (denials == NEWS)
		denials_report(ws, &fresh->denials);
	map_put(&v->results, result_key(v, commit, check->setup, check->command), fresh);
	*result = fresh;
	return true;
}

/* *failed is the first check that fails, or NULL. `kind` has the phase and the log. */
static bool run_all(struct verifier *v, struct chain chain, const char *commit, struct check kind,
		    const struct check_result **failed, struct err *e)
{
	for (struct entrant *entrant = chain_last(chain); entrant >= chain.entrants; entrant--) {
		vec_each (command, &entrant->standard->rules.checks) {
			kind.command = *command;
			kind.setup = entrant->standard->rules.setup;
			kind.timeout_s = entrant->standard->timeout_s;
			if (!run_once(v, chain, commit, &kind, NEWS, failed, e))
				return false;
			if (!(*failed)->passed)
				return true;
		}
	}
	*failed = NULL;
	return true;
}

/* With the record of the run whose work it is, if that is still there. */
static const char *log_path(const struct workspace *ws, const char *run)
{
	return id_is_ulid(str_of(run)) && fs_is_dir(record_path(ws, run, ""))
		       ? record_path(ws, run, "check.log")
		       : NULL;
}

/* Fails if it is not the chain that broke the setup command. */
static bool setup_passes_on_trunk(struct verifier *v, struct chain chain, const char *setup,
				  struct err *e)
{
	const struct check check = setup_as_check(v->runner->ws, setup);
	const struct check_result *result;

	return run_once(v, chain, chain.entrants->candidate.trunk.commit, &check, NEWS, &result,
			e) &&
	       (result->passed || setup_fails_on_trunk(v->runner->ws, result, e));
}

/* Holds a digest of each result's key, so that a torn write can match nothing. */
static const char *last_passes_path(const struct verifier *v)
{
	return workspace_path(v->runner->ws, "build/last-passes");
}

static void recall_pass(struct verifier *v, const char *key)
{
	static const struct check_result PASSED = {.passed = true};
	const char *passes = fs_peek(v->results.arena, last_passes_path(v));

	if (passes && !map_get(&v->results, key) &&
	    strstr(passes, digest_of(v->results.arena, str_of(key))))
		map_put(&v->results, key, (void *)&PASSED);
}

static bool run_before(struct verifier *v, struct chain chain, const struct standard *standard,
		       const char *command, const struct check_result **result, struct err *e)
{
	const char *base = chain.entrants->candidate.trunk.commit;
	const struct check check = {command, standard->timeout_s, "before the change",
				    .setup = standard->rules.setup};

	recall_pass(v, result_key(v, base, check.setup, command));
	return run_once(v, chain, base, &check, OLD_NEWS, result, e);
}

/* A task's own check is meant to fail on trunk, and any other to pass there. */
static bool is_shared_check(const struct standard *standard, const struct check_result *result)
{
	return !result->in_setup && !str_equal(result->command, standard->task_check);
}

static bool may_be_trunks_fault(struct arena *a, const struct standard *standard,
				const struct check_result *failed)
{
	return lack_of(a, failed) || is_shared_check(standard, failed);
}

static bool is_worth_trying_on_trunk(struct arena *a, const struct entrant *entrant,
				     const struct check_result *failed)
{
	return may_be_trunks_fault(a, entrant->standard, failed) ||
	       (entrant->is_last_try && !failed->in_setup &&
		failed->exit.ending == ENDED_BY_ITSELF);
}

/* Only a check of its own, which passes, shows that mending trunk is not the task. */
static void blame_trunk(const struct verifier *v, const struct entrant *entrant,
			const struct check_result *failed, const struct check_result *on_trunk,
			struct verdict *verdict)
{
	struct arena *a = v->runner->ws->arena;
	const struct standard *standard = entrant->standard;
	const struct check_result *own = verifier_result(v, entrant->commit, standard->rules.setup,
							 str_or(standard->task_check, ""));
	bool is_alike = fail_alike(a, failed, on_trunk);

	if (!is_shared_check(standard, on_trunk) && !(entrant->is_last_try && is_alike))
		return;
	verdict->summary = str_format(a, "%s, and fails on trunk too", verdict->summary);
	if (own && own->passed && is_alike)
		verdict->advice = broken_trunk_advice;
}

/* Fails if the check lacks the operator's packages on trunk too, which no turn could mend. */
static bool compare_with_trunk(struct verifier *v, struct chain chain,
			       const struct check_result *failed, struct verdict *verdict,
			       struct err *e)
{
	const struct check_result *result;

	if (!run_before(v, chain, chain.entrants->standard, failed->command, &result, e))
		return false;
	lack_explain(chain.entrants, failed, result, verdict);
	if (!result->passed && verdict->advice != lack_advice)
		blame_trunk(v, chain.entrants, failed, result, verdict);

	const struct denial *lack = denials_not_included(&result->denials);
	return !lack ||
	       !may_be_trunks_fault(v->runner->ws->arena, chain.entrants->standard, failed) ||
	       err_set(e, ERR_FAILED,
		       "the check `%.500s` needs %s, which a clean checkout lacks; run "
		       "`%s`, or have the check install it",
		       failed->command, lack->subject, lack->remedy);
}

static struct verdict verdict_on(struct arena *a, const struct check_result *failed)
{
	const char *target = lack_of_target(a, failed);

	return (struct verdict){VERDICT_REJECTED,
				str_format(a, "the %s %s failed (%s)%s%s",
					   failed->in_setup ? "setup command" : "check",
					   markdown_code(a, failed->command),
					   check_ending(a, failed), target ? LACKS_TARGET : "",
					   target ? markdown_code(a, target) : ""),
				"Fix the cause.", failed->excerpt};
}

/* Each of these leaves the verdict as it is when it has no objection. */
static bool judge_checks(struct verifier *v, struct chain chain, struct verdict *verdict,
			 struct err *e)
{
	const struct workspace *ws = v->runner->ws;
	const struct entrant *last = chain_last(chain);
	const struct check kind = {.phase = "check", .log = log_path(ws, last->author.run)};
	const struct check_result *failed;

	if (!run_all(v, chain, last->commit, kind, &failed, e) ||
	    (failed && failed->in_setup && !setup_passes_on_trunk(v, chain, failed->command, e)))
		return false;
	if (!failed)
		return true;
	*verdict = verdict_on(ws->arena, failed);
	return chain.count > 1 || !is_worth_trying_on_trunk(ws->arena, last, failed) ||
	       compare_with_trunk(v, chain, failed, verdict, e);
}

static void judge_criteria(struct arena *a, const struct entrant *entrant, struct verdict *verdict)
{
	if (entrant->unattested.len)
		*verdict = (struct verdict){VERDICT_REJECTED,
					    str_format(a, "%snobody has attested criterion %s",
						       entrant->standard->rules.checks.len
							       ? "the checks pass, but "
							       : "",
						       strv_summary(a, &entrant->unattested)),
					    criteria_advice};
}

static void judge_screening(struct arena *a, const struct entrant *entrant, struct verdict *verdict)
{
	const strv *protected_paths = &entrant->goalposts.protected_paths;

	if (protected_paths->len)
		*verdict = (struct verdict){VERDICT_HELD,
					    str_format(a, "it changes the protected %s",
						       strv_summary(a, protected_paths))};
	if (!entrant->reviewer) /* who may yet attest them */
		judge_criteria(a, entrant, verdict);
}

static void warn_of_removed_tests(const struct workspace *ws, const struct entrant *entrant)
{
	const strv removed = tests_removed(ws->arena, &entrant->goalposts.tests);

	if (removed.len)
		report_warning(ws->report, "%s deletes or moves the test %s",
			       entrant->task->file.name, strv_summary(ws->arena, &removed));
}

static bool run_reverting(struct verifier *v, struct chain chain, const file_change_list *changes,
			  const char *phase, const struct check_result **failed, struct err *e)
{
	const struct runner *runner = v->runner;
	const char *index =
		path_join(runner->ws->arena, runner->slot.checkout.dir, "scratch-index");
	const struct entrant *last = chain_last(chain);
	const char *tree;
	const char *commit;

	return git_tree_reverting(&runner->repo, last->candidate.tree, changes, index, &tree, e) &&
	       candidate_commit(runner, &last->candidate, tree, &last->author, &commit, e) &&
	       run_all(v, chain, commit, (struct check){.phase = phase}, failed, e);
}

/* Whether the chain still passes when the tests that it altered are put back. */
static bool judge_tests(struct verifier *v, struct chain chain, struct verdict *verdict,
			struct err *e)
{
	const struct runner *runner = v->runner;
	struct arena *a = runner->ws->arena;
	const struct entrant *last = chain_last(chain);
	const struct check_result *failed;
	file_change_list tests = {0};

	/* Of two changes to one file the later in this list counts, and it must be the older. */
	for (const struct entrant *entrant = last; entrant >= chain.entrants; entrant--)
		vec_each (change, &entrant->goalposts.tests)
			vec_push(a, &tests, *change);
	if (!tests.len)
		return true;
	if (!run_reverting(v, chain, &tests, "with trunk's tests", &failed, e))
		return false;

	strv paths = changed_paths(a, &tests);
	/* A new test may need a new fixture. In a batch, one branch's new tests bind the next. */
	if (failed && chain.count == 1 && last->goalposts.new_tests.len) {
		vec_each (change, &last->goalposts.new_tests)
			vec_push(a, &tests, *change);
		if (!run_reverting(v, chain, &tests, "with only trunk's tests", &failed, e))
			return false;
	}
	if (failed)
		*verdict = (struct verdict){
			VERDICT_HELD, str_format(a, "it passes only with its own changes to %s",
						 strv_summary(a, &paths))};
	else
		chain_each (entrant, chain)
			warn_of_removed_tests(runner->ws, entrant);
	return true;
}

bool verify_chain(struct verifier *v, struct chain chain, struct verdict *verdict, struct err *e)
{
	*verdict = chain.entrants->objection;
	if (verdict->kind)
		return true;
	verdict->kind = VERDICT_PASSED;
	if (!judge_checks(v, chain, verdict, e))
		return false;
	if (verdict->kind == VERDICT_PASSED)
		judge_screening(v->runner->ws->arena, chain.entrants, verdict);
	return verdict->kind != VERDICT_PASSED || judge_tests(v, chain, verdict, e);
}

void verifier_remember(const struct verifier *v, struct chain chain)
{
	struct arena *a = v->results.arena;
	struct buf lines = {a};
	struct err only_slower;

	chain_each (entrant, chain)
		vec_each (command, &entrant->standard->rules.checks) {
			const char *key = result_key(v, chain_last(chain)->commit,
						     entrant->standard->rules.setup, *command);

			buf_printf(&lines, "%s\n", digest_of(a, str_of(key)));
		}
	fs_write(last_passes_path(v), buf_str(&lines), 0666, &only_slower);
}

bool verify_without_chain(struct verifier *v, struct chain chain, struct err *e)
{
	chain_each (entrant, chain) {
		const struct standard *standard = entrant->standard;
		const struct check_result *result;

		if (standard->task_check &&
		    !run_before(v, chain, standard, standard->task_check, &result, e))
			return false;
	}
	return true;
}

bool verify_criteria(const struct verifier *v, struct entrant *entrant, struct verdict *verdict,
		     struct err *e)
{
	if (!screen_criteria(v->runner, entrant, e))
		return false;
	judge_criteria(v->runner->ws->arena, entrant, verdict);
	return true;
}

bool verify_reading(struct verifier *v, struct entrant *entrant, struct verdict *verdict,
		    struct err *e)
{
	entrant->commit = entrant->candidate.trunk.commit;
	return screen_criteria(v->runner, entrant, e) &&
	       verify_chain(v, (struct chain){entrant, 1}, verdict, e);
}

bool verify_here(struct verifier *v, const struct standard *standard, struct verdict *verdict,
		 struct err *e)
{
	const struct workspace *ws = v->runner->ws;

	*verdict = (struct verdict){VERDICT_PASSED};
	vec_each (command, &standard->rules.checks) {
		struct check_result *result = arena_new(ws->arena, struct check_result);

		if (!check_here(ws, &(struct check){*command, standard->timeout_s, "check"}, result,
				e))
			return false;
		map_put(&v->results, result_key(v, NULL, standard->rules.setup, *command), result);
		if (!result->passed)
			*verdict = verdict_on(ws->arena, result);
	}
	return true;
}
