#include "flow/crew.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/interrupt.h"
#include "flow/spawn.h"
#include "store/index.h"

/* All members write to one pipe. */
struct word_back {
	size_t member;
	char run[64], agent[256];
	struct err trouble;
};

_Static_assert(sizeof(struct word_back) <= PIPE_BUF, "two members' words could interleave");

static void say_nothing(UNUSED struct reporter *self, UNUSED enum report_level level,
			UNUSED const char *text)
{
}

bool crew_vet(const struct runner *runner, struct task *t, const struct crew_member *members,
	      size_t count, struct err *e)
{
	struct reporter quiet = {say_nothing}; /* the launch itself repeats any warning */
	struct workspace ws = *runner->ws;

	ws.report = ws.dry_run ? ws.report : &quiet;
	ws.dry_run = true;
	for (size_t i = 0; i < count; i++) {
		struct runner rehearsal = *runner;

		rehearsal.ws = &ws;
		if (!spawn(&rehearsal, t, &members[i].options, false, datum_object(ws.arena), e))
			return false;
	}
	return true;
}

static const char *text_at(const struct datum *described, const char *key)
{
	const struct datum *value = datum_get(described, str_of(key));

	return value ? value->text : "";
}

/* In the member's own process. */
static bool serve(struct runner runner, struct task *t, const struct crew_member *members,
		  size_t index, int out)
{
	struct datum *described = datum_object(runner.ws->arena);
	struct word_back word = {index};
	struct err failure;

	runner.ws->report->activity = NULL; /* several cannot share one live line */
	if (!spawn(&runner, t, &members[index].options, false, described, &failure))
		word.trouble = failure;
	snprintf(word.run, sizeof(word.run), "%s", text_at(described, "id"));
	snprintf(word.agent, sizeof(word.agent), "%s", text_at(described, "child"));
	return fd_write_all(out, (struct str){(const char *)&word, sizeof(word)});
}

static const char *kept(struct arena *a, const char *text)
{
	return *text ? str_dup(a, str_of(text)) : NULL;
}

/* None has been reaped yet, so each pid is still that member's. */
static void stop_all(const pid_t *pids, size_t count)
{
	for (size_t i = 0; i < count; i++)
		kill(pids[i], SIGTERM);
}

/* Until every member has closed the pipe. */
static void gather(struct arena *a, int in, struct crew_member *members, const pid_t *pids,
		   size_t count)
{
	struct pollfd watches[] = {{in, POLLIN}, {interrupt_fd(), POLLIN}};
	struct word_back word;

	while (TEMP_FAILURE_RETRY(poll(watches, COUNT_OF(watches), -1)) > 0) {
		if (watches[1].revents) {
			stop_all(pids, count);
			watches[1].fd = -1;
			continue;
		}
		if (!fd_read_exact(in, &word, sizeof(word)))
			return;
		members[word.member].run = kept(a, word.run);
		members[word.member].agent = kept(a, word.agent);
		members[word.member].trouble = kept(a, word.trouble.text);
	}
}

bool crew_run(const struct runner *runner, struct task *t, struct crew_member *members,
	      size_t count, struct err *e)
{
	struct arena *a = runner->ws->arena;
	pid_t *pids = arena_alloc(a, count, sizeof(*pids));
	pid_t leader = getpid();
	size_t started = 0;
	int ends[2];

	if (!interrupt_defer(e))
		return false;
	if (pipe2(ends, O_CLOEXEC) < 0)
		return err_errno(e, "cannot make a pipe");
	indexes_close(runner->ws); /* a connection must not cross a fork */
	while (started < count && (pids[started] = fork()) > 0)
		members[started++].trouble = "its supervisor died";
	if (started < count && pids[started] == 0) {
		bool served = prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == leader &&
			      serve(*runner, t, members, started, ends[1]);

		_exit(served ? EXIT_SUCCESS : EXIT_FAILURE);
	}

	bool all_started = started == count || err_errno(e, "cannot start a supervisor");
	if (!all_started)
		stop_all(pids, started);
	fd_close(&ends[1]);
	gather(a, ends[0], members, pids, started);
	fd_close(&ends[0]);
	for (size_t i = 0; i < started; i++)
		TEMP_FAILURE_RETRY(waitpid(pids[i], NULL, 0));
	return all_started &&
	       (!interrupt_requested() || err_set(e, ERR_INTERRUPTED, "interrupted"));
}
