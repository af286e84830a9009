#include "sandbox/system.h"

#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/proc.h"

/* A list of what to show, not of what to hide: sockets and secrets turn up anywhere else. */
static const char *const SYSTEM[] = {
	"/usr", "/bin", "/sbin", "/lib",       "/lib32",     "/lib64", "/libx32",
	"/etc", "/opt", "/sys",	 "/nix/store", "/gnu/store", "/snap",  "/etc/resolv.conf",
};

static const char *const SCRATCH[] = {"/tmp", "/var/tmp"};

/* What sits beside bin/ in an installed toolchain. The rest, such as credentials, stays hidden. */
static const char *const PREFIX_PARTS[] = {
	"bin",	    "lib",     "lib64",	   "libexec", "include", "share",   "pyvenv.cfg",
	"versions", "version", "installs", "plugins", "pyenv.d", "rbenv.d", "conf",
	"jmods",    "release", "pkg/tool", "ssl",     "Cellar",	 "opt",
};

static const char *const INHERITED[] = {
	"LANG",	       "LC_ALL",   "LC_CTYPE",	 "TZ",		"USER",	    "LOGNAME", "HTTP_PROXY",
	"HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", NULL,
};

/* Variables that name a toolchain's files, and where those are under HOME if it is unset. */
static const struct {
	const char *name, *fallback;
} LOCATED[] = {
	{"JAVA_HOME"},	   {"GOROOT"},	     {"RUSTUP_HOME", ".rustup"},
	{"SSL_CERT_FILE"}, {"SSL_CERT_DIR"}, {"NODE_EXTRA_CA_CERTS"},
};

const char *own_executable(struct arena *a)
{
	/* Remembered, so that a long run survives an upgrade: the link then reads "(deleted)". */
	static char path[PATH_MAX];

	if (!path[0] && readlink("/proc/self/exe", path, sizeof(path) - 1) < 0)
		return "/proc/self/exe";
	return str_dup(a, str_of(path));
}

/* Whether showing `dir` would show, or lie open, something that the plan keeps private. */
static bool holds_private(const struct launch_plan *plan, const char *dir)
{
	const char *real = fs_realpath(plan->arena, dir);

	if (!real || !real[1])
		return true;
	vec_each (rule, &plan->rules)
		if ((rule->access == ACCESS_HIDDEN || rule->access == ACCESS_SCRATCH) &&
		    path_within(rule->path, real))
			return true;
	return false;
}

static bool is_visible(const struct launch_plan *plan, const char *real)
{
	enum access access = plan_access(plan, real);

	return access == ACCESS_READ || access == ACCESS_WRITE;
}

static void add_unless_private(struct launch_plan *plan, const char *path)
{
	if (!holds_private(plan, path))
		plan_add(plan, ACCESS_READ, path);
}

/* Python looks under HOME for what `pip install --user` put there, and the run has its own. */
static void locate_user_packages(struct launch_plan *plan)
{
	struct arena *a = plan->arena;
	const char *base = str_or(getenv("PYTHONUSERBASE"), path_join(a, env_home(), ".local"));
	const char *lib = path_join(a, base, "lib");
	struct err unreadable;
	strv names;

	if (!fs_list(a, lib, "", &names, &unreadable))
		return;
	vec_each (name, &names)
		if (str_after(*name, "python")) {
			add_unless_private(plan, path_join(a, lib, *name));
			env_set(a, &plan->env, "PYTHONUSERBASE", base);
		}
}

static void add_prefix_of(struct launch_plan *plan, const char *bin)
{
	struct arena *a = plan->arena;
	const char *prefix = path_dir(a, bin);

	if ((!str_ends(bin, "/bin") && !str_ends(bin, "/shims")) || holds_private(plan, prefix))
		return;
	if (fs_exists(path_join(a, prefix, "pkg/tool")))
		plan_add(plan, ACCESS_READ, prefix); /* Go compiles its library from source */
	for (size_t i = 0; i < COUNT_OF(PREFIX_PARTS); i++)
		/* ~/.local/share holds keyrings and every application's data. */
		if (!str_ends(prefix, "/.local") || str_after(PREFIX_PARTS[i], "lib"))
			add_unless_private(plan, path_join(a, prefix, PREFIX_PARTS[i]));
}

