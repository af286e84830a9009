#include "base/fs.h"
#include "base/text.h"
#include "flow/forge.h"
#include "flow/parcel.h"
#include "flow/reviewer.h"
#include "land/notify.h"
#include "land/queue.h"
#include "run/launch.h"

/* Each holds a lock, and so a descriptor. */
enum {
	MAX_PARCELS = 500
};

static const char *const OUTCOME_NAMES[] = {
	[PARCEL_PLANNED] = "planned",		[PARCEL_LANDED] = "landed",
	[PARCEL_ACCEPTED] = "accepted",		[PARCEL_ALREADY_LANDED] = "already-landed",
	[PARCEL_ALREADY_DONE] = "already-done", [PARCEL_SKIPPED] = "skipped",
	[PARCEL_CONFLICT] = "conflict",		[PARCEL_HELD] = "needs-approval",
	[PARCEL_WAITING] = "waiting",		[PARCEL_IN_REVIEW] = "in-review",
	[PARCEL_REFUSED] = "refused",		[PARCEL_FAILED] = "failed",
};

typedef VEC(struct parcel *) parcel_refs;

struct round {
	struct runner *runner;
	const struct delivery *how;
	VEC(struct parcel) parcels;
	VEC(struct ticket) tickets;
	parcel_refs queued; /* the holder of each ticket */
	parcel_refs landed; /* in the order of trunk's history */
};

bool parcel_stop(struct parcel *p, enum parcel_outcome outcome, enum err_kind error,
		 const char *reason)
{
	p->outcome = outcome;
	p->error = error;
	p->reason = reason;
	return true;
}

const char *parcel_command(const struct parcel *p, const char *command)
{
	struct buf line = {p->task.doc.arena};

	buf_printf(&line, "dacli %s %s", command, task_ref(&p->task));
	if (p->how->into)
		buf_printf(&line, " --into %s", text_shell_word(line.arena, p->how->into));
	if (p->how->verify && !str_equal(p->how->verify, doc_get(&p->task.doc, EXTRA_CHECK_KEY)))
		buf_printf(&line, " --verify %s", text_shell_word(line.arena, p->how->verify));
	return buf_text(&line);
}

static void stop_on_error(struct parcel *p, enum err_kind kind, const char *text)
{
	p->next = NULL;
	parcel_stop(p, kind == ERR_REFUSED ? PARCEL_REFUSED : PARCEL_FAILED, kind,
		    str_dup(p->task.doc.arena, str_of(text)));
}

/* A task can be accepted where there is no repository, or no commit yet. */
static bool open_repo(struct runner *runner, const struct delivery *how, struct err *e)
{
	bool any;

	if (!branch_name_check(how->into, e))
		return false;
	if (!repo_open(runner->ws->arena, runner->ws->root, &runner->repo, e))
		return e->kind == ERR_NOT_FOUND && !how->lands;
	if (how->lands)
		return true;
	if (!branches_exist(&runner->repo, &any, e))
		return false;
	if (!any)
		runner->repo = (struct repo){0};
	return true;
}

/* Only a check needs the sandbox. The slot comes first, since taking it saves dead runs' work. */
static bool admit_all(struct round *r, struct err *e)
{
	struct runner *runner = r->runner;
	bool runs_checks = false;

	if (runner->repo.git_dir && r->parcels.len && !runner->ws->dry_run &&
	    !runner_take_slot(runner, e))
		return false;
	vec_each (p, &r->parcels) {
		struct err refusal;

		if (!parcel_admit(p, &refusal) ||
		    (runner->ws->dry_run && !p->outcome && p->forge && r->how->lands &&
		     !parcel_preview_pull(p, &refusal)))
			stop_on_error(p, refusal.kind, refusal.text);
		if (runner->ws->dry_run && !p->outcome && !r->how->lands && !r->how->allow_unlanded)
			parcel_heed(p, &(struct verdict){VERDICT_PASSED}, &refusal);
		if (runner->ws->dry_run && (p->outcome < PARCEL_PLANNED || p->commit))
			parcel_stop(p, PARCEL_PLANNED, 0, NULL);
		runs_checks |= p->outcome < PARCEL_PLANNED && (p->standard.rules.checks.len ||
							       doc_get(&p->task.doc, REVIEWER_KEY));
	}
	return !runs_checks || !runner->repo.git_dir ||
	       (executor_resolve(runner->ws, NULL, NULL, &runner->executor, e) &&
		runner_find_confinement(runner, runner->executor, r->how->cooperative, e));
}

