#include "sandbox/landlock.h"

#include <linux/landlock.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/proc.h"

int landlock_abi(void)
{
	int abi =
		(int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
	int cap;

	if (str_to_int(str_of(getenv("DACLI_LANDLOCK_ABI")), &cap))
		abi = MIN(abi, cap);
	return MAX(abi, 0);
}

/* Java reads neither TMPDIR nor HOME, and nothing can be mounted where it looks instead. */
static void redirect_java(const struct launch_plan *plan, const char *scratch, strv *env)
{
	struct arena *a = plan->arena;
	const char *given = env_get(env, "JAVA_TOOL_OPTIONS");
	const char *home = "";

	if (!env_get(env, "JAVA_HOME") && !proc_find(a, "java"))
		return;
	vec_each (rule, &plan->rules)
		if (rule->access == ACCESS_SCRATCH && str_ends(rule->path, "/.m2"))
			home = str_format(a, " -Duser.home=%s", scratch);
	env_set(a, env, "JAVA_TOOL_OPTIONS",
		str_format(a, "-Djava.io.tmpdir=%s%s %s", scratch, home, str_or(given, "")));
}

bool landlock_prepare(const struct launch_plan *plan, strv *argv, strv *env, const char **scratch,
		      struct err *e)
{
	struct arena *a = plan->arena;
	path_rule_list rules = plan_effective_rules(plan);
	int abi = landlock_abi();

	if (abi < ABI_RENAME)
		return err_set(e, ERR_FAILED, "%s",
			       abi ? "Landlock is too old before Linux 5.19"
				   : "this kernel offers no Landlock");
	/* Not in the slot: sockets are made here, and their paths hold only 108 bytes. */
	if (!fs_make_temporary_dir(a, "dacli", scratch, e))
		return false;
	env_set(a, env, "TMPDIR", *scratch);
	env_set(a, env, "PWD", plan->cwd);
	redirect_java(plan, *scratch, env);

	strv_extend(a, argv, ARGV(LANDLOCK_FLAG, str_format(a, "%d", abi), *scratch));
	vec_each (rule, &rules)
		if (rule->access != ACCESS_LINK)
			strv_push(a, argv, str_format(a, "%d%s", rule->access, rule->path));
	strv_push(a, argv, "--");
	return true;
}

char **landlock_parse(struct arena *a, char **arguments, struct domain *domain)
{
	*domain = (struct domain){.plan.arena = a};
	if (!str_to_int(str_of(*arguments++), &domain->abi) || !*arguments)
		return NULL;
	domain->scratch = *arguments++;
	for (; *arguments && !str_equal(*arguments, "--"); arguments++) {
		char *path;
		enum access access = (enum access)strtol(*arguments, &path, 10);

		/* What is really in a scratch folder belongs to others. */
		vec_push(a, &domain->plan.rules,
			 {access == ACCESS_SCRATCH ? ACCESS_HIDDEN : access, path});
	}
	plan_add(&domain->plan, ACCESS_WRITE, domain->scratch);
	return *arguments ? arguments + 1 : NULL;
}