static void add_installed(struct launch_plan *plan, const char *program)
{
	struct arena *a = plan->arena;
	const char *real = fs_realpath(a, program);

	if (!real || !fs_is_file(real))
		return;

	const char *modules = strstr(real, "/node_modules/");
	if (modules)
		add_unless_private(plan,
				   str_format(a, "%.*s/node_modules", (int)(modules - real), real));
	else if (!is_visible(plan, real))
		add_prefix_of(plan, path_dir(a, real));
	plan_add(plan, ACCESS_READ, program);
}

static const char *interpreter_of(struct arena *a, const char *script)
{
	auto_close int fd = open(script, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	char head[256] = "";

	if (fd < 0 || read(fd, head, sizeof(head) - 1) < 0 || !str_after(head, "#!"))
		return NULL;

	const char *path = head + 2 + strspn(head + 2, " \t");
	return path[0] == '/' ? str_dup(a, (struct str){path, strcspn(path, " \t\r\n")}) : NULL;
}

void plan_add_program(struct launch_plan *plan, const char *path)
{
	const char *interpreter = interpreter_of(plan->arena, path);

	add_installed(plan, path);
	if (interpreter)
		add_installed(plan, interpreter);
}

static void add_path_dir(struct launch_plan *plan, const char *dir)
{
	struct arena *a = plan->arena;
	const char *real = fs_realpath(a, dir);
	struct err unreadable;
	strv names;

	if (!real || holds_private(plan, real))
		return;
	plan_add(plan, ACCESS_READ, dir);
	if (str_equal(real, "/usr/bin") || str_equal(real, "/usr/sbin"))
		return; /* the package manager's links stay inside the system, and are many */
	add_prefix_of(plan, real);
	if (!fs_list(a, real, "", &names, &unreadable))
		return;
	vec_each (name, &names) {
		const char *program = path_join(a, real, *name);
		const char *target = fs_readlink(a, program);

		if (target && strchr(target, '/') && access(program, X_OK) == 0)
			plan_add_program(plan, program);
	}
}

/* A tracked folder of the operator's would have a check run their version, not the one it judges.
 */
static bool is_in_checkout_too(const struct launch_plan *plan, const char *dir)
{
	const char *real = plan->original ? fs_realpath(plan->arena, dir) : NULL;

	return real && path_within(real, plan->original) &&
	       fs_is_dir(str_format(plan->arena, "%s%s", plan->cwd, real + strlen(plan->original)));
}

static void add_toolchains(struct launch_plan *plan)
{
	struct arena *a = plan->arena;
	strv dirs = strv_split(a, str_or(getenv("PATH"), "/usr/local/bin:/usr/bin:/bin"), ':');
	strv kept = {0};

	vec_each (dir, &dirs) {
		if (**dir != '/' || strv_has(&kept, *dir) || is_in_checkout_too(plan, *dir))
			continue;
		add_path_dir(plan, *dir);
		strv_push(a, &kept, *dir);
	}
	env_set(a, &plan->env, "PATH", str_join(a, kept.items, ":"));

	for (size_t i = 0; i < COUNT_OF(LOCATED); i++) {
		const char *path = getenv(LOCATED[i].name);

		if (!path && LOCATED[i].fallback)
			path = path_join(a, env_home(), LOCATED[i].fallback);
		if (!path || holds_private(plan, path))
			continue;
		plan_add(plan, ACCESS_READ, path);
		env_set(a, &plan->env, LOCATED[i].name, path);
	}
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

/* Root's agent has no capabilities, but the kernel still sees it as the owner of /etc/shadow. */
static void hide_root_secrets(struct launch_plan *plan)
{
	FTS *walk = fts_open((char *const *)ARGV("/etc"), FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT,
			     NULL);

	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		struct stat st;

		/* Thousands of links to public files, not worth a look on every launch. */
		bool only_links = str_equal(entry->fts_path, "/etc/alternatives") ||
				  str_equal(entry->fts_path, "/etc/ssl/certs");
		bool secret = entry->fts_info != FTS_DP && lstat(entry->fts_path, &st) == 0 &&
			      !(st.st_mode & S_IROTH) && (S_ISDIR(st.st_mode) || st.st_size);
		if (secret)
			plan_add(plan, ACCESS_HIDDEN, entry->fts_path);
		if (secret || only_links)
			fts_set(walk, entry, FTS_SKIP);
	}
	if (walk)
		fts_close(walk);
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
	add_toolchains(plan);
	locate_user_packages(plan);
	if (geteuid() == 0)
		hide_root_secrets(plan);
}
