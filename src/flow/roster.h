/* What the scheduler knows of its lanes, and what that leaves room for. */
#pragma once

#include <sys/types.h>

#include "flow/casting.h"
#include "flow/errand.h"
#include "flow/scheduler.h"

enum post_state {
	POST_VACANT,
	POST_STARTING, /* with a seat kept for it */
	POST_WORKING,
	POST_QUEUED,
	POST_IN_BATCH,
	POST_ANSWERED,
	POST_WANTS_SEAT,
	POST_UNSEATED, /* at work, with no agent */
};

enum duty {
	DUTY_TASK,
	DUTY_SIZING,
	DUTY_CHORES,
};

#define POST_IS(state) (1U << (state))
#define POST_ANY (~POST_IS(POST_VACANT))
#define POST_SEATED (POST_IS(POST_STARTING) | POST_IS(POST_WORKING))

/* The scheduler's end of one lane. */
struct post {
	enum post_state state;
	enum duty duty;
	struct arena arena;
	pid_t pid;
	int socket;
	size_t turn; /* the lower goes first */
	struct task_file file;
	const char *task_id;
	const char *role;	 /* or NULL */
	bool role_places_checks; /* with an executor or resources of its own */
	strv claims;
	bool ran_agent;
	const char *ticket;
};

struct roster {
	const struct shift *shift;
	struct post *posts, *end;
	struct post *server; /* of the merge queue, or NULL */
	size_t started;
};

/* The one that has been there the longest, of those in one of `states`; or NULL. */
struct post *roster_first(const struct roster *roster, unsigned states);
/* The same of those in the queue whose checks run where those of `other` do. */
struct post *roster_queued_with(const struct roster *roster, const struct post *other);
int roster_count(const struct roster *roster, unsigned states);
bool roster_has_duty(const struct roster *roster, enum duty duty);
bool roster_has_seat(const struct roster *roster);
/* Whether one more task may start. */
bool roster_has_room(const struct roster *roster);
/* Whether its claims and its role leave room for it beside the lanes and the `live` runs. */
bool roster_admits(const struct roster *roster, const struct task *t, const struct cast *cast,
		   const lease_list *live);

/* `errand` is NULL for a job. */
void roster_add(struct roster *roster, const struct task *t, const struct cast *cast,
		const struct errand *errand, pid_t pid, int socket);
/* Enters in the tally how its job ended. `ending` is its last frame, or empty if it just died. */
void roster_remove(struct roster *roster, struct post *post, struct str ending);
