#include "flow/endorsement.h"

#include "base/digest.h"
#include "base/id.h"
#include "base/json.h"
#include "git/history.h"
#include "git/objects.h"
#include "plan/proposal.h"
#include "run/record.h"
#include "store/event_query.h"

/* Of the words only: the boxes may be ticked meanwhile. */
static const char *checklist_digest(const struct task *t)
{
	checkbox_list criteria = task_criteria(t);
	struct buf words = {t->doc.arena};

	vec_each (criterion, &criteria)
		buf_printf(&words, "%s\n", criterion->text);
	return digest_of(words.arena, buf_str(&words));
}

/* The task's branch, or trunk if it has none. */
static bool find_subject(struct runner *runner, const struct task *t, struct branch *subject,
			 struct err *e)
{
	const struct workspace *ws = runner->ws;
	struct project project;

	return repo_open(ws->arena, ws->root, &runner->repo, e) &&
	       task_branch_name(ws, t, &subject->name, e) &&
	       branches_read(&runner->repo, BRANCHES(subject), e) &&
	       (subject->commit || (project_load(ws, t->file.project, &project, e) &&
				    runner_find_trunk(runner, &project, subject, e)));
}

static bool require_in_view(struct runner *runner, const struct task *t, struct branch *subject,
			    struct err *e)
{
	bool seen;

	if (!runner->parent || runner->caller->grant != GRANT_RO ||
	    !str_equal(runner->caller->task_id, t->id))
		return err_set(e, ERR_REFUSED,
			       "only a read-only agent in a run on %s can propose this; start one "
			       "with `dacli spawn --task %s --review`",
			       t->file.name, task_ref(t));
	if (!task_criteria(t).len)
		return err_set(e, ERR_REFUSED, "%s has no criteria; ask its owner for some",
			       t->file.name);
	return find_subject(runner, t, subject, e) &&
	       git_is_ancestor(&runner->repo, subject->commit, runner->parent->base, &seen, e) &&
	       (seen || err_set(e, ERR_REFUSED,
				"your checkout lacks the latest of %s; say so, and end your run",
				subject->name));
}

bool endorsement_propose(struct runner *runner, const struct caller_shell *shell,
			 const struct task *t, const char *verify, struct datum *described,
			 struct err *e)
{
	struct workspace *ws = runner->ws;
	struct datum *bound = datum_object(ws->arena);
	auto_txn struct txn txn = {0};
	struct branch subject;
	int code = 0;

	if (!require_in_view(runner, t, &subject, e) ||
	    (!ws->dry_run && !shell->execute(shell, shell->root, verify, &code, e)))
		return false;
	if (code)
		return err_set(e, ERR_FAILED,
			       "`%s` failed (exit %d), so nothing was proposed; report that with "
			       "`dacli note add finding`",
			       verify, code);
	put_text(bound, "task", t->id);
	put_text(bound, "reviewer", runner->caller->id);
	put_text(bound, "runtime", runner->parent->runtime);
	put_text(bound, "run", runner->parent->run);
	put_text(bound, "branch", subject.name);
	put_text(bound, "commit", subject.commit);
	put_text(bound, "tree", subject.tree);
	put_text(bound, "checklist", checklist_digest(t));
	put_text(bound, "verify", verify);
	if (!txn_begin(ws, &txn, e))
		return false;

	struct event event =
		propose_acceptance(&txn, runner->caller, t, datum_json(ws->arena, bound));
	const char *id = proposal_endorsement_id(ws->arena, &event);
	put_text(described, "task", t->file.name);
	put_text(described, "proposal", id);
	put_text(described, "commit", subject.commit);
	put_text(described, "next", proposal_endorsement_command(t, id));
	return txn_commit(&txn, e);
}

static bool find_proposal(const struct workspace *ws, const struct task *t, const char *id,
			  const struct event **found, struct err *e)
{
	event_list comments;

	*found = NULL;
	if (!events_find(ws, &(struct event_filter){.task = t, .kind = "comment"}, &comments, e))
		return false;
	vec_each (event, &comments)
		if (str_equal(proposal_endorsement_id(ws->arena, event), id))
			*found = event;
	return *found ||
	       err_set(e, ERR_NOT_FOUND, "%s has no proposal %s; see `dacli task status %s`",
		       t->file.name, id, task_ref(t));
}

/* Anyone can write a comment, so what it says of its author is checked against the records. */
static bool require_independent(const struct workspace *ws, const struct task *t,
				const struct event *event, const char *run, struct err *e)
{
	struct actor reviewer;

	if (!actor_load(ws, event->author, &reviewer, e))
		return false;
	return (reviewer.grant == GRANT_RO && str_equal(reviewer.task_id, t->id) &&
		id_is_ulid(str_of(run)) &&
		str_equal(record_value(ws, run, "child"), reviewer.id)) ||
	       err_set(e, ERR_REFUSED,
		       "no read-only run of %s on %s is on record; have it reviewed again",
		       reviewer.id, t->file.name);
}

static bool require_fresh(struct runner *runner, const struct task *t, const json_t *bound,
			  struct err *e)
{
	struct arena *a = runner->ws->arena;
	const char *commit = str_or(js_copy(a, bound, "commit"), "");
	struct branch subject;

	if (!find_subject(runner, t, &subject, e))
		return false;

	/* A branch that has landed since is gone, and part of trunk. */
	bool same = str_equal(subject.commit, commit);
	if (!same && !str_equal(subject.name, js_copy(a, bound, "branch")) &&
	    !str_after(subject.name, TASK_BRANCHES) &&
	    !git_is_ancestor(&runner->repo, commit, subject.commit, &same, e))
		return false;
	if (same && str_equal(js_copy(a, bound, "checklist"), checklist_digest(t)))
		return true;
	return err_set(e, ERR_REFUSED, "%s changed since the review; have %s reviewed again",
		       same ? "the criteria have" : str_format(a, "%s has", subject.name),
		       t->file.name);
}

bool endorsement_apply(struct runner *runner, struct delivery *how, struct task *t, const char *id,
		       struct datum *result, struct err *e)
{
	struct arena *a = runner->ws->arena;
	const struct event *event;

	runner->into = how->into;
	if (!find_proposal(runner->ws, t, id, &event, e))
		return false;
	if (!event->pending && t->file.status != TASK_DONE)
		return err_set(e, ERR_REFUSED, "%s is spent; have %s reviewed again", id,
			       t->file.name);

	json_auto_t *bound = json_loads(strchr(event->body, '{'), 0, NULL);
	const char *run = js_copy(a, bound, "run");
	if (event->pending && (!require_independent(runner->ws, t, event, run, e) ||
			       !require_fresh(runner, t, bound, e)))
		return false;
	how->reviewed = str_or(js_copy(a, bound, "commit"), "");
	how->review_line = str_format(
		a, "reviewed by %s in run %s, where %s passed at %s (proposal %s)", event->author,
		str_or(run, "?"), markdown_code(a, str_or(js_copy(a, bound, "verify"), "?")),
		git_short(a, how->reviewed), id);
	return deliver(runner, how, &(task_list){t, 1}, result, e);
}
