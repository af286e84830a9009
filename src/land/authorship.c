#include "land/authorship.h"

#include "base/path.h"
#include "git/blame.h"
#include "git/refs.h"
#include "land/authors.h"
#include "land/memo.h"
#include "land/worktrees.h"
#include "store/agent_query.h"
#include "store/config.h"
#include "store/event_query.h"
#include "store/note_query.h"

struct share {
	const char *name, *role;
	bool is_agent;
	int count; /* of lines, or of commits */
	int findings, agents;
};

struct shares {
	struct map agents, others; /* by name */
	VEC(struct share *) all;
};

/* A person who takes an agent's id as their name is still counted apart from it. */
static struct share *share_of(struct shares *shares, const char *name, bool is_agent)
{
	struct map *known = is_agent ? &shares->agents : &shares->others;
	struct arena *a = known->arena;
	struct share *share = map_get(known, name);

	if (!share) {
		share = arena_new(a, struct share);
		*share = (struct share){name, .is_agent = is_agent};
		map_put(known, name, share);
		vec_push(a, &shares->all, share);
	}
	return share;
}

static void credit(struct shares *shares, const struct authored *commit, int count)
{
	struct share *share =
		share_of(shares, str_or(commit->agent, commit->person), commit->agent);

	/* The first in the alphabet, since commits come in no order. */
	if (commit->role && (!share->role || strcmp(commit->role, share->role) < 0))
		share->role = commit->role;
	share->count += count;
}

static int largest_first(const void *x, const void *y)
{
	const struct share *first = *(struct share *const *)x;
	const struct share *second = *(struct share *const *)y;

	return first->count != second->count ? second->count - first->count
					     : strcmp(first->name, second->name);
}

/* The memo is a commit, and then the commit of each line that the file had there. */
static bool read_blame(const struct workspace *ws, const struct repo *repo, const char *cwd,
		       const char *file, struct blame *blame, struct err *e)
{
	const char *name = str_format(ws->arena, "blame %s", path_join(ws->arena, cwd, file));
	struct blame known = {0};
	struct blame head = {0};
	struct err uncommitted;
	const char *basis;

	if (!git_blame_basis(repo, &basis, e) ||
	    (basis && !ref_read(repo, "HEAD", &head.commit, e)))
		return false;

	strv memo = head.commit ? memo_read(ws, name, basis) : (strv){0};
	if (memo.len)
		known = (struct blame){memo.items[0], {memo.items + 1, memo.len - 1}};
	if (head.commit && !git_blame(repo, cwd, file, &known, &head, &uncommitted))
		head.commit = NULL;
	if (head.commit && !str_equal(head.commit, known.commit)) {
		memo = (strv){0};
		strv_push(ws->arena, &memo, head.commit);
		strv_extend(ws->arena, &memo, head.lines.items);
		memo_keep(ws, name, basis, &memo);
	}
	return git_blame(repo, cwd, file, &head, blame, e);
}

bool authorship_blame(const struct workspace *ws, const char *cwd, const char *file,
		      struct datum *described, struct err *e)
{
	struct shares shares = {{ws->arena}, {ws->arena}};
	struct map lines = {ws->arena};
	struct blame blame = {0};
	authored_list commits;
	strv distinct = {0};
	struct repo repo;

	if (str_after(cwd, worktree_path(ws, "_")))
		return err_set(e, ERR_REFUSED,
			       "this is an agent's checkout, whose .git cannot be trusted; go to "
			       "your own");
	if (!repo_open(ws->arena, cwd, &repo, e) || !read_blame(ws, &repo, cwd, file, &blame, e))
		return false;
	vec_each (commit, &blame.lines)
		if (!(*map_counter(&lines, *commit))++ && **commit)
			strv_push(ws->arena, &distinct, *commit);
	if (!authors_of(ws, &repo, &distinct, &commits, e))
		return false;
	vec_each (commit, &commits)
		credit(&shares, commit, *map_counter(&lines, commit->commit));
	vec_sort(&shares.all, largest_first);

	struct datum *rows = put_array(described, "authors");
	int uncommitted = *map_counter(&lines, "");
	int total = uncommitted;
	vec_each (share, &shares.all) {
		struct datum *row = push_object(rows);

		put_text(row, "name", (*share)->name);
		put_text(row, "role", (*share)->role);
		put_bool(row, "agent", (*share)->is_agent);
		put_int(row, "lines", (*share)->count);
		total += (*share)->count;
	}
	put_text(described, "file", file);
	put_int(described, "uncommitted", uncommitted);
	put_bool(described, TEXT_ONLY "dirty", uncommitted > 0);
	put_int(described, "total", total);
	put_bool(described, TEXT_ONLY "empty", !total);
	return true;
}

