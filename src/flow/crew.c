#include "flow/crew.h"

#include "base/frame.h"
#include "base/interrupt.h"
#include "flow/forks.h"
#include "flow/spawn.h"

/* A frame's type says which of a member's texts it holds. */
enum word {
	WORD_RUN,
	WORD_AGENT,
	WORD_TROUBLE,
};

struct crew {
	const struct runner *runner;
	struct task *task;
	struct crew_member *members;
};

bool crew_vet(const struct runner *runner, struct task *t, const struct crew_member *members,
	      size_t count, struct err *e)
{
	struct workspace ws = *runner->ws;

	ws.report = ws.dry_run ? ws.report : &report_nowhere; /* the launch repeats any warning */
	ws.dry_run = true;
	for (size_t i = 0; i < count; i++) {
		struct runner rehearsal = *runner;

		rehearsal.ws = &ws;
		if (!spawn(&rehearsal, t, &members[i].options, false, datum_object(ws.arena), e))
			return false;
	}
	return true;
}

static void serve(void *context, size_t index, int socket)
{
	const struct crew *crew = context;
	struct runner runner = *crew->runner;
	struct datum *described = datum_object(runner.ws->arena);
	struct err failure;

	runner.ws->report->activity = NULL; /* several cannot share one live line */

	bool ok = spawn(&runner, crew->task, &crew->members[index].options, false, described,
			&failure);
	frame_send(socket, WORD_RUN, str_of(datum_text(described, "id")));
	frame_send(socket, WORD_AGENT, str_of(datum_text(described, "child")));
	frame_send(socket, WORD_TROUBLE, str_of(ok ? "" : failure.text));
}

static void hear(void *context, size_t index, int type, struct str bytes)
{
	struct crew_member *member = &((struct crew *)context)->members[index];
	const char **const texts[] = {[WORD_RUN] = &member->run,
				      [WORD_AGENT] = &member->agent,
				      [WORD_TROUBLE] = &member->trouble};

	*texts[type] = bytes.len ? bytes.ptr : NULL;
}

bool crew_run(const struct runner *runner, struct task *t, struct crew_member *members,
	      size_t count, struct err *e)
{
	struct crew crew = {runner, t, members};
	struct fork_group group = {runner->ws, count, serve, hear, &crew};

	for (size_t i = 0; i < count; i++)
		members[i].trouble = "its supervisor died";
	return fork_group_run(&group, e) &&
	       (!interrupt_requested() || err_set(e, ERR_INTERRUPTED, "interrupted"));
}
