#include "flow/terms.h"

#include <ctype.h>

#include "base/path.h"
#include "flow/reviewer.h"
#include "flow/stage.h"
#include "land/check.h"
#include "land/detect.h"
#include "land/notify.h"
#include "land/scope.h"
#include "plan/projects.h"
#include "plan/task_create.h"
#include "plan/task_edit.h"
#include "plan/task_status.h"
#include "run/launchers.h"
#include "store/clearance.h"
#include "store/config.h"
#include "store/value.h"

strv stored_checks(const struct task *t, const struct project *project)
{
	const char *const commands[] = {doc_get(&t->doc, "verify"),
					doc_get(&t->doc, EXTRA_CHECK_KEY),
					project ? doc_get(&project->doc, "verify") : NULL};
	strv checks = {0};

	for (size_t i = 0; i < COUNT_OF(commands); i++)
		if (commands[i])
			strv_push_unique(t->doc.arena, &checks, commands[i]);
	return checks;
}

/* A task's number may be typed as #1 elsewhere, but here that starts a comment. */
static bool hides_a_number(struct str text)
{
	for (struct str line; str_next(&text, '\n', &line);) {
		struct str whole = str_trim(line);
		struct str comment =
			str_trim(str_slice(whole, value_without_comment(line).len, whole.len));

		if (comment.len > 1 && isdigit((unsigned char)comment.ptr[1]))
			return true;
	}
	return false;
}

static bool refuse_hidden_dependency(const struct doc *d, const char *path, struct err *e)
{
	vec_each (field, &d->fields)
		if (str_is(field->key, "depends_on") &&
		    (hides_a_number(field->raw) || hides_a_number(field->block)))
			return err_set(e, ERR_REFUSED,
				       "%s has a # in `depends_on:`, which starts a comment; write "
				       "the number alone",
				       path);
	return true;
}

bool terms_are_well_spelt(const struct task *t, const struct project *project, struct err *e)
{
	struct arena *a = t->doc.arena;
	const char *path = path_join(a, WORKSPACE_DIR, task_file_path(a, &t->file));
	strv checks = stored_checks(t, project);

	vec_each (check, &checks)
		if (!check_is_plain(*check, e))
			return false;
	return doc_refuse_key(&t->doc, path, "claim", "claims", e) &&
	       doc_refuse_key(&t->doc, path, "depends-on", "depends_on", e) &&
	       refuse_hidden_dependency(&t->doc, path, e) &&
	       doc_refuse_key(&project->doc,
			      path_join(a, WORKSPACE_DIR, project_path(a, project->slug)),
			      "protect", "protected", e);
}

static bool settle_checks(struct job *job, const char *trunk_commit, struct err *e)
{
	const char *given = job->options->verify;
	const char *own = doc_get(&job->task.doc, "verify");
	const char *detected = NULL;
	struct task *t = &job->task;

	if (given && own && !job->options->named)
		doc_set(&t->doc, EXTRA_CHECK_KEY, str_equal(given, own) ? NULL : given);
	else if (given && !str_equal(given, own))
		task_replace_check(t, given, "given");
	if (!stored_checks(t, &job->project).len &&
	    !detect_check(&job->runner->repo, trunk_commit, &detected, e))
		return false;
	if (detected)
		task_replace_check(t, detected, "detected");
	job->detected_check = detected;
	return true;
}

static bool settle_review(struct job *job, struct err *e)
{
	const char *given = job->options->review;
	const struct actor *caller = job->runner->caller;
	const char *owner = task_owner(&job->task);

	if (str_equal(given, REVIEWER_NONE)) {
		if (!job->options->named || !actor_may_change(caller, owner))
			return err_set(e, ERR_REFUSED,
				       "only its owner can waive the review of %s, by naming it "
				       "with --task",
				       job->task.file.name);
		signoff_require(&job->task, NULL, caller);
	} else if (given) {
		signoff_require(&job->task, given, caller);
	}
	return true;
}

void terms_complete(const struct runner *runner, const struct task *t,
		    const struct project *project, int timeout_s, struct standard *standard)
{
	const struct workspace *ws = runner->ws;
	const char *top = str_or(runner->repo.root, ws->root);
	struct arena *a = t->doc.arena;

	standard->rules.setup = project_setup(project);
	standard->rules.protected_globs = doc_list(&project->doc, "protected");
	strv_extend(a, &standard->rules.protected_globs, notify_scripts(ws, project, top).items);
	strv_extend(a, &standard->rules.protected_globs, launcher_scripts(ws, top, a).items);
	if (!str_equal(doc_get(&t->doc, "verify"), doc_get(&project->doc, "verify")))
		standard->task_check = doc_get(&t->doc, "verify");
	standard->approved = doc_get(&t->doc, APPROVED_KEY);
	standard->timeout_s = timeout_s ? timeout_s : config_number(ws, CONFIG_CHECK_TIMEOUT);
}

/* Work that is already there is held to the claims that `merge` would hold it to. */
static bool settle_claims(struct job *job, const struct branch *trunk, const struct branch *branch,
			  struct err *e)
{
	const struct launch_options *launch = &job->options->launch;
	const struct runner *runner = job->runner;
	strv *claims = &job->standard.rules.claims;
	strv scope;

	if (!launch_claims(launch, &job->task, claims, e))
		return false;
	if (launch->claims.len || !branch->commit)
		return true;
	if (!scope_of_branch(runner->ws, &runner->repo, &job->task, trunk, branch, &scope, e))
		return false;
	/* As a claim, "." would keep every other task from running beside this one. */
	if (!strv_has(&scope, "."))
		*claims = scope;
	return true;
}

static bool settle(struct job *job, struct txn *txn, const struct branch *trunk,
		   const struct branch *branch, struct err *e)
{
	const struct job_options *options = job->options;
	struct standard *standard = &job->standard;
	struct task *t = &job->task;

	if (!settle_claims(job, trunk, branch, e) ||
	    (!job_only_reads(job) && !settle_checks(job, trunk->commit, e)) ||
	    !terms_are_well_spelt(t, &job->project, e) || !settle_review(job, e))
		return false;
	if (options->launch.claims.len && options->named && !job_only_reads(job))
		doc_set_list(&t->doc, "claims", standard->rules.claims.items);
	/* The project's check guards changes, and a reader makes none. */
	standard->rules.checks = stored_checks(t, job_only_reads(job) ? NULL : &job->project);
	if (task_add_criteria(t, &options->criteria) &&
	    !task_void_done(txn, job->runner->caller, t, e))
		return false;
	if (standard->rules.checks.len && !task_criteria(t).len) {
		strv implied = {0};

		strv_push(t->doc.arena, &implied,
			  criterion_for_check(t->doc.arena, standard->rules.checks.items[0]));
		task_add_criteria(t, &implied);
	}

	terms_complete(job->runner, t, &job->project, options->launch.timeout_s, standard);
	return true;
}

/* A review holds for one version of a text, and a criterion that is added here makes another. */
bool terms_settle(struct job *job, struct txn *txn, const struct branch *trunk,
		  const struct branch *branch, struct err *e)
{
	struct lineage lineage = {txn->ws};
	struct task *t = &job->task;
	const struct object object = {task_file_path(txn->ws->arena, &t->file), &t->doc};
	bool was_clear = !lineage_open_marks(&lineage, object).len;

	if (!settle(job, txn, trunk, branch, e))
		return false;

	const strv open = lineage_open_marks(&lineage, object);
	if (was_clear && open.len)
		clearance_append(txn, object, &open, "Reviewed before dacli added its criteria",
				 &(struct event){.author = job->runner->caller->id});
	return true;
}
