/*
 * The live picture of a workspace, as data: what needs the user, what is running, and the counts.
 * `watch`, `work --width` and the dashboard all show this one. docs/watch.md lists its keys.
 */
#pragma once

#include "base/datum.h"
#include "flow/needs.h"
#include "store/agent.h"

/* Keeps, from one picture to the next, what only a change to the workspace can alter. */
struct camera {
	const struct workspace *ws;
	const struct actor *actor;
	uint64_t digest; /* of the last picture, leaving out time, memory and CPU */

	struct arena arena;
	project_list projects;
	int (*counts)[TASK_STATUS_COUNT]; /* for each project; NULL until all has been read */
	struct needs needs;
	int watch;
	int64_t read_ms, rest_ms, taken_ms;
	bool is_outdated; /* by a change that the watch cannot see */
	bool is_moving;	  /* something is running, so the picture changes by the second */
};

struct camera camera_for(const struct workspace *ws, const struct actor *actor);
/* Has it notice changes at once. Without this, it does within some seconds. */
bool camera_follow(struct camera *camera, struct err *e);
void camera_close(struct camera *camera);
#define auto_camera CLEANUP(camera_close)

/* Fills in the object `picture`, which lives in `a`. */
bool picture_take(struct camera *camera, struct arena *a, struct datum *picture, struct err *e);

/* The next picture is due when `ms` is 0. Until then, poll `fd` for that long and ask again. */
struct picture_wait {
	int fd; /* or -1 */
	int ms;
};

struct picture_wait picture_wait_for(const struct camera *camera);
/* The same, for a caller with nothing else to wait for. False if it was interrupted. */
bool picture_await(const struct camera *camera);
