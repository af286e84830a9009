#include "run/caller_shell.h"

#include <unistd.h>

#include "base/fs.h"
#include "base/proc.h"

bool execute_here(const struct caller_shell *self, const char *dir, const char *command, int *code,
		  struct err *e)
{
	const struct proc_spec spec = {.argv = ARGV("/bin/sh", "-c", "--", command), .cwd = dir};

	if (!fs_is_dir(dir))
		return err_set(e, ERR_FAILED,
			       "there is no folder %s; make it, or change the shortcut's dir", dir);
	return proc_run_attached(&spec, self->spare_stdout ? STDERR_FILENO : STDOUT_FILENO, code,
				 e);
}