/* A run's commit and the commit that landed it are one piece of work. */
static bool count_commits(const struct workspace *ws, struct shares *agents, int *by_people,
			  struct err *e)
{
	struct arena *a = ws->arena;
	const char *record = config_text(ws, CONFIG_RECORD_BRANCH);
	struct map seen = {a};
	authored_list commits;
	ref_list branches;
	strv tips = {0};
	struct repo repo;

	if (!repo_open(a, ws->root, &repo, e) ||
	    !refs_read(&repo, ARGV("refs/heads"), &branches, e))
		return false;
	vec_each (branch, &branches)
		if (!str_equal(ref_branch_name(branch), record))
			strv_push(a, &tips, branch->commit);
	if (!authors_of_history(ws, &repo, &tips, NULL, &commits, e))
		return false;
	vec_each (commit, &commits) {
		if (commit->is_merge)
			continue;
		if (!commit->agent)
			++*by_people;
		else if (!commit->run ||
			 !(*map_counter(&seen, str_format(a, "%s %s %s", commit->agent, commit->run,
							  commit->subject)))++)
			credit(agents, commit, 1);
	}
	return true;
}

/* A finding is a pending event until sync makes it a note. One that was refuted does not count. */
static bool count_findings(const struct workspace *ws, struct shares *agents, struct err *e)
{
	note_summary_list notes;
	event_list events;

	if (!notes_find(ws, &(struct note_filter){.kind = "finding", .blaming = true}, &notes, e) ||
	    !events_find(ws, &(struct event_filter){.kind = "finding", .pending = true}, &events,
			 e))
		return false;
	vec_each (note, &notes) {
		struct doc d;

		if (!note_load(ws, note, &d, e))
			return false;
		if (doc_link(&d, "against") && note_trust(&d) != TRUST_REFUTED)
			share_of(agents, doc_link(&d, "against"), true)->findings++;
	}
	vec_each (event, &events)
		if (event->against)
			share_of(agents, event->against, true)->findings++;
	return true;
}

/* For those whose commits name no role. */
static bool look_up_roles(const struct workspace *ws, struct shares *agents, struct err *e)
{
	agent_summary_list identities;

	if (!agent_summaries(ws, &identities, e))
		return false;
	vec_each (identity, &identities) {
		struct share *share = map_get(&agents->agents, identity->actor.id);

		if (share)
			share->role = str_or(share->role, identity->actor.role);
	}
	return true;
}

static void describe_record(const struct share *share, struct datum *row)
{
	put_int(row, "commits", share->count);
	put_int(row, "findings", share->findings);
	if (share->count)
		put_real(row, "defect_rate", (double)share->findings / share->count);
}

bool authorship_contributions(const struct workspace *ws, struct datum *described, struct err *e)
{
	struct shares agents = {{ws->arena}, {ws->arena}};
	struct shares roles = {{ws->arena}, {ws->arena}};
	int by_people = 0;

	if (!count_commits(ws, &agents, &by_people, e) || !count_findings(ws, &agents, e) ||
	    !look_up_roles(ws, &agents, e))
		return false;
	vec_sort(&agents.all, largest_first);

	struct datum *role_rows = put_array(described, "roles");
	struct datum *agent_rows = put_array(described, "agents");
	vec_each (agent, &agents.all) {
		struct share *role = share_of(&roles, str_or((*agent)->role, ""), false);
		struct datum *row = push_object(agent_rows);

		put_text(row, "agent", (*agent)->name);
		put_text(row, "role", (*agent)->role);
		describe_record(*agent, row);
		role->count += (*agent)->count;
		role->findings += (*agent)->findings;
		role->agents++;
	}
	vec_sort(&roles.all, largest_first);
	vec_each (role, &roles.all) {
		struct datum *row = push_object(role_rows);

		put_text(row, "role", *(*role)->name ? (*role)->name : NULL);
		put_int(row, "agent_count", (*role)->agents);
		describe_record(*role, row);
	}
	put_int(described, "commits_by_people", by_people);
	return true;
}
