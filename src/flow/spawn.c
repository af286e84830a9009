#include "flow/spawn.h"

#include "base/fs.h"
#include "base/interrupt.h"
#include "flow/lifecycle.h"
#include "flow/pull_commands.h"
#include "flow/sizing.h"
#include "flow/terms.h"
#include "land/worktrees.h"
#include "plan/claims.h"
#include "plan/projects.h"
#include "run/attempts.h"
#include "run/detach.h"
#include "run/record.h"

#define WORKTREE_FILE "worktree.txt"

enum {
	DEFAULT_TIMEOUT_S = 300
};

/* A reader can do without a commit, and then gets an empty checkout. */
static bool find_base(const struct project *project, struct run_request *request, struct err *e)
{
	const struct runner *runner = request->runner;

	if (!runner_find_trunk(runner, project, &request->trunk, e) &&
	    (request->launch->grant == GRANT_RW || e->kind != ERR_NOT_FOUND))
		return false;
	if (!task_branch_name(runner->ws, request->task, &request->branch.name, e) ||
	    !branches_read(&runner->repo, BRANCHES(&request->branch), e))
		return false;
	request->base = str_or(request->branch.commit, request->trunk.commit);
	return true;
}

struct spawning {
	struct run_request request;
	struct project project;
	struct launch launch;
	struct worker worker;
	struct run_hold hold;
};

/* These come first, so that a role at its limit is not hidden behind a runtime's trouble. */
static bool role_gates(const struct spawning *s, const char *name, struct err *e)
{
	const struct workspace *ws = s->request.runner->ws;
	struct role role;
	lease_list live;

	return !name || (role_load(ws, name, &role, e) && leases_live(ws, &live, e) &&
			 role_has_room(&role, &live, e) &&
			 role_may_take(&role, &s->project, s->request.task, e));
}

static bool claim_gate(struct spawning *s, struct err *e)
{
	const struct lease *parent = s->request.runner->parent;
	strv *claims = &s->request.claims;

	if (!launch_claims(&s->launch.options, s->request.task, claims, e))
		return false;
	if (s->launch.grant != GRANT_RW)
		return true;
	if (!claims->len)
		return err_set(
			e, ERR_REFUSED,
			"a writer needs a claim; add --claim <paths>, or --claim . for everything");

	const char *excess = parent ? claims_excess(claims, &parent->claims) : NULL;
	return !excess ||
	       err_set(e, ERR_REFUSED, "the claim %s is wider than your own; stay within %s",
		       excess, strv_summary(s->request.runner->ws->arena, &parent->claims));
}

/* Only the last writes. The overlap of claims is judged last, as the run is admitted. */
static bool pass_gates(struct spawning *s, const struct launch_options *options, struct err *e)
{
	struct runner *runner = s->request.runner;
	const struct task *t = s->request.task;
	struct launch_options placed = *options;

	if (runner->parent) {
		const char *parent = runner->parent->run;

		placed.executor = record_value(runner->ws, parent, "executor");
		placed.harnesses = strv_split(runner->ws->arena,
					      record_value(runner->ws, parent, "harnesses"), ',');
	}
	return task_require_workable(t, e) &&
	       project_load(runner->ws, t->file.project, &s->project, e) &&
	       role_gates(s, options->role, e) &&
	       launch_resolve(runner->ws, runner->caller, &placed, &s->launch, e) &&
	       runner_open_for(runner, &placed, e) && claim_gate(s, e) &&
	       (!options->review || pr_fetch(runner, &s->project, t, options->pr_number, e));
}

/* Only now, so that a refused launch leaves nothing. The run stands without it. */
static void leave_worktree(const struct spawning *s)
{
	const struct runner *runner = s->request.runner;
	const struct task *t = s->request.task;
	struct workspace *ws = runner->ws;
	const char *path = worktree_path(ws, worktree_name(ws->arena, &t->file));
	struct branch branch = {s->request.branch.name};
	struct err e;
	bool existed;

	if (!branches_read(&runner->repo, BRANCHES(&branch), &e) ||
	    (branch.commit &&
	     (!worktree_add_locked(ws, &runner->repo, t, &branch.name, &existed, &e) ||
	      !record_write(ws, record_last_attempt(ws, s->hold.run), WORKTREE_FILE,
			    str_of(str_format(ws->arena, "%s\n", path)), &e))))
		report_warning(ws->report, "%s gets no worktree: %s", t->file.name, e.text);
}

