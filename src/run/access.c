#include "run/access.h"

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "run/mirrors.h"
#include "sandbox/backend.h"
#include "sandbox/programs.h"
#include "store/config.h"
#include "store/value.h"

static const char *const MACHINE[] = {"/proc", "/sys", "/dev", "/run", "/etc", "/usr", "/boot"};
/* Wider than what `config` refuses: advice has to be safe to follow without a thought. */
static const char *const SENSITIVE_WORDS[] = {"KEY",	"PASS",	  "AUTH",    "TOKEN",
					      "SECRET", "CRED",	  "SOCK",    "DBUS",
					      "DOCKER", "DACLI_", "SESSION", "COOKIE"};

static bool overlap(const char *x, const char *y)
{
	return x && y && (path_within(x, y) || path_within(y, x));
}

/* Goes by names and permissions, in as much of a folder as can be looked at quickly. */
static bool seems_private(const struct toolchain_table *table, const char *real)
{
	enum {
		MAX_ENTRIES = 5000
	};
	strv names = toolchain_items(table, "credential_names");
	bool found = toolchain_is_credential(table, real);
	/* glibc leaks a walk that is closed before its first read. */
	FTS *walk = found ? NULL
			  : fts_open((char *const *)ARGV(real), FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	int seen = 0;

	for (FTSENT *entry; walk && !found && seen++ < MAX_ENTRIES && (entry = fts_read(walk));)
		found = entry->fts_info == FTS_DEFAULT ||
			(entry->fts_info == FTS_F &&
			 (!(entry->fts_statp->st_mode & (S_IRGRP | S_IROTH)) ||
			  toolchain_name_matches(&names, entry->fts_name)));
	if (walk)
		fts_close(walk);
	return found;
}

/* Whether the operator, or a later check, runs or builds with what is there. */
static bool is_toolchain(const struct toolchain_table *table, const struct launch_plan *plan,
			 const char *real)
{
	struct arena *a = plan->arena;
	strv dirs = strv_split(a, env_get(&plan->env, "PATH"), ':');

	if (overlap(real, env_get(&plan->env, "RUSTUP_HOME")))
		return true;
	vec_each (dir, &dirs) {
		const char *prefix = path_dir(a, *dir);
		bool is_whole = (str_ends(*dir, "/bin") || str_ends(*dir, "/shims")) &&
				!plan_keeps_private(plan, prefix);

		if (overlap(real, fs_realpath(a, is_whole ? prefix : *dir)))
			return true;
	}
	return toolchain_overlaps(table, ARGV("installed", "python_sites", "writes"), real);
}

/* See show_files_above: such a file is hidden only for what it holds. */
static bool stops_tools(const struct toolchain_table *table, const struct launch_plan *plan,
			const char *real)
{
	strv names = toolchain_items(table, "sought_above");

	vec_each (name, &names) {
		const char *tail = str_format(plan->arena, "/%s", *name);

		if (str_ends(real, tail) &&
		    strncmp(plan->cwd, real, strlen(real) - strlen(*name)) == 0)
			return backend_in_use() == BACKEND_LANDLOCK;
	}
	return false;
}

static const char *objection(const struct workspace *ws, const struct launch_plan *plan,
			     const char *real, bool to_write)
{
	struct arena *a = plan->arena;
	struct toolchain_table table = toolchain_table_load(a);

	if (path_within(str_or(fs_realpath(a, env_home()), "/"), real) || !real[1])
		return "it holds your whole home folder";
	if (!to_write && stops_tools(&table, plan, real))
		return "it may hold a login, and under Landlock a tool stops at it; move the login "
		       "out "
		       "(Cargo's to credentials.toml, and its [env] to the project), or use "
		       "bubblewrap";
	if (overlap(real, fs_realpath(a, ws->root)) || overlap(real, plan->original))
		return "a run has its own checkout, with only what is committed";
	for (size_t i = 0; i < COUNT_OF(MACHINE); i++)
		if (path_within(real, MACHINE[i]))
			return "it belongs to the system";
	if (plan_keeps_private(plan, real))
		return "it holds what is kept from every run";
	if (access(real, to_write ? W_OK : R_OK) < 0)
		return "you lack that access yourself";
	if (seems_private(&table, real))
		return "it may hold a credential";
	if (to_write && is_toolchain(&table, plan, real))
		return "a run could then change what you and later checks build with";
	return NULL;
}

static const char *command_adding(struct arena *a, enum config_key key, const char *item)
{
	if (strpbrk(item, ",#\"'[]"))
		item = value_of_list(a, ARGV(item));
	return str_format(a, "dacli config %s --add %s", config_settings[key].key,
			  text_shell_word(a, item));
}

bool access_denied(const struct workspace *ws, const struct launch_plan *plan, const char *real,
		   bool to_write, struct denial *denial)
{
	struct arena *a = plan->arena;
	enum access access = plan_access(plan, real);
	const char *in_home = str_after(str_after(real, env_home()), "/");

	if (access == ACCESS_WRITE || (access == ACCESS_READ && !to_write))
		return false;
	*denial = (struct denial){real, access == ACCESS_READ ? "read-only" : "hidden",
				  .why_not = objection(ws, plan, real, to_write)};
	if (!denial->why_not && !text_is_line(str_of(real)))
		denial->why_not = "a setting cannot hold its name";
	if (!denial->why_not)
		denial->remedy =
			command_adding(a, to_write ? CONFIG_SANDBOX_WRITE : CONFIG_SANDBOX_READ,
				       in_home ? path_join(a, "~", in_home) : real);
	return true;
}

bool access_lacks_shared_memory(const struct launch_plan *plan, struct denial *denial)
{
	*denial = (struct denial){"/dev/shm", "hidden"};
	denial->remedy = command_adding(plan->arena, CONFIG_SANDBOX_WRITE, denial->subject);
	return backend_in_use() == BACKEND_LANDLOCK &&
	       plan_access(plan, denial->subject) != ACCESS_WRITE;
}

bool access_dropped(const struct launch_plan *plan, const char *name, struct denial *denial)
{
	const char *value = getenv(name);
	struct err refused;

	if (!value || env_get(&plan->env, name) || str_equal(name, "PWD"))
		return false;

	bool sensitive = !env_may_pass(name, &refused) ||
			 !str_equal(value, mirrors_without_logins(plan->arena, value));
	for (size_t i = 0; i < COUNT_OF(SENSITIVE_WORDS); i++)
		sensitive = sensitive || strcasestr(name, SENSITIVE_WORDS[i]);
	*denial = (struct denial){name, "dropped"};
	if (sensitive)
		denial->why_not = "it may hold a credential";
	else
		denial->remedy = command_adding(plan->arena, CONFIG_SANDBOX_ENV, name);
	return true;
}

void denial_describe(const struct denial *denial, struct datum *described)
{
	put_text(described, "subject", denial->subject);
	put_text(described, "state", denial->state);
	put_text(described, "remedy", denial->remedy);
	put_text(described, "why_not", denial->why_not);
}
