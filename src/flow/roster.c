#include "flow/roster.h"

#include <sys/param.h>

#include "base/fs.h"
#include "base/json.h"
#include "plan/claims.h"

struct post *roster_first(const struct roster *roster, unsigned states)
{
	struct post *first = NULL;

	for (struct post *post = roster->posts; post < roster->end; post++)
		if (states & POST_IS(post->state) && (!first || post->turn < first->turn))
			first = post;
	return first;
}

static int count_in(const struct roster *roster, unsigned states)
{
	int count = 0;

	for (const struct post *post = roster->posts; post < roster->end; post++)
		count += (states & POST_IS(post->state)) != 0;
	return count;
}

bool roster_has_seat(const struct roster *roster)
{
	return count_in(roster, POST_SEATED) < roster->shift->width;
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
	       roster_first(roster, POST_IS(POST_VACANT));
}

/* A task whose claims are invalid has none here, and its job says what is wrong with them. */
static strv claims_of(const struct roster *roster, const struct task *t)
{
	struct err invalid;
	strv claims;

	return launch_claims(&roster->shift->options->launch, t, &claims, &invalid) ? claims
										    : (strv){0};
}

static bool is_own(const struct roster *roster, const char *task_id)
{
	for (const struct post *post = roster->posts; post < roster->end; post++)
		if (post->state != POST_VACANT && str_equal(post->task_id, task_id))
			return true;
	return false;
}

static int wip_of(const struct roster *roster, struct arena *a, const char *name)
{
	struct workspace ws = *roster->shift->runner->ws;
	struct err unknown;
	struct role role;

	ws.arena = a;
	return name && role_load(&ws, name, &role, &unknown) ? role.wip : 0;
}

bool roster_admits(const struct roster *roster, const struct task *t, const lease_list *live)
{
	const char *role = roster->shift->options->launch.role;
	const strv claims = claims_of(roster, t);
	int wip = wip_of(roster, t->doc.arena, role);
	int in_role = 0;

	if (is_own(roster, t->id))
		return false;
	for (const struct post *post = roster->posts; post < roster->end; post++) {
		if (post->state != POST_VACANT && claims_overlap(&claims, &post->claims))
			return false;
		in_role += post->state != POST_VACANT && str_equal(post->role, role);
	}
	vec_each (lease, live) {
		if (claims_overlap(&claims, &lease->claims))
			return false;
		in_role += str_equal(lease->role, role) && !is_own(roster, lease->task_id);
	}
	return !wip || (in_role + 1) * MAX(roster->shift->options->attempts, 1) <= wip;
}

void roster_add(struct roster *roster, const struct task *t, pid_t pid, int socket)
{
	struct post *post = roster_first(roster, POST_IS(POST_VACANT));
	struct arena *a = &post->arena;
	const strv claims = claims_of(roster, t);

	*post = (struct post){POST_STARTING, .pid = pid, .socket = socket,
			      .turn = ++roster->started,
			      .role = roster->shift->options->launch.role};
	post->file = (struct task_file){str_dup(a, str_of(t->file.project)), .seq = t->file.seq,
					.name = str_dup(a, str_of(t->file.name))};
	post->task_id = str_dup(a, str_of(t->id));
	vec_each (claim, &claims)
		strv_push(a, &post->claims, str_dup(a, str_of(*claim)));
}

static struct job_score score_the_dead(const struct roster *roster, struct post *post,
				       struct datum *described)
{
	struct job job = {roster->shift->runner, roster->shift->options,
			  .task = {post->file, post->task_id, .doc = doc_new(&post->arena)},
			  .ending = JOB_STOPPED, .reason = "its supervisor died"};

	job_describe(&job, described);
	return (struct job_score){JOB_STOPPED, .error = {ERR_FAILED}};
}

void roster_remove(struct roster *roster, struct post *post, struct str ending)
{
	struct tally *tally = roster->shift->tally;
	struct datum *described = push_object(tally->jobs);
	struct job_score score;

	if (ending.len) {
		json_auto_t *sent = js_parse_object(str_slice(ending, sizeof(score), ending.len));

		memcpy(&score, ending.ptr, sizeof(score));
		js_copy_members(roster->shift->runner->ws->arena, sent, described);
	} else {
		score = score_the_dead(roster, post, described);
	}
	tally_add(tally, &score, described);
	roster_show(roster, post, (struct str){0});
	fd_close(&post->socket);
	arena_free(&post->arena);
	*post = (struct post){POST_VACANT};
}

void roster_show(struct roster *roster, struct post *post, struct str activity)
{
	struct reporter *report = roster->shift->runner->ws->report;
	auto_arena struct arena scratch = {0};
	json_auto_t *sent = js_parse_object(activity);
	int others = count_in(roster, POST_ANY) - 1;
	struct activity now = {js_get(sent, "phase"), js_get(sent, "tool"),
			       js_get_int(sent, "elapsed_ms"), js_get_int(sent, "tokens")};

	if (roster->shown ? roster->shown != post : !sent)
		return;
	if (sent && others)
		now.phase = str_format(&scratch, "%d tasks  %s", others + 1, now.phase);
	roster->shown = sent ? post : NULL;
	report->activity(report, sent ? &now : NULL);
}
