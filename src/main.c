#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#include "base/str.h"
#include "cli/cli.h"
#include "run/remote/node.h"
#include "run/remote/tether.h"
#include "sandbox/init.h"

/* Scratch arenas come and go. Giving their pages back only to fault them in again is slow. */
enum {
	KEPT_HEAP_BYTES = 1024 * 1024
};

/* Otherwise the first file opened would take a closed one's number, and get its output. */
static void fill_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDWR);
}

int main(int argc, char **argv)
{
	if (argc > 1 && str_equal(argv[1], SANDBOX_INIT_FLAG))
		sandbox_init(argv + 2);
	if (argc > 1 && str_equal(argv[1], TETHER_FLAG))
		tether_main(argv + 2);

	mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
	fill_standard_descriptors();
	signal(SIGPIPE, SIG_IGN); /* a failed write is an error like any other */
	signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would discard exit codes */
	if (argc > 1 && str_equal(argv[1], WORKER_COMMAND))
		return node_main((const char *const *)argv + 2);
	return cli_main((const char *const *)argv + (argc > 0));
}
