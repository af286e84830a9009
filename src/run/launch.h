/* What to launch, and whether it may be. Nothing here writes, so a refusal leaves nothing. */
#pragma once

#include "base/datum.h"
#include "brief/brief.h"
#include "run/adapter.h"
#include "run/executor.h"
#include "run/routes.h"

/* One place on a verification panel. */
struct seat {
	int number, of;
	const char *statement; /* to refute */
	struct brief brief;    /* from before any seat began, so that it holds no other's verdict */
};

/* As given on a command line: NULL or 0 where it is silent. */
struct launch_options {
	const char *runtime, *role, *model, *grant, *executor;
	strv claims;
	int timeout_s;
	int budget, max_tokens; /* in output tokens */
	int brief_tokens;	/* in place of `budget`, for the brief alone */
	strv harnesses;		/* the only families of runtimes to use; none for any */
	bool estimates;		/* it is to size the task */
	bool allow_advisory_tokens;
	bool cooperative;
	bool patient; /* sit through a runtime's short pause, and do not refuse it */
	bool allow_user_config;
	const char *fingerprint; /* of the launch contract that preflight printed */
	bool review, structured_review, pr;
	bool leaves_worktree; /* for a person, once the run has ended */
	bool gates_landing;   /* its review decides whether the checkout lands */
	int pr_number;
	const struct seat *seat; /* or NULL */
	const char *attempt;	 /* see struct actor */
	bool force;		 /* past the taint gate */
};

/* How --max-tokens holds. */
enum token_mode {
	TOKENS_UNLIMITED,
	TOKENS_BY_SUPERVISOR,
	TOKENS_BY_RUNTIME,
	TOKENS_ADVISORY,
};

extern const char *const token_mode_names[];

struct launch {
	struct adapter adapter;
	const char *program;
	const struct role *role;	 /* or NULL */
	const char *model;		 /* or NULL */
	const struct executor *executor; /* NULL for this machine */
	enum grant grant;
	enum token_mode token_mode;
	int token_limit; /* --max-tokens where the supervisor can count them; otherwise 0 */
	route_list routes;
	size_t route; /* the one in use */
	struct launch_options options;
};

/* Takes the first of the role's routes that is installed and not paused. */
bool launch_resolve(const struct workspace *ws, const struct actor *caller,
		    const struct launch_options *options, struct launch *launch, struct err *e);
/* The same for a launch whose options, grant and routes the caller has filled in. */
bool launch_take_first(const struct workspace *ws, struct launch *launch, struct err *e);
/* On this machine. */
bool launch_find_program(const struct workspace *ws, struct launch *launch, struct err *e);
/* Moves to the next route that can be used, and says `why`. False, and no change, if none can. */
bool launch_fall_back(const struct workspace *ws, struct launch *launch, const char *why);
/* How long until one of its routes is no longer paused; 0 if one is not, or none can be used. */
int64_t launch_pause_left_ms(const struct workspace *ws, const struct launch *launch);
/* The output tokens that earlier attempts and turns took from a launch's limits. */
struct spending {
	long long own;	/* from --max-tokens */
	long long tree; /* from --budget, which its descendants share */
};

/* The limit that has nothing left, or 0. */
int launch_spent_limit(const struct launch *launch, struct spending spent);
/* The turns that a task gets when no flag says: the role's, or else the workspace's. */
int launch_default_turns(const struct workspace *ws, const struct launch_options *options);
/* The executor that the options lead to, for checks, which need no runtime. */
bool launch_find_executor(const struct workspace *ws, const struct launch_options *options,
			  const struct executor **x, struct err *e);
/* Picks the back end that the settings allow, or refuses. */
bool launch_choose_sandbox(const struct workspace *ws, struct err *e);
/* Sets *unconfined only when there is no sandbox and `cooperative` accepts that. */
bool launch_find_confinement(const struct workspace *ws, bool cooperative, bool *unconfined,
			     struct err *e);
/* The claims that were given, or else the task's own. */
bool launch_claims(const struct launch_options *options, const struct task *t, strv *claims,
		   struct err *e);
/* The command line, the prompt aside. */
strv launch_argv(const struct launch *launch, bool unconfined);
/* Adds the runtime, the grant and the command line. */
void launch_describe(const struct launch *launch, struct datum *described);
/* Refuses a prompt that this runtime has no way to receive. */
bool launch_accepts_prompt(const struct launch *launch, struct str prompt, struct err *e);
