/*
 * Executors: how to start dacli's worker on another machine. Each is a file under executors/, or a
 * built-in preset, and is loaded together with the resources that a launch asks it for.
 */
#pragma once

#include "team/named.h"
#include "team/role.h"

/* The executor that is this machine, and has no definition. */
#define EXECUTOR_LOCAL "local"

enum {
	HOST_MAX_SLOTS = 1024
};

struct host {
	const char *name;
	int slots;
};

struct executor {
	const char *name;
	struct doc doc;
	bool built_in;
	strv command;	     /* with {placeholders} */
	strv options;	     /* what {options} stands for */
	strv remote;	     /* the words before `program`, on the other machine */
	const char *program; /* dacli, as that machine finds it */
	const char *cache;   /* the worker's folder there, or NULL for its default */
	bool through_shell;  /* the command hands its words to a shell there, as ssh does */
	bool tracked_only;   /* its work needs no submodule and no included file */
	int start_timeout_s; /* from starting the command until a worker answers */
	strv env_passthrough;
	VEC(struct host) hosts;
	struct resources resources;
};

extern const struct named_kind EXECUTORS;

bool executor_parse(const char *name, const struct doc *d, struct executor *x, struct err *e);
/* The workspace's executors, and the presets that need nothing more to be used. */
bool executor_names(const struct workspace *ws, strv *names, struct err *e);
/* With the resources of `role`, which may be NULL, and else those of the settings. */
bool executor_load(const struct workspace *ws, const char *name, const struct role *role,
		   struct executor *x, struct err *e);
/* The executor that is `wanted`, else the role's, else the default. NULL for this machine. */
bool executor_resolve(const struct workspace *ws, const char *wanted, const struct role *role,
		      const struct executor **x, struct err *e);

/* Fails if this machine lacks the command. */
bool executor_is_installed(struct arena *a, const struct executor *x, struct err *e);
/* The same, and asks consent in a clone, whose settings can choose a preset too. */
bool executor_may_start(const struct workspace *ws, const struct executor *x, struct err *e);

struct job_order {
	const char *job;  /* what the scheduler's listing will call it */
	int limit_s;	  /* how long it may run; 0 if nothing limits that */
	const char *host; /* one of the executor's, if it has any */
};

/* The whole command line. An argument is left out if a placeholder in it has no value. */
strv executor_argv(struct arena *a, const struct executor *x, const struct job_order *order);
/* All that the command gets of this process's environment, so that it can pass on no more. */
strv executor_env(struct arena *a, const struct executor *x);
