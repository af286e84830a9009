#include "sandbox/bwrap.h"

#include <unistd.h>

#include "base/fs.h"
#include "base/proc.h"

static void add_mount(struct arena *a, strv *argv, strv *sealing, const struct path_rule *rule)
{
	const char *path = rule->path;

	switch (rule->access) {
	case ACCESS_LINK:
		strv_extend(a, argv, ARGV("--symlink", rule->target, path));
		break;
	case ACCESS_READ:
		strv_extend(a, argv, ARGV("--ro-bind", path, path));
		break;
	case ACCESS_WRITE:
		strv_extend(a, argv, ARGV("--bind", path, path));
		break;
	case ACCESS_SCRATCH:
		strv_extend(a, argv, ARGV("--tmpfs", path));
		break;
	case ACCESS_HIDDEN:
		if (!fs_is_dir(path)) {
			/* The mount forbids devices, so opening this fails. */
			strv_extend(a, argv, ARGV("--ro-bind", "/dev/null", path));
			break;
		}
		/* Read-only comes last: what is shown inside it needs mount points first. */
		strv_extend(a, argv, ARGV("--tmpfs", path));
		strv_extend(a, sealing, ARGV("--remount-ro", path));
		break;
	}
}

bool bwrap_prefix(const struct launch_plan *plan, strv *argv, struct err *e)
{
	struct arena *a = plan->arena;
	const char *bwrap = proc_find(a, "bwrap");
	path_rule_list rules = plan_effective_rules(plan);
	const char *nobody = str_format(a, "%d", SANDBOX_NOBODY);
	strv sealing = {0};

	if (!bwrap)
		return err_set(e, ERR_FAILED, "bwrap is not on PATH");
	/* Not --die-with-parent: init sees to that, and bwrap dying early strands its child. */
	strv_extend(a, argv,
		    ARGV(bwrap, "--unshare-user", "--unshare-pid", "--unshare-ipc", "--as-pid-1",
			 "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"));
	if (geteuid() == 0)
		strv_extend(a, argv, ARGV("--uid", nobody, "--gid", nobody));
	vec_each (rule, &rules)
		add_mount(a, argv, &sealing, rule);
	strv_extend(a, argv, sealing.items);
	strv_extend(a, argv, ARGV("--remount-ro", "/", "--chdir", plan->cwd, "--"));
	return true;
}
