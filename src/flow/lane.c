#include "flow/lane.h"

#include <unistd.h>

#include "base/fork.h"
#include "base/frame.h"
#include "base/interrupt.h"
#include "flow/reviewer.h"
#include "flow/ticket_wire.h"

struct lane {
	struct reporter reporter;
	struct runner *runner;
	int socket;
	const char *label; /* or NULL */
	const struct launch_options *launch;
};

static const char *labelled(struct arena *a, const struct lane *lane, const char *text)
{
	return lane->label ? str_format(a, "[%s] %s", lane->label, text) : text;
}

static void pass_message(struct reporter *self, enum report_level level, const char *text)
{
	const struct lane *lane = (struct lane *)self;
	auto_arena struct arena scratch = {0};

	frame_send(lane->socket, level == REPORT_WARNING ? LANE_WARNING : LANE_STEP,
		   str_of(labelled(&scratch, lane, text)));
}

static bool ask(const struct lane *lane, enum lane_frame question, struct str bytes, int *type,
		struct str *reply, struct err *e)
{
	if (frame_send(lane->socket, question, bytes) &&
	    frame_receive(lane->runner->ws->arena, lane->socket, type, reply))
		return true;
	return interrupt_requested()
		       ? err_set(e, ERR_INTERRUPTED, "interrupted")
		       : err_set(e, ERR_FAILED,
				 "its scheduler died; `dacli work` picks it up again");
}

bool lane_is_labelled(const struct lane *lane)
{
	return lane && lane->label;
}

int lane_leave_seat(struct lane *lane)
{
	frame_send(lane->socket, LANE_LEAVES_SEAT, str_of(""));
	return lane->socket;
}

bool lane_await_seat(struct lane *lane, struct err *e)
{
	struct str reply;
	int type;

	return ask(lane, LANE_WANTS_SEAT, str_of(""), &type, &reply, e) &&
	       (type == LANE_GO || err_set(e, ERR_INTERRUPTED, "interrupted"));
}

struct batch {
	const struct lane *lane;
	VEC(struct ticket) tickets;
	VEC(struct str) numbers; /* of their lanes */
};

static void send_answer(const struct lane *lane, struct str number, const struct ticket *ticket)
{
	struct arena *a = lane->runner->ws->arena;
	struct str answer = answer_encode(a, ticket);

	frame_send(lane->socket, LANE_ANSWER,
		   str_of(str_format(a, "%.*s %.*s", STR_ARG(number), STR_ARG(answer))));
}

static void on_answer(void *context, const struct ticket *ticket)
{
	const struct batch *batch = context;

	send_answer(batch->lane, batch->numbers.items[ticket - batch->tickets.items], ticket);
}

/* The lane that served it before may have moved trunk, and died before it could say so. */
static bool find_landed(struct ticket *ticket, struct err *e)
{
	const struct landing *landing = &ticket->landing;
	const struct runner *runner = landing->runner;
	struct candidate c;

	ticket->commit = land_find_landed(landing);
	if (!ticket->commit)
		return true;
	if (!advance_recover(runner->ws->arena, runner->ws->root, e) ||
	    !candidate_build(runner, landing->trunk, landing->branch, &c, e))
		return false;
	/* A branch that may have gained work since then is forgotten, and so kept. */
	if (candidate_is_empty(&c) || landing->standard->attempt)
		ticket->judged = c.branch;
	ticket->verdict.kind = VERDICT_LANDED;
	return true;
}

static void serve(struct lane *lane, struct str lines)
{
	struct arena *a = lane->runner->ws->arena;
	struct batch batch = {lane};
	const char *own_label = lane->label;
	struct str number;

	for (struct str line; str_next(&lines, '\n', &line) && str_next(&line, ' ', &number);) {
		struct ticket ticket;
		struct err e;

		if (!ticket_decode(lane->runner, line, &ticket, &e) || !find_landed(&ticket, &e)) {
			ticket.verdict = (struct verdict){VERDICT_BROKEN, e.text};
			ticket.error = e.kind;
		}
		if (ticket.verdict.kind) {
			send_answer(lane, number, &ticket);
		} else {
			vec_push(a, &batch.tickets, ticket);
			vec_push(a, &batch.numbers, number);
		}
	}

	const struct merge_queue queue = {lane->runner,
					  .names_tasks = own_label || batch.tickets.len > 1,
					  .on_answer = on_answer,
					  .context = &batch,
					  .review = reviewer_judge,
					  .launch = lane->launch};
	lane->label = own_label ? "queue" : NULL;
	queue_serve(&queue, batch.tickets.items, batch.tickets.len);
	lane->label = own_label;
}

bool lane_submit(struct lane *lane, struct ticket *ticket, struct err *e)
{
	struct str reply;
	int type;

	if (!ask(lane, LANE_TICKET, ticket_encode(ticket), &type, &reply, e))
		return false;
	if (type == LANE_SERVE) {
		serve(lane, reply);
		if (!ask(lane, LANE_SERVED, str_of(""), &type, &reply, e))
			return false;
	}
	answer_decode(lane->runner->ws->arena, reply, ticket);
	return true;
}

struct lane *lane_open(struct runner *runner, int socket, const char *label)
{
	struct lane *lane = arena_new(runner->ws->arena, struct lane);

	*lane = (struct lane){{pass_message}, runner, socket, label};
	runner->ws->report = &lane->reporter;
	return lane;
}

void lane_run(const struct lane_start *start)
{
	struct runner runner = *start->runner;
	struct workspace *ws = runner.ws;

	struct lane *lane =
		lane_open(&runner, start->socket, start->is_labelled ? start->file->name : NULL);
	struct job job = {&runner, start->options, .locked = start->lock >= 0, .lane = lane};
	struct datum *described = datum_object(ws->arena);
	struct buf ending = {ws->arena};

	interrupt_forget();
	fd_keep_only(start->socket, start->lock);

	lane->launch = &start->options->launch;

	const struct job_score score = start->errand
					       ? errand_run(start->errand, &job, start->file)
					       : job_load_and_run(&job, start->file, described);
	if (start->is_labelled && !start->errand)
		job_announce(&job);
	runner_close(&runner);
	close(start->lock);
	buf_add(&ending, (struct str){(const char *)&score, sizeof(score)});
	buf_puts(&ending, datum_json(ws->arena, described));
	_exit(frame_send(lane->socket, LANE_ENDED, buf_str(&ending)) ? EXIT_SUCCESS : EXIT_FAILURE);
}
