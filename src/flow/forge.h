/* A project's GitHub repository as a place to land: its trunk, its rules and its pull requests. */
#pragma once

#include "github/checks.h"
#include "run/runner.h"

/* Holds nothing but arena memory between calls, so it needs no closing. */
struct forge {
	const struct runner *runner;
	const char *name; /* owner/name */
	struct branch trunk;
	const char *remote_trunk; /* its commit there, as of forge_follow; NULL before */
	required_list required;
	bool knows_policy, is_admitted;
	bool forbids_squash; /* as of forge_admit and forge_read_policy */
	struct gh gh;
	struct outlet outlet;
};

/* Asks nothing of GitHub. */
bool forge_open(const struct runner *runner, const struct project *project, struct forge *forge,
		struct err *e);
/* Passes the disclosure gate, which each write then passes again. */
bool forge_admit(struct forge *forge, struct err *e);
/* Has `undo` know that the operation under way has had an effect on GitHub. */
void forge_note_effect(const struct forge *forge);
/* Ends a use of forge->gh, and returns `ok`. */
bool forge_done(struct forge *forge, bool ok);

/* Fetches trunk, and fast-forwards it. A dry run does neither. */
bool forge_follow(struct forge *forge, struct err *e);
/* After that: refuses a trunk that is ahead, as a pull request would publish those commits too. */
bool forge_require_level(const struct forge *forge, struct err *e);
/* Waits for this workspace's other merges, and then does both. Close *turn. */
bool forge_begin_merge(struct forge *forge, int *turn, struct err *e);
/* Refuses to let a branch leave with an agent's token in one of its commits. */
bool forge_vet_history(const struct repo *repo, const struct branch *branch, struct err *e);

/* As in github/pulls.h and github/checks.h. */
bool forge_find_pulls(struct forge *forge, const strv *branches, struct map *pulls, struct err *e);
bool forge_find_pull(struct forge *forge, const char *branch, const struct pull **pull,
		     struct err *e);
const char *forge_failure_output(struct forge *forge, const struct pull *pull);
/* Completes forge->required, once. */
bool forge_read_policy(struct forge *forge, struct err *e);
/* GitHub takes a moment to see a push, so one whose head is not `head` is pending. */
bool forge_judge(struct forge *forge, const struct pull *pull, const char *head,
		 struct pull_standing *standing, struct err *e);
/* The same just before a merge, since much can happen there while the checks run here. */
bool forge_judge_afresh(struct forge *forge, const struct pull **pull, const char *head,
			struct pull_standing *standing, struct err *e);
