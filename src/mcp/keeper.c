#include "mcp/keeper.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fork.h"
#include "base/frame.h"
#include "base/fs.h"
#include "base/text.h"
#include "mcp/result.h"

enum {
	PROGRESS_COLUMNS = 200,
	PROGRESS_GAP_MS = 250,
};

struct progress {
	const struct asker *asker;
	int socket;
	int steps;
	int64_t next_ms;
};

static void report_progress(void *context, struct str note)
{
	struct progress *progress = context;
	auto_arena struct arena scratch = {0};

	if (clock_steady_ms() < progress->next_ms)
		return;
	progress->next_ms = clock_steady_ms() + PROGRESS_GAP_MS;
	frame_send(progress->socket, KEEPER_PROGRESS,
		   str_of(wire_progress(&scratch, progress->asker, ++progress->steps,
					text_excerpt(&scratch, str_trim(note), PROGRESS_COLUMNS))));
}

/* Nothing that a command starts may read the client's messages or write among the server's. */
static bool leave_server(int socket)
{
	fd_keep_only(socket, -1);

	auto_close int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	return dup2(null, STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0;
}

/* In a session of its own, this outlives a client that kills the server's whole group. */
static bool prepare_to_clean_up(void)
{
	return setsid() >= 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

static _Noreturn void keep(const struct asker *asker, const struct tool_line *line, int socket)
{
	struct progress progress = {asker, socket};
	bool is_structured = line->is_structured && asker->revision >= REVISION_STRUCTURED;
	struct arena arena = {0};
	strv words = {0};

	strv_extend(&arena, &words, ARGV(is_structured ? REPLY_WITH_JSON : NULL));
	strv_extend(&arena, &words, line->words.items);

	const struct capture_spec spec = {words.items, socket,
					  .on_note = asker->progress_token ? report_progress : NULL,
					  .context = &progress, .in_place = line->is_quick};
	if (!leave_server(socket) || (!line->is_quick && !prepare_to_clean_up()))
		_exit(EXIT_FAILURE);

	struct capture capture = capture_command(&arena, &spec);
	if (capture.cancelled)
		children_end();
	else
		frame_send(socket, KEEPER_RESPONSE,
			   str_of(result_of_command(&arena, asker, &capture, is_structured)));
	_exit(EXIT_SUCCESS);
}

bool keeper_start(const struct asker *asker, const struct tool_line *line, int *socket,
		  struct err *e)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return err_errno(e, "cannot make a socket");

	auto_close int theirs = ends[1];
	pid_t pid = fork();

	if (pid == 0)
		keep(asker, line, theirs);
	if (pid < 0) {
		err_errno(e, "cannot start a process");
		close(ends[0]);
		return false;
	}
	*socket = ends[0];
	return true;
}