static void link_tickets(const struct round *r)
{
	for (size_t i = 0; i < r->tickets.len; i++) {
		struct ticket *ticket = &r->tickets.items[i];
		struct parcel *p = r->queued.items[i];

		p->ticket = ticket;
		vec_each (need, &p->needs)
			if ((*need)->ticket)
				vec_push(r->runner->ws->arena, &ticket->needs, (*need)->ticket);
	}
}

static void on_answer(void *context, const struct ticket *ticket)
{
	struct round *r = context;
	struct parcel *p = r->queued.items[ticket - r->tickets.items];
	struct err unwritten;

	if (ticket->verdict.kind == VERDICT_BROKEN) {
		stop_on_error(p, ticket->error, ticket->verdict.summary);
	} else if (ticket->verdict.kind == VERDICT_LANDED) {
		p->commit = ticket->commit;
		p->below = ticket->below;
		parcel_stop(p, PARCEL_LANDED, 0, NULL);
		vec_push(r->runner->ws->arena, &r->landed, p);
	} else if (!parcel_heed(p, &ticket->verdict, &unwritten)) {
		stop_on_error(p, unwritten.kind, unwritten.text);
	}
}

static void serve_queue(struct round *r)
{
	const struct launch_options launch = {.cooperative = r->how->cooperative};
	/* An acceptance that is bound to be refused is not worth a reviewer's tokens. */
	bool may_review = r->how->lands || r->how->allow_unlanded;
	const struct merge_queue queue = {r->runner,
					  .only_verifies = !r->how->lands,
					  .verifies_together = r->how->checks_together,
					  .names_tasks = r->parcels.len > 1,
					  .on_answer = on_answer,
					  .context = r,
					  .review = may_review ? reviewer_judge : NULL,
					  .launch = &launch};
	const struct merge_queue before_github = {r->runner, .only_verifies = true,
						  .names_tasks = queue.names_tasks,
						  .review = queue.review, .launch = &launch};
	struct arena *a = r->runner->ws->arena;

	vec_each (p, &r->parcels) {
		struct err e;

		parcel_wait_for_failed_need(p);
		p->standard.pinned = p->outcome == PARCEL_QUEUED ? p->branch.commit : NULL;
		if (p->standard.pinned && r->how->lands && p->forge &&
		    !parcel_send(p, &before_github, &e))
			stop_on_error(p, e.kind, e.text);
		if (p->outcome == PARCEL_LANDED)
			vec_push(a, &r->landed, p);
		if (p->outcome != PARCEL_QUEUED)
			continue;
		vec_push(a, &r->tickets, {p->landing});
		vec_push(a, &r->queued, p);
	}
	link_tickets(r);
	if (r->tickets.len)
		queue_serve(&queue, r->tickets.items, r->tickets.len);
}

/* Landings with no other commit between them are one step for `undo`. */
static bool settle_stretch(struct workspace *ws, struct parcel **first, struct parcel **end,
			   struct err *e)
{
	const struct parcel *last = end[-1];
	auto_txn struct txn txn = {0};

	if (!txn_begin(ws, &txn, e))
		return false;
	vec_push(ws->arena, &txn.entry.git,
		 {GIT_LANDING, last->trunk.name, (*first)->below, last->commit, last->branch.name});
	for (struct parcel **p = first; p < end; p++)
		if (!parcel_note_landing(*p, &txn, e))
			return false;
	if (!txn_commit(&txn, e))
		return false;
	for (struct parcel **p = first; p < end; p++)
		parcel_clean_up(*p);
	return true;
}

static bool settle_landed(const struct round *r, struct err *e)
{
	struct parcel **landed = r->landed.items;

	for (size_t first = 0, end = 1; first < r->landed.len; first = end++) {
		while (end < r->landed.len && landed[first]->below &&
		       str_equal(landed[end]->below, landed[end - 1]->commit))
			end++;
		if (first)
			operation_split(r->runner->ws, landed[first]->task.file.name);
		if (!settle_stretch(r->runner->ws, landed + first, landed + end, e))
			return err_wrap(e, "%s has landed; run this again to record that",
					landed[first]->task.file.name);
	}
	return true;
}

