#include "flow/scheduler.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/frame.h"
#include "base/interrupt.h"
#include "flow/display.h"
#include "flow/intake.h"
#include "flow/lane.h"
#include "flow/pace.h"

/* Finished branches that may wait for the queue together, beyond those that agents just left. */
enum {
	QUEUE_ROOM = 64
};

/*
 * A lane that is starting may be about to hand in a finished branch, which is worth the wait. The
 * last in the batch serves it, since a server hears its own verdict only after all the others.
 * It runs every check on its own executor, so tasks with another wait for the next batch.
 */
static void open_batch(struct roster *roster)
{
	auto_arena struct arena scratch = {0};
	struct post *first = roster_first(roster, POST_IS(POST_QUEUED));
	struct buf lines = {&scratch};

	if (!first || roster->server || roster_first(roster, POST_IS(POST_STARTING)))
		return;
	for (struct post *post = first; post; post = roster_queued_with(roster, first)) {
		buf_printf(&lines, "%td %s\n", post - roster->posts, post->ticket);
		post->state = POST_IN_BATCH;
		roster->server = post;
	}
	frame_send(roster->server->socket, LANE_SERVE, buf_str(&lines));
}

static void relay_answer(struct roster *roster, struct str bytes)
{
	struct str number;
	int index = 0;

	str_next(&bytes, ' ', &number);
	str_to_int(number, &index);

	struct post *post = &roster->posts[index];
	if (post->state != POST_IN_BATCH)
		return;
	post->state = POST_ANSWERED;
	frame_send(post->socket, LANE_ANSWER, bytes);
}

static void dismiss(const struct roster *roster, unsigned states)
{
	for (const struct post *post = roster->posts; post < roster->end; post++)
		if (states & POST_IS(post->state))
			shutdown(post->socket, SHUT_WR);
}

/* `ending` is its last frame, or empty if it died without one. */
static void close_lane(struct roster *roster, struct post *post, struct str ending)
{
	if (post == roster->server) {
		roster->server = NULL;
		for (struct post *left = roster->posts; left < roster->end; left++)
			if (left->state == POST_IN_BATCH)
				left->state = POST_QUEUED;
	}
	TEMP_FAILURE_RETRY(waitpid(post->pid, NULL, 0));
	roster_remove(roster, post, ending);
}

/* Returns whether more may be able to start because of it. */
static bool hear(struct roster *roster, struct post *post)
{
	struct reporter *report = roster->shift->runner->ws->report;
	auto_arena struct arena scratch = {0};
	struct str bytes;
	int type;

	if (!frame_receive(&scratch, post->socket, &type, &bytes)) {
		close_lane(roster, post, (struct str){0});
		return true;
	}
	switch (type) {
	case LANE_STEP:
	case LANE_WARNING:
		report->message(report, type == LANE_STEP ? REPORT_STEP : REPORT_WARNING,
				bytes.ptr);
		return false;
	case LANE_ANSWER:
		relay_answer(roster, bytes);
		return false;
	case LANE_SERVED:
		roster->server = NULL;
		return false;
	case LANE_WANTS_SEAT:
		post->state = POST_WANTS_SEAT;
		return true;
	case LANE_LEAVES_SEAT:
		post->state = POST_UNSEATED;
		return true;
	case LANE_TICKET:
		post->ticket = str_dup(&post->arena, bytes);
		post->state = POST_QUEUED;
		return true;
	default:
		close_lane(roster, post, bytes);
		return true;
	}
}

/* None has been reaped, so each pid is still its lane's. Those in a batch await its answers. */
static void interrupt_all(struct roster *roster)
{
	for (const struct post *post = roster->posts; post < roster->end; post++)
		if (post->state != POST_VACANT)
			kill(post->pid, SIGTERM);
	dismiss(roster, POST_ANY & ~(POST_IS(POST_IN_BATCH) | POST_IS(POST_ANSWERED)));
	roster->shift->tally->halted = true;
}

static bool await_lanes(struct roster *roster, struct pollfd *watches, struct camera *camera,
			bool *interrupted)
{
	const struct pace *pace = *interrupted ? NULL : roster->shift->pace;
	const struct picture_wait shown = display_update(camera);
	size_t count = (size_t)(roster->end - roster->posts);

	for (size_t i = 0; i < count; i++)
		watches[i] = (struct pollfd){
			roster->posts[i].state == POST_VACANT ? -1 : roster->posts[i].socket,
			POLLIN};
	watches[count] = (struct pollfd){*interrupted ? -1 : interrupt_fd(), POLLIN};
	watches[count + 1] = (struct pollfd){pace ? pace->watch : -1, POLLIN};
	watches[count + 2] = (struct pollfd){shown.fd, POLLIN};

	int pace_ms = pace ? pace_timeout_ms(pace) : -1;
	bool pace_is_next = pace_ms >= 0 && (shown.ms < 0 || pace_ms <= shown.ms);
	int ready = (int)TEMP_FAILURE_RETRY(
		poll(watches, count + 3, pace_is_next ? pace_ms : shown.ms));
	bool changed = (!ready && pace_is_next) || watches[count + 1].revents;
	if (watches[count].revents) {
		*interrupted = true;
		interrupt_all(roster);
	}
	for (size_t i = 0; i < count; i++)
		if (watches[i].revents)
			changed |= hear(roster, &roster->posts[i]);
	return changed;
}

bool scheduler_vet_width(int width, struct err *e)
{
	return width <= SCHEDULER_MAX_WIDTH ||
	       err_set(e, ERR_USAGE, "--width is over the limit of %d", SCHEDULER_MAX_WIDTH);
}

bool scheduler_run(const struct shift *shift, struct err *e)
{
	struct arena *a = shift->runner->ws->arena;
	size_t count = 2 * (size_t)shift->width + QUEUE_ROOM;
	struct post *posts = arena_alloc(a, count, sizeof(*posts));
	struct pollfd *watches = arena_alloc(a, count + 3, sizeof(*watches));
	struct roster roster = {shift, posts, posts + count};
	auto_camera struct camera camera = camera_for(shift->runner->ws, shift->runner->caller);
	bool interrupted = false;
	bool ok = true;

	if (!interrupt_defer(e))
		return false;
	for (bool changed = true;; changed = await_lanes(&roster, watches, &camera, &interrupted)) {
		if (interrupted && roster_first(&roster, POST_ANY)) {
			dismiss(&roster, POST_IS(POST_QUEUED) | POST_IS(POST_WANTS_SEAT));
			continue;
		}
		if ((changed || interrupted) && !intake_advance(&roster, e))
			ok = false;
		shift->tally->halted |= !ok;
		open_batch(&roster);
		if (!roster_first(&roster, POST_ANY) &&
		    (!ok || !shift->pace || shift->pace->is_over))
			break;
	}
	display_clear(&camera);
	return ok;
}
