/* The checks that GitHub requires of a branch, and whether a pull request may be merged. */
#pragma once

#include "github/pulls.h"

struct required_check {
	const char *name;
	long long app; /* that must report it; 0 for any */
};

typedef VEC(struct required_check) required_list;

/*
 * Adds those of the branch's protection, and of the repository's and organisation's rulesets. If
 * one of those bars a squash, it also sets *forbids_squash, which may be NULL.
 */
bool checks_required(struct gh *gh, const struct link *link, const char *branch,
		     required_list *required, bool *forbids_squash, struct err *e);
/* Those that have not passed, each as "name (state)". */
strv checks_unmet(struct arena *a, const struct pull *pull, const required_list *required);

enum pull_readiness {
	PULL_READY,
	PULL_UNCHECKED, /* no check is required, and none has reported */
	PULL_PENDING,
	PULL_FAILING,
	PULL_CONFLICTING,
	PULL_BEHIND, /* green, but its base takes only what is up to date */
	PULL_HELD,   /* it waits for a person */
};

struct pull_standing {
	enum pull_readiness readiness;
	enum check_state checks;
	const char *summary; /* one line */
};

static inline bool pull_needs_mending(const struct pull_standing *standing)
{
	return standing->readiness == PULL_FAILING || standing->readiness == PULL_CONFLICTING;
}

/* For an open one. Every check counts, required or not. */
struct pull_standing pull_judge(struct arena *a, const struct pull *pull,
				const required_list *required);
/* What its first few failed checks printed: a few kilobytes of anyone's text. */
const char *checks_output(struct gh *gh, const struct link *link, const struct pull *pull);
