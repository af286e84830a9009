#include "land/rehearsal.h"

#include "base/fs.h"
#include "store/config.h"

bool rehearse_command(struct runner *runner, const char *setup, const char *command,
		      struct check_result *result, struct err *e)
{
	const struct check check = {command, config_number(runner->ws, CONFIG_CHECK_TIMEOUT), "try",
				    .setup = setup};
	struct branch trunk;
	const char *commit;

	return runner_open(runner, false, e) && runner_find_trunk(runner, NULL, &trunk, e) &&
	       git_commit_of(&runner->repo, "HEAD", &commit, e) && runner_take_slot(runner, e) &&
	       check_commit(runner, &trunk, commit, &check, result, e);
}

bool rehearse_path(struct runner *runner, const char *path, struct datum *described, struct err *e)
{
	const char *real = fs_realpath(runner->ws->arena, path);
	struct denial denial;

	if (!real)
		return err_set(e, ERR_NOT_FOUND, "%s does not exist; name a file or a folder",
			       path);
	if (!runner_open(runner, false, e) || !runner_take_slot(runner, e))
		return false;

	struct launch_plan plan = slot_plan(&runner->slot, true, false);
	if (!access_denied(runner->ws, &plan, real, false, &denial) &&
	    !access_denied(runner->ws, &plan, real, true, &denial))
		denial = (struct denial){real, "writable"};
	denial_describe(&denial, described);
	return true;
}
