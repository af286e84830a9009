#include "sandbox/system.h"

#include <fts.h>
#include <limits.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/proc.h"
#include "sandbox/programs.h"

/* A list of what to show, not of what to hide: sockets and secrets turn up anywhere else. */
static const char *const SYSTEM[] = {
	"/usr", "/bin", "/sbin", "/lib",       "/lib32",     "/lib64", "/libx32",
	"/etc", "/opt", "/sys",	 "/nix/store", "/gnu/store", "/snap",  "/etc/resolv.conf",
};

static const char *const SCRATCH[] = {"/tmp", "/var/tmp"};

static const char *const INHERITED[] = {
	"LANG",	       "LC_ALL",   "LC_CTYPE",	 "TZ",		"USER",	    "LOGNAME", "HTTP_PROXY",
	"HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", NULL,
};

const char *own_executable(struct arena *a)
{
	/* Remembered, so that a long run survives an upgrade: the link then reads "(deleted)". */
	static char path[PATH_MAX];

	if (!path[0] && readlink("/proc/self/exe", path, sizeof(path) - 1) < 0)
		return "/proc/self/exe";
	return str_dup(a, str_of(path));
}

void plan_add_java_caches(struct launch_plan *plan)
{
	struct arena *a = plan->arena;

	if (!getenv("JAVA_HOME") && !proc_find(a, "java"))
		return;

	const struct passwd *user = getpwuid(geteuid() ? geteuid() : SANDBOX_NOBODY);
	/* Some service accounts have /dev/null for a home. */
	if (!user || user->pw_dir[0] != '/' || path_within(user->pw_dir, "/dev"))
		return;
	for (const char *const *name = ARGV(".m2", ".gradle"); *name; name++) {
		const char *cache = path_join(a, user->pw_dir, *name);

		if (plan_access(plan, cache) == ACCESS_HIDDEN)
			vec_push(a, &plan->rules, {ACCESS_SCRATCH, cache});
	}
}

static strv find_root_secrets(struct arena *a)
{
	FTS *walk = fts_open((char *const *)ARGV("/etc"), FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT,
			     NULL);
	strv secrets = {0};

	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		struct stat st;

		/* Thousands of links to public files, not worth a look on every launch. */
		bool only_links = str_equal(entry->fts_path, "/etc/alternatives") ||
				  str_equal(entry->fts_path, "/etc/ssl/certs");
		bool secret = entry->fts_info != FTS_DP && lstat(entry->fts_path, &st) == 0 &&
			      !(st.st_mode & S_IROTH) && (S_ISDIR(st.st_mode) || st.st_size);
		if (secret)
			strv_push(a, &secrets, str_dup(a, str_of(entry->fts_path)));
		if (secret || only_links)
			fts_set(walk, entry, FTS_SKIP);
	}
	if (walk)
		fts_close(walk);
	return secrets;
}

/* Root's agent has no capabilities, but the kernel still sees it as the owner of /etc/shadow. */
static void hide_root_secrets(struct launch_plan *plan)
{
	enum {
		SHELF_LIFE_MS = 1000 /* so that a quick agent and its checks share one walk */
	};
	static struct arena arena;
	static strv secrets;
	static int64_t stale_at;

	if (clock_steady_ms() >= stale_at) {
		arena_free(&arena);
		secrets = find_root_secrets(&arena);
		stale_at = clock_steady_ms() + SHELF_LIFE_MS;
	}
	vec_each (path, &secrets)
		plan_add(plan, ACCESS_HIDDEN, *path);
}

void plan_add_system(struct launch_plan *plan, const char *const *private_dirs)
{
	struct arena *a = plan->arena;

	plan_add(plan, ACCESS_HIDDEN, env_home());
	for (; private_dirs && *private_dirs; private_dirs++)
		plan_add(plan, ACCESS_HIDDEN, *private_dirs);
	for (size_t i = 0; i < COUNT_OF(SCRATCH); i++)
		plan_add(plan, ACCESS_SCRATCH, SCRATCH[i]);
	for (size_t i = 0; i < COUNT_OF(SYSTEM); i++)
		plan_add(plan, ACCESS_READ, SYSTEM[i]);
	plan_add(plan, ACCESS_READ, own_executable(a));
	env_inherit(a, &plan->env, INHERITED);
	plan_add_path(plan);
	if (geteuid() == 0)
		hide_root_secrets(plan);
}
