/*
 * sandbox_run, for a command that is on another machine. Nothing that a worker sends is trusted:
 * each message is bounded and has its place in the order of things, and each object is checked.
 */
#pragma once

#include "run/keep.h"
#include "run/remote/mission.h"
#include "run/station.h"
#include "run/whereabouts.h"

struct relay {
	const struct runner *runner;
	const struct executor *executor;
	struct mission mission;

	/* For an agent. */
	struct transcript *transcript;
	void *context; /* for the callback */
	bool (*on_started)(void *context, const struct station_facts *facts, struct err *e);
	const char *broker_socket;

	/* What relay_run finds. */
	struct whereabouts where;
	const char *sandbox;
	const char *lost;	/* why its outcome is unknown or cut short; or NULL */
	struct harvest harvest; /* whose objects are in the repository */
	const char *blocker;	/* see station_blocker */
	bool in_setup;
	strv denials; /* of a check: the members of each in turn */
};

/*
 * Uses the callbacks, watches, grace and display of `job`, whose plan is not read. Time counts from
 * the command's start. Fails if no node could start it; one that is lost later sets `lost`.
 */
bool relay_run(struct relay *r, const struct sandbox_job *job, struct sandbox_result *result,
	       struct err *e);

struct greeting {
	const char *node, *version, *sandbox;
};

/* Starts a worker that only says where it is. */
bool relay_greet(struct workspace *ws, const struct executor *x, struct greeting *g, struct err *e);
