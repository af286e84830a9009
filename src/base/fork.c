#include "base/fork.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <unistd.h>

pid_t fork_bound(void)
{
	pid_t parent = getpid();
	pid_t pid = fork();

	if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent))
		_exit(EXIT_FAILURE);
	return pid;
}

void fd_keep_only(int x, int y)
{
	const int kept[] = {MIN(x, y), MAX(x, y)};
	int next = STDERR_FILENO + 1;

	for (size_t i = 0; i < COUNT_OF(kept); i++) {
		for (; next < kept[i]; next++)
			close(next);
		next = MAX(next, kept[i] + 1);
	}
	closefrom(next);
}
