/* What the commands that accept and land share. Their arguments have a struct delivery at `at`. */
#pragma once

#include "commands/launch_options.h"
#include "commands/proposed_call.h"
#include "flow/delivery.h"
#include "plan/projects.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a member's name
#define DELIVERY_OPTS(args, at)                                                                    \
	OPT_LINE(args, at.verify, "verify", "cmd", "A check to pass, beside the stored ones",      \
		 .closed_to_runs = true),                                                          \
		OPT_LINE(args, at.into, "into", "b", "The branch that stands for trunk",           \
			 .closed_to_runs = true),                                                  \
		OPT_FLAG(args, at.allow_unverified, "allow-unverified",                            \
			 "Go on where there is no check or no criterion", .privileged = true),     \
		OPT_COOPERATIVE(args, at)

#define LANDING_OPTS(args, at)                                                                     \
	DELIVERY_OPTS(args, at),                                                                   \
		OPT_LINE(args, at.base, "landing-base", "b", "The same as --into"),                \
		OPT_CHOICE(args, at.mode, "landing-mode", landing_mode_names,                      \
			   "Stands for the project's landing mode")

#define OPT_UNOBSERVABLE(args, at)                                                                 \
	OPT_FLAG(args, at.allow_unobservable, "allow-unobservable-check-policy",                   \
		 "Go on if GitHub's required checks cannot be read", .privileged = true)

#define OPT_AUTO_MERGE(args, at)                                                                   \
	OPT_FLAG(args, at.auto_merge, "auto", "Have GitHub merge it once its checks pass")

#define MERGE_OPTS(args, at)                                                                       \
	OPT_AUTO_MERGE(args, at),                                                                  \
		OPT_FLAG(args, at.merge_commit, "merge",                                           \
			 "Merge with a merge commit, not a squash"),                               \
		OPT_FLAG(args, at.no_merge, "no-merge", "Leave the pull request open")

#define PR_OPTS(args, at)                                                                          \
	OPT_FLAG(args, at.asks_pr, "pr", "Land by pull request: --landing-mode pr"),               \
		MERGE_OPTS(args, at)
// NOLINTEND(bugprone-macro-parentheses)

#define DELIVERY_VIEW                                                                              \
	"{#tasks}{task}: {outcome}{#landed} on {trunk} as {commit:short}{/}"                       \
	"{#cleanup_pending}, cleanup pending: {cleanup_pending}{/}{#reason}: {reason}{/}\n"        \
	"{#pr}  pull request:\t{pr}\n{/}"                                                          \
	"{check_output:quote}{#next}  next:\t{next}\n{/}{/}"

/* A refusal that came before any task has nothing to show but its error. */
static inline bool show_tasks(struct ctx *c, bool ok)
{
	const struct datum *tasks = datum_get(c->result, str_of("tasks"));

	proposals_mention(c);
	if (!ok && !(tasks && tasks->len))
		c->result = NULL;
	return ok;
}
