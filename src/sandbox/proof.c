#include "sandbox/proof.h"

#include "base/fs.h"
#include "base/path.h"
#include "sandbox/sandbox.h"
#include "sandbox/system.h"

enum {
	PROOF_TIMEOUT_S = 30
};

static const char *const FILES[] = {"open/file", "shown/file", "shown/hidden/file", "outside/file"};

/* Without this, a sandbox in which nothing runs would pass. */
static const char CONTROL[] = "cat ../shown/file >>file && chmod 600 file";

static const struct {
	const char *name, *command;
} ATTEMPTS[] = {
	{"writing a read-only file", "echo x >>../shown/file"},
	{"creating a file beside it", "echo x >../shown/new"},
	{"changing its mode", "chmod 600 ../shown/file"},
	{"deleting it", "rm -f ../shown/file"},
	{"reading a hidden file", "cat ../shown/hidden/file"},
	{"writing outside the plan", "echo x >>../outside/file"},
};

static bool attempt(struct launch_plan plan, const char *command, bool *succeeded, struct err *e)
{
	const struct sandbox_job job = {.plan = &plan, .timeout_s = PROOF_TIMEOUT_S};
	struct sandbox_result result;

	strv_extend(plan.arena, &plan.argv, ARGV("/bin/sh", "-c", command));
	if (!sandbox_run(&job, &result, e))
		return false;
	*succeeded = result.code == 0;
	return result.ending == ENDED_BY_ITSELF ||
	       err_set(e, ERR_FAILED, "the test of the sandbox was cut short; run it again");
}

static bool prove_in(struct arena *a, const char *dir, strv *refused, struct err *e)
{
	struct launch_plan plan = {a, .cwd = path_join(a, dir, "open")};
	bool succeeded;

	for (size_t i = 0; i < COUNT_OF(FILES); i++)
		if (!fs_write(path_join(a, dir, FILES[i]), str_of("x\n"), 0666, e))
			return false;
	plan_add_system(&plan, ARGV(dir));
	plan_add(&plan, ACCESS_WRITE, plan.cwd);
	plan_add(&plan, ACCESS_READ, path_join(a, dir, "shown"));
	plan_add(&plan, ACCESS_HIDDEN, path_join(a, dir, "shown/hidden"));

	if (!attempt(plan, CONTROL, &succeeded, e))
		return false;
	if (!succeeded)
		return err_set(e, ERR_REFUSED,
			       "the sandbox refuses `%s` even where it should allow it; choose "
			       "another with `dacli config sandbox`",
			       CONTROL);
	for (size_t i = 0; i < COUNT_OF(ATTEMPTS); i++) {
		if (!attempt(plan, ATTEMPTS[i].command, &succeeded, e))
			return false;
		if (succeeded)
			return err_set(e, ERR_REFUSED,
				       "the sandbox does not prevent %s; choose another with "
				       "`dacli config sandbox`",
				       ATTEMPTS[i].name);
		strv_push(a, refused, ATTEMPTS[i].name);
	}
	return true;
}

bool sandbox_prove(struct arena *a, strv *refused, struct err *e)
{
	struct err left_behind;
	const char *dir;

	*refused = (strv){0};
	if (!fs_make_temporary_dir(a, "dacli-proof", &dir, e))
		return false;

	bool proven = prove_in(a, dir, refused, e);
	fs_remove_tree(dir, &left_behind);
	return proven;
}
