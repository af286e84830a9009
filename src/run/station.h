/*
 * The part of a run that belongs to the machine which the agent is on: its plan, its HOME and its
 * login. The supervisor is its own station, unless a worker is.
 */
#pragma once

#include "run/login.h"
#include "run/order.h"
#include "run/transcript.h"
#include "run/usage_watch.h"
#include "sandbox/sandbox.h"

/* Makes the slot's gate, and the plan that launches the agent in the slot. */
bool station_plan(const struct runner *runner, const struct order *order, struct launch_plan *plan,
		  struct err *e);

/* What a run's record says of the machine. */
struct station_facts {
	const char *checkout, *program, *sandbox;
	strv variables, instructions, provenance, user_sources;
	const char *plan; /* as JSON */
};

struct station_facts station_describe(const struct runner *runner, const struct order *order,
				      const struct launch_plan *plan);
/* The name of what confines this process's launches. */
const char *station_sandbox(bool unconfined);

/* Set the first three members, and zero the rest. */
struct station {
	const struct runner *runner;
	const struct order *order;
	struct transcript *transcript;
	struct login login;
	struct usage_watch usage;
};

/* Furnishes HOME, and fills in `job` but for its callbacks. station_close follows in any case. */
bool station_open(struct station *s, const struct launch_plan *plan, struct sandbox_job *job,
		  struct err *e);
void station_output(struct station *s, enum proc_stream stream, struct str bytes);
void station_close(struct station *s);

/* What an agent that cannot run dacli wrote to blocked.txt, without secrets; or NULL. */
const char *station_blocker(const struct slot *slot);
