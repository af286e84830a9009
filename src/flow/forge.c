#include "flow/forge.h"

#include "base/fs.h"
#include "git/push.h"
#include "git/remote.h"
#include "git/search.h"
#include "store/consent.h"
#include "store/lock.h"

bool forge_open(const struct runner *runner, const struct project *project, struct forge *forge,
		struct err *e)
{
	strv configured = doc_list(&project->doc, REQUIRED_CHECKS_KEY);

	*forge = (struct forge){runner, .gh = {runner->ws}};
	if (!link_of(project, &forge->outlet.link, e))
		return false;
	forge->name = forge->outlet.link.repo;
	vec_each (name, &configured)
		vec_push(runner->ws->arena, &forge->required, {*name});
	/* The gate judges the linked repository, so nothing may be pushed to another. */
	return remote_require_named(&runner->repo, forge->name, e) &&
	       runner_find_trunk(runner, project, &forge->trunk, e);
}

bool forge_done(struct forge *forge, bool ok)
{
	gh_close(&forge->gh);
	forge->outlet.repository = NULL;
	return ok;
}

bool forge_admit(struct forge *forge, struct err *e)
{
	const struct link link = forge->outlet.link;

	if (forge->is_admitted)
		return true;
	forge->is_admitted =
		outlet_open(&forge->gh, &link, forge->outlet.include_internal, &forge->outlet, e);
	forge->forbids_squash |=
		json_is_false(json_object_get(forge->outlet.repository, "allow_squash_merge"));
	return forge_done(forge, forge->is_admitted);
}

void forge_note_effect(const struct forge *forge)
{
	forge->runner->ws->operation->final =
		"it reached GitHub; close or revert the pull request there";
}

bool forge_follow(struct forge *forge, struct err *e)
{
	const struct runner *runner = forge->runner;
	const struct repo *repo = &runner->repo;
	auto_close int turn = -1;

	return runner->ws->dry_run ||
	       (lock_wait(runner->ws, "trunk", &turn, e) &&
		remote_fetch_branch(repo, forge->trunk.name, &forge->remote_trunk, e) &&
		branches_read(repo, BRANCHES(&forge->trunk), e) &&
		consent_require_for_pull(runner->ws, repo, forge->trunk.commit, forge->remote_trunk,
					 e) &&
		remote_fast_forward(repo, &forge->trunk, forge->remote_trunk, e));
}

bool forge_require_level(const struct forge *forge, struct err *e)
{
	return forge->runner->ws->dry_run || str_equal(forge->trunk.commit, forge->remote_trunk) ||
	       err_set(e, ERR_REFUSED,
		       "%s has commits that " PUSH_REMOTE
		       " lacks, which a pull request would publish; push them, or move them to a "
		       "branch",
		       forge->trunk.name);
}

bool forge_begin_merge(struct forge *forge, int *turn, struct err *e)
{
	const struct workspace *ws = forge->runner->ws;

	return lock_wait(ws, str_format(ws->arena, "merge %s", forge->name), turn, e) &&
	       forge_follow(forge, e) && forge_require_level(forge, e);
}

/* A run's snapshot has none, but anyone may commit to the branch. */
bool forge_vet_history(const struct repo *repo, const struct branch *branch, struct err *e)
{
	const char *not_tasks = "--exclude=" TASK_BRANCHES "*";
	const char *const *its_own =
		ARGV(branch->commit, "--not", "--remotes", not_tasks, "--branches");
	strv paths;

	return git_history_adds(repo, its_own, token_pattern(repo->arena), &paths, e) &&
	       (!paths.len ||
		err_set(e, ERR_REFUSED,
			"a commit of %s adds an agent's token in %s; take it out of that history",
			branch->name, strv_summary(repo->arena, &paths)));
}

bool forge_find_pulls(struct forge *forge, const strv *branches, struct map *pulls, struct err *e)
{
	return forge_done(forge, pulls_find(&forge->gh, &forge->outlet.link, branches, pulls, e));
}

bool forge_find_pull(struct forge *forge, const char *branch, const struct pull **pull,
		     struct err *e)
{
	return forge_done(forge, pull_find(&forge->gh, &forge->outlet.link, branch, pull, e));
}

const char *forge_failure_output(struct forge *forge, const struct pull *pull)
{
	struct scrubber scrubber = scrubber_for(forge->runner->ws);
	const char *output = checks_output(&forge->gh, &forge->outlet.link, pull);

	forge_done(forge, true);
	return secrets_redact(forge->runner->ws->arena, &scrubber.secrets, str_of(output)).ptr;
}

bool forge_read_policy(struct forge *forge, struct err *e)
{
	if (!forge->knows_policy)
		forge->knows_policy = forge_done(
			forge, checks_required(&forge->gh, &forge->outlet.link, forge->trunk.name,
					       &forge->required, &forge->forbids_squash, e));
	return forge->knows_policy;
}

bool forge_judge(struct forge *forge, const struct pull *pull, const char *head,
		 struct pull_standing *standing, struct err *e)
{
	struct arena *a = forge->runner->ws->arena;

	if (!forge_read_policy(forge, e))
		return false;
	*standing = pull_judge(a, pull, &forge->required);
	if (!str_equal(pull->head_commit, head))
		*standing = (struct pull_standing){
			PULL_PENDING, CHECK_PENDING,
			str_format(a, "pull request #%d waits for the checks of %s", pull->number,
				   git_short(a, head))};
	return true;
}

bool forge_judge_afresh(struct forge *forge, const struct pull **pull, const char *head,
			struct pull_standing *standing, struct err *e)
{
	return forge_done(forge, pull_reread(&forge->gh, &forge->outlet.link, pull, e)) &&
	       forge_judge(forge, *pull, head, standing, e);
}
