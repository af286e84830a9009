/* What the commands that launch agents share. `at` is their struct launch_options. */
#pragma once

#include "commands/command.h"
#include "run/launch.h"
#include "run/runner.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a member's name
#define OPT_COOPERATIVE(args, at)                                                                  \
	OPT_FLAG(args, at.cooperative, "cooperative",                                              \
		 "Go on without a sandbox if this machine has none", .privileged = true)

#define OPT_USER_CONFIG(args, at)                                                                  \
	OPT_FLAG(args, at.allow_user_config, "allow-user-config",                                  \
		 "Show the agent your own instructions, skills and settings", .privileged = true)

#define OPT_EXECUTOR(args, at)                                                                     \
	OPT_LINE(args, at.executor, "executor", "ex",                                              \
		 "Where agents and checks run: local, slurm or one that you added",                \
		 .closed_to_runs = true)

#define OPT_ADVISE(args)                                                                           \
	OPT_FLAG(args, advise, "advise", "Say what it is likely to cost, and launch nothing")

#define OPT_FORCE(args, at)                                                                        \
	OPT_FLAG(args, at.force, "force", "Launch even on a tainted brief", .privileged = true)

#define LAUNCH_OPTS(args, at)                                                                      \
	OPT_LIST(args, at.claims, "claim", "paths", "The only paths that the agent may change"),   \
		OPT_LINE(args, at.runtime, "runtime", "rt",                                        \
			 "A runtime or a preset, if there are several"),                           \
		OPT_LINE(args, at.role, "role", "r",                                               \
			 "A role, for its prompt, runtime, model and limits"),                     \
		OPT_LINE(args, at.model, "model", "m", "The model to ask the runtime for"),        \
		OPT_EXECUTOR(args, at), OPT_USER_CONFIG(args, at), OPT_COOPERATIVE(args, at)

/* Those of spawn that supervise has too, the timeout aside. */
#define SPAWN_OPTS(args, at)                                                                       \
	OPT_CHOICE(args, at.grant, "grant", grant_names,                                           \
		   "Whether it may write; the role's, or ro"),                                     \
		LAUNCH_OPTS(args, at),                                                             \
		OPT_NUMBER(args, at.budget, "budget", "N",                                         \
			   "Limit its brief, and its output where that is counted, to N tokens",   \
			   .allows_zero = true),                                                   \
		OPT_NUMBER(args, at.max_tokens, "max-tokens", "N", "End it at N output tokens"),   \
		OPT_FLAG(args, at.allow_advisory_tokens, "allow-advisory-tokens",                  \
			 "Launch even if --max-tokens cannot be enforced"),                        \
		OPT_FLAG(args, at.pr, "pr",                                                        \
			 "Have it describe its work for a pull request, in a note",                \
			 .privileged = true),                                                      \
		OPT_FLAG(args, at.review, "review", "Have it review the task's branch"),           \
		OPT_NUMBER(args, at.pr_number, "pr-number", "N",                                   \
			   "The pull request to review, which is fetched to the task's branch"),   \
		OPT_FLAG(args, at.structured_review, "structured-review-result",                   \
			 "Require the review as a result that dacli validates"),                   \
		OPT_LINE(args, at.fingerprint, "preflight-fingerprint", "sha256",                  \
			 "Refuse unless the launch is the one that preflight described"),          \
		OPT_FORCE(args, at)
// NOLINTEND(bugprone-macro-parentheses)

#define LAUNCH_VIEW                                                                                \
	"{#runtime}  runtime:\t{runtime} ({grant}){#executor}, on {executor}{/}\n  "               \
	"command:\t{argv:words}\n{/}"

#define TAINT_VIEW "taint:\t{#tainted}TAINTED by {origins}, through {through}{/}{^tainted}none{/}\n"

#define SIZING_VIEW                                                                                \
	"{#sizing}{task_name}: {advice}\n{#max_tokens}  --max-tokens:\t{max_tokens}\n{/}"          \
	"{#_claimed}  claims:\t{claims}\n{/}{#taint}  " TAINT_VIEW "{/}"                           \
	"nothing was launched; leave out --advise to launch\n{/}"

static inline struct runner runner_for(const struct ctx *c)
{
	return (struct runner){.ws = c->ws, .caller = c->actor, .serve = c->serve};
}