static void settle_rest(const struct round *r)
{
	struct verifier verifier = verifier_for(r->runner);

	vec_each (p, &r->parcels) {
		struct err e;

		/* Trunk may have just moved. */
		if (p->outcome == PARCEL_TO_CHECK_ON_TRUNK &&
		    ((r->landed.len && !branches_read(&r->runner->repo, BRANCHES(&p->trunk), &e)) ||
		     !parcel_check_on_trunk(p, &verifier, &e)))
			stop_on_error(p, e.kind, e.text);
		if (p->presence && p->task.file.status == TASK_DONE &&
		    (p->outcome == PARCEL_ACCEPTED || p->outcome == PARCEL_ALREADY_LANDED))
			parcel_clean_up(p);
	}
}

static void describe(const struct parcel *p, struct datum *row)
{
	put_text(row, "id", p->task.id);
	put_text(row, "task", p->task.file.name);
	put_text(row, "project", p->task.file.project);
	put_text(row, "title", p->task.title);
	put_text(row, "outcome", OUTCOME_NAMES[p->outcome]);
	put_text(row, "status", task_status_names[p->task.file.status]);
	put_bool(row, "landed", p->outcome == PARCEL_LANDED);
	put_text(row, "reason", p->reason);
	put_text(row, "trunk", p->trunk.name);
	put_text(row, "branch", p->branch.commit ? p->branch.name : NULL);
	put_text(row, "commit", p->commit);
	put_text(row, "pr", p->pull ? p->pull->url : NULL);
	put_list(row, "checks", p->standard.rules.checks.items);
	put_text(row, "check_output", p->output);
	put_text(row, "cleanup_pending", p->cleanup);
	put_text(row, "next", p->next);
}

static enum notice notice_of(const struct parcel *p)
{
	if (p->outcome == PARCEL_LANDED)
		return NOTICE_LANDED;
	if (!p->how->lands || !p->error || p->error == ERR_INTERRUPTED)
		return NOTICE_NONE;
	return p->error == ERR_REFUSED ? NOTICE_NEEDS_YOU : NOTICE_FAILED;
}

/* A failure outranks a refusal, which running the command again cannot mend. */
static bool conclude(const struct round *r, struct datum *rows, struct err *e)
{
	const struct parcel *worst = NULL;
	auto_notifier struct notifier notifier = {0};
	size_t short_of_goal = 0;

	vec_each (p, &r->parcels) {
		struct datum *row = push_object(rows);

		describe(p, row);
		notifier_send(&notifier, r->runner->ws, notice_of(p), row);
		short_of_goal += p->error != 0;
		if (p->error &&
		    (!worst || (worst->error == ERR_REFUSED && p->outcome != PARCEL_WAITING) ||
		     p->error == ERR_INTERRUPTED))
			worst = p;
	}
	if (!worst)
		return true;

	/* The one refusal that time alone can mend. */
	const char *step = worst->outcome == PARCEL_IN_REVIEW ? "; `next` says how to go on" : "";
	if (r->parcels.len == 1)
		return err_set(e, worst->error, "%s: %s%s", worst->task.file.name, worst->reason,
			       step);
	return err_set(e, worst->error, "%zu of %zu tasks fell short, such as %s: %s%s",
		       short_of_goal, r->parcels.len, worst->task.file.name, worst->reason, step);
}

bool deliver(struct runner *runner, const struct delivery *how, const task_list *tasks,
	     struct datum *result, struct err *e)
{
	struct datum *rows = put_array(result, "tasks");
	struct round r = {runner, how};

	runner->into = how->into;
	if (tasks->len > MAX_PARCELS)
		return err_set(e, ERR_USAGE,
			       "%zu tasks are over the limit of %d at once; name some of them",
			       tasks->len, MAX_PARCELS);
	vec_each (t, tasks)
		vec_push(runner->ws->arena, &r.parcels, {runner, how, *t, .lock = -1});

	bool ok = open_repo(runner, how, e) && parcels_consult(r.parcels.items, r.parcels.len, e) &&
		  admit_all(&r, e) && parcels_find_needs(r.parcels.items, r.parcels.len, e);
	if (ok) {
		serve_queue(&r);
		ok = settle_landed(&r, e);
	}
	if (ok)
		settle_rest(&r);
	vec_each (p, &r.parcels)
		fd_close(&p->lock);
	return ok && conclude(&r, rows, e);
}
