#include "flow/errand.h"

#include "base/fs.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "brief/prompt.h"
#include "doctor/checkup.h"
#include "doctor/lint.h"
#include "flow/lane.h"
#include "flow/process.h"
#include "flow/pull_round.h"
#include "flow/ship.h"
#include "flow/spawn.h"
#include "flow/upstream.h"
#include "land/worktrees.h"
#include "plan/graph.h"
#include "plan/notes.h"
#include "plan/sync.h"
#include "plan/task_create.h"
#include "plan/task_edit.h"
#include "run/record.h"
#include "store/config.h"
#include "store/event_query.h"

enum {
	MAX_STAGES_AT_ONCE = 8
};

struct round {
	const struct errand *errand;
	struct job *job;
	struct workspace *ws;
	const char *project;
	struct job_score score;
	const char *agent; /* that was consulted, or NULL */
};

static void on_started(const struct runner *runner, const char *run)
{
	struct job *job = runner->context;

	strv_push(runner->ws->arena, &job->runs, run);
}

static void count_cost(struct round *r)
{
	vec_each (run, &r->job->runs) {
		struct doc usage = record_read(r->ws, *run, "usage.txt");

		r->score.output_tokens +=
			strtoll(str_or(doc_get(&usage, "output_tokens"), "0"), NULL, 10);
		r->score.cost_usd += strtod(str_or(doc_get(&usage, "cost_usd"), "0"), NULL);
		r->score.tokens_estimated |= doc_is_true(&usage, "estimated");
		r->agent = record_value(r->ws, *run, "child");
	}
}

/* Has a reader in that role look at the task, once the scheduler has a seat for it. */
static bool consult(struct round *r, const char *name, struct task *t, struct err *e)
{
	struct launch_options options = r->job->options->launch;
	struct runner *runner = r->job->runner;
	struct role role;

	if (!role_load(r->ws, name, &role, e) || !lane_await_seat(r->job->lane, e))
		return false;
	options.role = name;
	options.runtime = role.runtime ? NULL : options.runtime;
	options.model = NULL;
	options.grant = grant_names[GRANT_RO];
	options.timeout_s = r->job->options->turn_timeout_s;
	options.estimates = r->errand->sizes;
	runner->on_started = on_started;
	runner->context = r->job;

	bool ran = spawn(runner, t, &options, false, datum_object(r->ws->arena), e);
	count_cost(r);
	return ran;
}

static bool size_task(struct round *r, const struct task_file *file, struct err *e)
{
	const char *estimate = NULL;
	event_list findings;
	struct task t;

	if (!task_load(r->ws, file, &t, e) || !consult(r, ESTIMATOR_ROLE, &t, e) ||
	    !events_find(r->ws, &(struct event_filter){.kind = "finding", .author = r->agent},
			 &findings, e))
		return false;
	vec_each (finding, &findings) {
		struct str rest = str_of(str_after(finding->body, "estimate:"));
		struct str line;

		if (str_next(&rest, '\n', &line))
			estimate = str_dup(r->ws->arena, str_trim(line));
	}
	if (!estimate)
		return err_set(e, ERR_FAILED, "the estimator gave no estimate");
	return task_set_estimate(r->ws, r->job->runner->caller, &t, estimate, true, e);
}

static bool find_anchor(struct round *r, struct task *anchor, struct err *e)
{
	struct task_draft draft = {.title = ANCHOR_TITLE, .allow_near_duplicate = true};
	struct actor loop = *r->job->runner->caller;
	task_summary_list unfinished;
	struct prompt text;

	if (!task_summaries(r->ws, r->project, TASK_UNFINISHED, &unfinished, e))
		return false;
	vec_each (summary, &unfinished)
		if (task_is_anchor(summary))
			return task_load(r->ws, &summary->file, anchor, e);
	if (!prompt_load(r->ws, "improvement_anchor", &text, e))
		return false;
	loop.id = ANCHOR_OWNER;
	draft.context = text.text;
	strv_push(r->ws->arena, &draft.criteria, "Each task that it files names its evidence");
	return task_create(r->ws, &loop, r->project, &draft, anchor, e);
}

static bool apply_events(struct round *r, struct err *e)
{
	return sync_events(r->ws, r->job->runner->caller, &(struct sync_counts){0}, e);
}

static bool visit_remote(struct round *r, UNUSED struct err *e)
{
	upstream_follow(r->job->runner, r->project);
	pull_round(r->job->runner, r->project, r->job->options);
	return true;
}

static bool review(struct round *r, struct err *e)
{
	const char *role = r->errand->review_role;
	struct task anchor;

	return !role || (find_anchor(r, &anchor, e) && consult(r, role, &anchor, e));
}

static bool lint(struct round *r, struct err *e)
{
	lint_list findings;

	if (!lint_backlog(r->ws, r->project, TASK_IN(TASK_OPEN), &findings, e))
		return false;
	if (findings.len)
		report_step(r->ws->report, "%zu finding(s) in open tasks; see `dacli lint`",
			    findings.len);
	return true;
}

