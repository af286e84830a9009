#include "flow/intake.h"

#include "base/frame.h"
#include "base/fs.h"
#include "flow/forks.h"
#include "flow/lane.h"
#include "flow/pace.h"

static bool start_lane(struct roster *roster, const struct task *t, const struct cast *cast,
		       const struct errand *errand, int lock, struct err *e)
{
	const struct shift *shift = roster->shift;
	struct forked lane;

	if (!forked_start(shift->runner->ws, &lane, e))
		return false;
	if (lane.pid == 0)
		lane_run(&(struct lane_start){shift->runner, &cast->options, &t->file, lock,
					      lane.socket, shift->width > 1 || errand, errand});
	roster_add(roster, t, cast, errand, lane.pid, lane.socket);
	return true;
}

static struct cast cast_for(const struct shift *shift, const struct task *t)
{
	return shift->pace ? cast_by_routing(shift->runner, shift->options, t)
			   : cast_as_given(shift->options, t);
}

static bool fits(void *context, const struct task *t, const lease_list *live)
{
	const struct roster *roster = context;
	const struct pace *pace = roster->shift->pace;
	const struct cast cast = cast_for(roster->shift, t);

	return !(pace && pace_is_paused(pace, cast.options.launch.role)) &&
	       roster_admits(roster, t, &cast, live);
}

/* An errand does not wait for the window: nothing is lost by leaving it out. */
static void give_seats(struct roster *roster)
{
	const struct pace *pace = roster->shift->pace;

	for (struct post *post = roster->posts; pace && post < roster->end; post++)
		if (post->state == POST_WANTS_SEAT &&
		    (pace->is_stopping || (post->duty != DUTY_TASK && !pace_has_tokens(pace, 0)))) {
			post->state = POST_UNSEATED;
			frame_send(post->socket, LANE_STOP, str_of(""));
		}
	for (struct post *post;
	     roster_has_seat(roster) && (post = roster_first(roster, POST_IS(POST_WANTS_SEAT))) &&
	     (!pace || pace_has_tokens(pace, roster_count(roster, POST_IS(POST_WORKING))));) {
		post->state = POST_WORKING;
		post->ran_agent = true;
		frame_send(post->socket, LANE_GO, str_of(""));
	}
}

/* A task that is to be sized first comes round again afterwards. */
static bool start_task(struct roster *roster, const struct task *t, int *lock, struct err *e)
{
	const struct shift *shift = roster->shift;

	if (shift->pace && pace_wants_sized(shift->pace, t)) {
		fd_close(lock);
		return start_lane(roster, t, &(struct cast){*shift->options},
				  &(struct errand){.sizes = true}, -1, e);
	}

	const struct cast cast = cast_for(shift, t);
	if (shift->pace)
		pace_note_taken(shift->pace);
	return start_lane(roster, t, &cast, NULL, *lock, e);
}

static bool take_tasks(struct roster *roster, struct err *e)
{
	const struct shift *shift = roster->shift;

	while (!shift->tally->halted && roster_has_room(roster) &&
	       (!shift->pace || pace_takes_tasks(shift->pace))) {
		auto_arena struct arena scratch = {0};
		bool is_idle = !shift->pace && !roster_first(roster, POST_ANY);
		const struct backlog_look look = {&scratch, is_idle ? NULL : fits, roster};
		auto_close int lock = -1;
		struct task t;

		if (!backlog_next(shift->backlog, &look, &t, &lock, e))
			return false;
		if (!t.file.name)
			break;
		if (!start_task(roster, &t, &lock, e))
			return false;
	}
	return true;
}

/* Cycles that end while the chores of an earlier one are under way share the next round. */
static bool start_chores(struct roster *roster, struct err *e)
{
	const struct shift *shift = roster->shift;
	struct pace *pace = shift->pace;
	const struct task none = {{shift->backlog->project, .name = "chores"}};
	struct errand chores = pace->chores;

	if (!pace->chores_due || pace->is_stopping || roster_has_duty(roster, DUTY_CHORES) ||
	    !roster_first(roster, POST_IS(POST_VACANT)))
		return true;
	chores.is_quiet = !roster_has_duty(roster, DUTY_TASK);
	pace->chores_due = false;
	memset(pace->chores.yields, 0, sizeof(pace->chores.yields));
	return start_lane(roster, &none, &(struct cast){*shift->options}, &chores, -1, e);
}

struct lull_search {
	const struct roster *roster;
	struct lull *lull;
};

/* Whether a task waits only for the token window or for its provider. */
static bool is_held_back(void *context, const struct task *t, const lease_list *live)
{
	const struct lull_search *search = context;
	const struct cast cast = cast_for(search->roster->shift, t);
	bool is_admitted = roster_admits(search->roster, t, &cast, live);

	search->lull->is_crowded_out |= !is_admitted && live->len;
	return is_admitted;
}

static bool find_lull(struct roster *roster, struct lull *lull, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct backlog_look look = {&scratch, is_held_back,
					  &(struct lull_search){roster, lull}};
	auto_close int lock = -1;
	struct task t = {0};

	*lull = (struct lull){
		roster_has_duty(roster, DUTY_TASK) || roster_has_duty(roster, DUTY_SIZING),
		roster_has_duty(roster, DUTY_CHORES),
	};
	if (!lull->has_tasks && !backlog_next(roster->shift->backlog, &look, &t, &lock, e))
		return false;
	lull->has_ready = t.file.name;
	return true;
}

static bool advance_loop(struct roster *roster, struct pace *pace, struct err *e)
{
	struct lull lull;

	for (bool again = true; again;) {
		if (!pace_look(pace, e))
			return false;
		give_seats(roster);
		if (!take_tasks(roster, e) || !start_chores(roster, e) ||
		    !find_lull(roster, &lull, e) || !pace_decide(pace, lull, &again, e))
			return false;
	}
	return true;
}

bool intake_advance(struct roster *roster, struct err *e)
{
	struct pace *pace = roster->shift->pace;

	if (!pace) {
		give_seats(roster);
		return take_tasks(roster, e);
	}
	if (advance_loop(roster, pace, e))
		return true;
	pace->fault = *e;
	pace->is_stopping = true;
	pace->wake_ms = 0;
	give_seats(roster);
	return false;
}
