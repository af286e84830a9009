#include "flow/roster.h"

#include <sys/param.h>

#include "base/fs.h"
#include "base/json.h"
#include "flow/pace.h"
#include "plan/claims.h"

struct post *roster_first(const struct roster *roster, unsigned states)
{
	struct post *first = NULL;

	for (struct post *post = roster->posts; post < roster->end; post++)
		if (states & POST_IS(post->state) && (!first || post->turn < first->turn))
			first = post;
	return first;
}

static bool check_alike(const struct post *x, const struct post *y)
{
	return str_equal(x->role, y->role) || !(x->role_places_checks || y->role_places_checks);
}

struct post *roster_queued_with(const struct roster *roster, const struct post *other)
{
	struct post *first = NULL;

	for (struct post *post = roster->posts; post < roster->end; post++)
		if (post->state == POST_QUEUED && check_alike(post, other) &&
		    (!first || post->turn < first->turn))
			first = post;
	return first;
}

int roster_count(const struct roster *roster, unsigned states)
{
	int count = 0;

	for (const struct post *post = roster->posts; post < roster->end; post++)
		count += (states & POST_IS(post->state)) != 0;
	return count;
}

bool roster_has_duty(const struct roster *roster, enum duty duty)
{
	for (const struct post *post = roster->posts; post < roster->end; post++)
		if (post->state != POST_VACANT && post->duty == duty)
			return true;
	return false;
}

bool roster_has_seat(const struct roster *roster)
{
	return roster_count(roster, POST_SEATED) < roster->shift->width;
}

/* Whether it has an agent, or may have one again. */
static bool is_staffed(const struct post *post)
{
	return post->ran_agent || post->state == POST_STARTING;
}

/*
 * A task gives up its seat while it is in the queue. Each still holds a checkout, so there is a
 * bound on them, which at width 1 has every task start from a trunk that holds the one before.
 */
bool roster_has_room(const struct roster *roster)
{
	int staffed = 0;

	for (const struct post *post = roster->posts; post < roster->end; post++)
		staffed += is_staffed(post);
	/* The other attempts of a race go on while one is in the queue. */
	if (job_races(roster->shift->options) && staffed >= roster->shift->width)
		return false;
	return roster_has_seat(roster) && staffed < 2 * roster->shift->width - 1 &&
	       roster_first(roster, POST_IS(POST_VACANT)) &&
	       !roster_first(roster, POST_IS(POST_WANTS_SEAT));
}

static bool is_own(const struct roster *roster, const char *task_id)
{
	for (const struct post *post = roster->posts; post < roster->end; post++)
		if (post->state != POST_VACANT && str_equal(post->task_id, task_id))
			return true;
	return false;
}

/* One that is missing or broken asks for nothing. */
static struct role role_named(const struct roster *roster, struct arena *a, const char *name)
{
	struct workspace ws = workspace_in(roster->shift->runner->ws, a);
	struct err unknown;
	struct role role;

	return name && role_load(&ws, name, &role, &unknown) ? role : (struct role){0};
}

static bool places_checks(struct role role)
{
	for (size_t i = 0; i < RESOURCE_COUNT; i++)
		if (role.resources.of[i])
			return true;
	return role.executor;
}

bool roster_admits(const struct roster *roster, const struct task *t, const struct cast *cast,
		   const lease_list *live)
{
	const char *role = cast->options.launch.role;
	int wip = role_named(roster, t->doc.arena, role).wip;
	int in_role = 0;

	if (is_own(roster, t->id))
		return false;
	for (const struct post *post = roster->posts; post < roster->end; post++) {
		if (post->state != POST_VACANT && claims_overlap(&cast->reach, &post->claims))
			return false;
		in_role += post->state != POST_VACANT && str_equal(post->role, role);
	}
	vec_each (lease, live) {
		if (claims_overlap(&cast->reach, &lease->claims))
			return false;
		in_role += str_equal(lease->role, role) && !is_own(roster, lease->task_id);
	}
	return !wip || (in_role + 1) * MAX(cast->options.attempts, 1) <= wip;
}

void roster_add(struct roster *roster, const struct task *t, const struct cast *cast,
		const struct errand *errand, pid_t pid, int socket)
{
	struct post *post = roster_first(roster, POST_IS(POST_VACANT));
	const char *role = cast->options.launch.role;
	struct arena *a = &post->arena;

	*post = (struct post){POST_STARTING, .pid = pid, .socket = socket,
			      .turn = ++roster->started};
	if (errand)
		post->duty = errand->sizes ? DUTY_SIZING : DUTY_CHORES;
	else if (role)
		post->role = str_dup(a, str_of(role));
	post->role_places_checks = places_checks(role_named(roster, a, post->role));
	if (post->duty == DUTY_CHORES)
		post->state = POST_UNSEATED;
	post->file = task_file_copy(a, &t->file);
	post->task_id = str_dup(a, str_of(t->id));
	vec_each (claim, &cast->reach)
		strv_push(a, &post->claims, str_dup(a, str_of(*claim)));
}

static struct job_score score_the_dead(const struct roster *roster, struct post *post,
				       struct str *description)
{
	struct job job = {roster->shift->runner, roster->shift->options,
			  .task = {post->file, post->task_id, .doc = doc_new(&post->arena)},
			  .ending = JOB_STOPPED, .reason = "its supervisor died"};
	struct datum *described = datum_object(&post->arena);

	job_describe(&job, described);
	*description = str_of(datum_json(&post->arena, described));
	return (struct job_score){JOB_STOPPED, .error = {ERR_FAILED}};
}

static void enter_job(const struct shift *shift, struct post *post, const struct job_score *score,
		      struct str description)
{
	json_auto_t *sent = js_parse_object(description);

	if (shift->pace &&
	    !pace_note_ended(shift->pace, &post->file, post->role, score, js_get(sent, "reason"))) {
		tally_add_cost(shift->tally, score);
		return;
	}

	struct datum *listed = tally_entry(shift->tally, score);
	struct datum *described = listed ? listed : datum_object(&post->arena);
	js_copy_members(listed ? shift->runner->ws->arena : &post->arena, sent, described);
	tally_add(shift->tally, score, described);
}

void roster_remove(struct roster *roster, struct post *post, struct str ending)
{
	struct str description;
	struct job_score score;

	if (ending.len) {
		memcpy(&score, ending.ptr, sizeof(score));
		description = str_slice(ending, sizeof(score), ending.len);
	} else {
		score = score_the_dead(roster, post, &description);
	}
	if (post->duty == DUTY_TASK)
		enter_job(roster->shift, post, &score, description);
	else
		tally_add_cost(roster->shift->tally, &score);
	if (post->duty == DUTY_SIZING && !score.reached_goal)
		pace_note_unsizable(roster->shift->pace, post->task_id);
	fd_close(&post->socket);
	arena_free(&post->arena);
	*post = (struct post){POST_VACANT};
}