static bool write_retro(struct round *r, struct err *e)
{
	static const char *const PHRASES[] = {"landed", "produced nothing", "stalled", "blocked"};
	struct retro retro = {r->project};
	struct added_note added;

	for (enum yield yield = 0; yield < YIELD_COUNT; yield++)
		if (r->errand->yields[yield])
			strv_push(r->ws->arena, yield == YIELD_LANDED ? &retro.well : &retro.bad,
				  str_format(r->ws->arena, "%lld task(s) %s",
					     r->errand->yields[yield], PHRASES[yield]));
	return (!retro.well.len && !retro.bad.len) ||
	       retro_add(r->ws, r->job->runner->caller, &retro, &added, e);
}

static bool examine(struct round *r, struct err *e)
{
	problem_list problems = {0};

	if (!checkup(r->ws, &problems, e))
		return false;
	if (problems.len)
		report_step(r->ws->report, "%zu problem%s in the workspace; see `dacli doctor`",
			    problems.len, text_plural(problems.len));
	return true;
}

void errand_advance_stages(struct workspace *ws, const struct actor *caller, const char *slug)
{
	struct transition transition;
	struct standing standing;
	struct project project;
	struct err e;

	for (int moved = 0; moved < MAX_STAGES_AT_ONCE; moved++) {
		if (!project_load(ws, slug, &project, &e) ||
		    !process_advance(ws, caller, &project, &(struct transition_request){0},
				     &standing, &transition, &e)) {
			if (e.kind == ERR_FAILED)
				report_warning(ws->report, "%s", e.text);
			return;
		}
		report_step(ws->report, "project %s is now at stage %s", slug, standing.name);
	}
}

static bool advance_stages(struct round *r, UNUSED struct err *e)
{
	errand_advance_stages(r->ws, r->job->runner->caller, r->project);
	return true;
}

/* Only those of done tasks: a person may be about to start in one that is merely clean. */
static bool prune_worktrees(struct round *r, struct err *e)
{
	const struct repo *repo = &r->job->runner->repo;
	const char *cwd = str_or(fs_realpath(r->ws->arena, "."), "/");
	task_worktree_list worktrees;

	if (!worktrees_of_tasks(r->ws, repo, &worktrees, e))
		return false;
	vec_each (w, &worktrees) {
		strv dirty;

		if (!w->task || w->task->file.status != TASK_DONE || w->git->is_broken ||
		    !str_equal(w->task->file.project, r->project))
			continue;
		if (!worktree_dirty_paths(repo, w->git, &dirty, e))
			return false;
		if (dirty.len)
			continue;
		if (worktree_remove(r->ws, repo, w, cwd, &(strv){0}, e))
			report_step(r->ws->report, "removed the worktree %s", w->name);
		else if (e->kind != ERR_REFUSED)
			return false;
	}
	return true;
}

/* It holds the workspace's lock while it reads every file, so not while tasks are running. */
static bool record(struct round *r, struct err *e)
{
	const char *branch = config_text(r->ws, CONFIG_RECORD_BRANCH);
	const char *commit;

	return !branch || !r->errand->is_quiet || ship_record(r->job->runner, branch, &commit, e);
}

static void do_chores(struct round *r)
{
	/* The review is late, as it holds a seat until the lane ends. Lint reads what it filed. */
	static const struct {
		const char *name;
		bool (*run)(struct round *, struct err *);
	} CHORES[] = {
		{"sync", apply_events},	   {"remote", visit_remote}, {"retro", write_retro},
		{"stage", advance_stages}, {"doctor", examine},	     {"prune", prune_worktrees},
		{"record", record},	   {"review", review},	     {"lint", lint}};
	struct err e;

	for (size_t i = 0; i < COUNT_OF(CHORES) && !interrupt_requested(); i++)
		if (!CHORES[i].run(r, &e) && e.kind != ERR_INTERRUPTED)
			report_warning(r->ws->report, "%s: %s", CHORES[i].name, e.text);
}

struct job_score errand_run(const struct errand *errand, struct job *job,
			    const struct task_file *file)
{
	struct round r = {errand, job, job->runner->ws, file->project};
	struct err e;

	if (!errand->sizes)
		do_chores(&r);
	else if (size_task(&r, file, &e))
		r.score.reached_goal = true;
	else if (e.kind != ERR_INTERRUPTED)
		report_warning(r.ws->report, "it stays without an estimate: %s", e.text);
	return r.score;
}

const char *errand_default_reviewer(const struct workspace *ws)
{
	const char *reviewer = NULL;
	struct err unreadable;
	role_list roles = {0};

	role_load_all(ws, false, &roles, &unreadable);
	vec_each (role, &roles) {
		if (strstr(role->name, "auditor"))
			return role->name;
		if (!reviewer && str_equal(role->kind, "reviewer"))
			reviewer = role->name;
	}
	return reviewer;
}
