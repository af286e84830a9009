/* Following an origin to everything that it has reached, and recording a review of one thing. */
#pragma once

#include "store/agent.h"
#include "store/event.h"
#include "store/lineage_query.h"

struct reached {
	const char *name; /* as object_name gives it */
	const struct object_facts
		*facts;		    /* NULL for an origin, and for an object that was deleted */
	const struct reached *from; /* the last step of a shortest way here; NULL for an origin */
};

typedef VEC(const struct reached *) reached_list;

/* The objects downstream of each origin that contains `origin`, in any case; the nearest first. */
bool taint_walk(const struct workspace *ws, const char *origin, reached_list *reached,
		struct err *e);

/* Whose briefs the objects can enter. */
struct radius {
	strv projects;
	strv tasks; /* the ids of those that are reached, or that a pending event is about */
	bool tree_wide;
	struct map seen_projects, seen_tasks;
	struct map pending; /* events by their paths; read when the first is reached */
};

/* For an object that has facts. */
bool radius_add(const struct workspace *ws, struct radius *radius, const struct reached *object,
		struct err *e);

struct review {
	const char *object;
	strv origins;
	struct event event;
};

/* `ref` is an object's name, the id in it, or a task's ref. */
bool taint_clear(struct workspace *ws, const struct actor *actor, const char *ref,
		 const char *reason, struct review *review, struct err *e);
/* For a review that is taken back: marks what came of its object while that counted as clean. */
bool taint_withdraw(struct txn *txn, const struct event *review, struct err *e);