static bool hold_run(struct spawning *s, struct err *e)
{
	struct run_request *request = &s->request;
	struct runner *runner = request->runner;
	auto_close int lock = -1;
	struct err unfinalised;
	struct attempts attempts;

	/* The base is read last: taking a slot can salvage work onto this very branch. */
	if ((s->launch.grant == GRANT_RW && !task_lock(runner->ws, request->task, &lock, e)) ||
	    !runner_take_slot(runner, e) || !find_base(&s->project, request, e))
		return false;

	bool held = attempts_run(request, &s->launch, &attempts, e);
	if (held && s->launch.options.leaves_worktree && s->launch.grant == GRANT_RW &&
	    !runner->parent && !interrupt_requested())
		leave_worktree(s);
	return (!s->worker.registered ||
		record_finalise(runner->ws, s->hold.run, s->worker.actor.id,
				held ? e : &unfinalised)) &&
	       held;
}

static bool supervise(void *context, struct err *e)
{
	struct spawning *s = context;
	bool held = hold_run(s, e);
	struct err unreleased;

	return run_hold_release(&s->hold, s->request.runner, held ? e : &unreleased) && held;
}

static bool report_ending(const struct spawning *s, struct datum *described, struct err *e)
{
	const struct workspace *ws = s->request.runner->ws;
	const char *run = record_last_attempt(ws, s->hold.run);
	struct doc record = record_outcome(ws, run);
	int outcome = str_index(run_outcome_names, str_or(doc_get(&record, "outcome"), ""));
	const char *branch;

	record_summarize(ws, run, described);
	put_int(described, "events", doc_get_int(&record, "events_by_child"));
	if (doc_get(&record, "saved") && !doc_get(&record, "refusal")) {
		if (!task_branch_name(ws, s->request.task, &branch, e))
			return false;
		put_text(described, "branch", branch);
		put_text(described, "next",
			 str_format(ws->arena, "dacli work --task %s", task_ref(s->request.task)));
	}
	if (fs_exists(record_path(ws, run, WORKTREE_FILE)))
		put_text(described, "worktree",
			 worktree_path(ws, worktree_name(ws->arena, &s->request.task->file)));
	if (doc_get(&record, "refusal"))
		put_text(described, "next", str_format(ws->arena, "dacli handoff show %s", run));
	if (outcome == RUN_OK || outcome == RUN_PARTIAL)
		return true;
	return err_set(e,
		       outcome == RUN_INTERRUPTED || interrupt_requested() ? ERR_INTERRUPTED
									   : ERR_FAILED,
		       "the agent %s; see `dacli logs %s`",
		       str_or(doc_get(&record, "reason"), "left no outcome"), run);
}

static bool preview(struct spawning *s, struct datum *described, struct err *e)
{
	struct str prompt;

	if (!find_base(&s->project, &s->request, e) || !run_prepare(&s->request, &prompt, e) ||
	    !run_fits(&s->request, e))
		return false;
	put_text(described, "task_name", s->request.task->file.name);
	launch_describe(&s->launch, put_object(described, "plan"));
	return true;
}

static bool await_run(const struct spawning *s, struct err *e)
{
	const struct runner *runner = s->request.runner;
	strv runs = {0};

	strv_push(runner->ws->arena, &runs, s->hold.run);
	return runs_wait(runner->ws, runner->caller, &runs, 0, datum_array(runner->ws->arena), e);
}

bool spawn(struct runner *runner, struct task *t, const struct launch_options *options,
	   bool detached, struct datum *described, struct err *e)
{
	struct spawning s = {{
		runner,
		&s.launch,
		&s.worker,
		t,
		.timeout_s = options->timeout_s ? options->timeout_s : DEFAULT_TIMEOUT_S,
		.phase = t->file.name,
		.hold = &s.hold,
	}};

	if (!pass_gates(&s, options, e))
		return false;
	sizing_warn(runner->ws, t, &s.launch);
	if (str_equal(runner->caller->task_id, t->id))
		s.launch.options.attempt = runner->caller->attempt;
	s.worker = worker_new(&s.launch, t);
	s.request.checks = stored_checks(t, &s.project);
	s.request.setup = project_setup(&s.project);
	if (runner->ws->dry_run)
		return preview(&s, described, e);
	if (!detached && !runner->parent)
		return supervise(&s, e) && report_ending(&s, described, e);

	/* An agent's child always has its own supervisor, which can outlast the parent's death. */
	if (!detach(runner, supervise, &s, &s.hold.run, e))
		return false;
	if (!detached)
		return await_run(&s, e) && report_ending(&s, described, e);
	record_summarize(runner->ws, s.hold.run, described);
	put_bool(described, "detached", true);
	return true;
}
