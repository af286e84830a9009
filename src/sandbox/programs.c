#include "sandbox/programs.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"

/* What sits beside bin/ in an installed toolchain. The rest, such as credentials, stays hidden. */
static const char *const PREFIX_PARTS[] = {
	"bin",	    "lib",     "lib64",	   "libexec", "include", "share",   "pyvenv.cfg",
	"versions", "version", "installs", "plugins", "pyenv.d", "rbenv.d", "conf",
	"jmods",    "release", "pkg/tool", "ssl",     "Cellar",	 "opt",
};

/* Variables that name a toolchain's files, and where those are under HOME if it is unset. */
static const struct {
	const char *name, *fallback;
} LOCATED[] = {
	{"JAVA_HOME"},
	{"GOROOT"},
	{"RUSTUP_HOME", ".rustup"},
	{"SSL_CERT_FILE"},
	{"SSL_CERT_DIR"},
	{"NODE_EXTRA_CA_CERTS"},
	{"CODEX_CA_CERTIFICATE"},
};

bool plan_keeps_private(const struct launch_plan *plan, const char *dir)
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

bool plan_shows(const struct launch_plan *plan, const char *real)
{
	enum access access = plan_access(plan, real);

	return access == ACCESS_READ || access == ACCESS_WRITE;
}

void plan_show(struct launch_plan *plan, const char *path)
{
	if (!plan_keeps_private(plan, path))
		plan_add(plan, ACCESS_READ, path);
}

/* A link in the repository may be an agent's, and lead anywhere. */
static bool is_planted(const struct launch_plan *plan, const char *prefix, const char *part)
{
	return plan->original && path_within(prefix, plan->original) &&
	       !path_within(str_or(fs_realpath(plan->arena, part), prefix), prefix);
}

static void add_prefix_of(struct launch_plan *plan, const char *bin)
{
	struct arena *a = plan->arena;
	const char *prefix = path_dir(a, bin);

	if ((!str_ends(bin, "/bin") && !str_ends(bin, "/shims")) ||
	    plan_keeps_private(plan, prefix))
		return;
	if (fs_exists(path_join(a, prefix, "pkg/tool")))
		plan_add(plan, ACCESS_READ, prefix); /* Go compiles its library from source */
	for (size_t i = 0; i < COUNT_OF(PREFIX_PARTS); i++) {
		const char *part = path_join(a, prefix, PREFIX_PARTS[i]);

		/* ~/.local/share holds keyrings and every application's data. */
		if ((!str_ends(prefix, "/.local") || str_after(PREFIX_PARTS[i], "lib")) &&
		    !is_planted(plan, prefix, part))
			plan_show(plan, part);
	}
}

/* Homebrew has thousands of links on PATH, and every rule that is kept slows each later look. */
static void show_if_hidden(struct launch_plan *plan, const char *path)
{
	struct launch_plan wanted = {plan->arena};

	plan_add(&wanted, ACCESS_READ, path);
	vec_each (rule, &wanted.rules) {
		enum access now = plan_access(plan, rule->path);

		if (now != ACCESS_READ && now != rule->access)
			vec_push(plan->arena, &plan->rules, *rule);
	}
}

static void add_installed(struct launch_plan *plan, const char *program)
{
	struct arena *a = plan->arena;
	const char *real = fs_realpath(a, program);

	if (!real || !fs_is_file(real))
		return;

	const char *modules = strstr(real, "/node_modules/");
	if (modules)
		plan_show(plan, str_format(a, "%.*s/node_modules", (int)(modules - real), real));
	else if (!plan_shows(plan, real))
		add_prefix_of(plan, path_dir(a, real));
	show_if_hidden(plan, program);
}

/* What the kernel reads of a program; empty if the file is none. */
static const char *head_of(struct arena *a, const char *file)
{
	auto_close int fd = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	char head[256] = "";

	if (fd < 0 || read(fd, head, sizeof(head) - 1) < 0 || access(file, X_OK) < 0)
		return "";
	return str_after(head, "#!") || str_after(head, ELFMAG) ? str_dup(a, str_of(head)) : "";
}

bool program_can_start(struct arena *a, const char *file)
{
	return *head_of(a, file);
}

/* Only one that the kernel would start: a stranger's script can name any file after its #!. */
static const char *program_interpreter(struct arena *a, const char *script)
{
	const char *head = head_of(a, script);

	if (!str_after(head, "#!"))
		return NULL;

	const char *path = head + 2 + strspn(head + 2, " \t");
	size_t len = strcspn(path, " \t\n");
	const char *named = str_dup(a, (struct str){path, len});

	return path[0] == '/' && path[len] && program_can_start(a, named) ? named : NULL;
}

void plan_add_program(struct launch_plan *plan, const char *path)
{
	const char *interpreter = program_interpreter(plan->arena, path);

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

	if (!real || plan_keeps_private(plan, real))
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

/* The folder of the run's checkout that stands for one of the operator's, or NULL. */
static const char *counterpart_of(const struct launch_plan *plan, const char *dir)
{
	const char *real = plan->original ? fs_realpath(plan->arena, dir) : NULL;

	if (!real || !path_within(real, plan->original))
		return NULL;

	const char *own = str_format(plan->arena, "%s%s", plan->cwd, real + strlen(plan->original));
	return fs_is_dir(own) ? own : NULL;
}

static bool is_filled_by_installer(struct arena *a, const char *dir)
{
	return str_ends(dir, "/node_modules/.bin") ||
	       fs_is_file(path_join(a, path_dir(a, dir), "pyvenv.cfg"));
}

void plan_add_path(struct launch_plan *plan)
{
	struct arena *a = plan->arena;
	strv dirs = strv_split(a, str_or(getenv("PATH"), "/usr/local/bin:/usr/bin:/bin"), ':');
	strv kept = {0};

	vec_each (dir, &dirs) {
		if (**dir != '/' || strv_has(&kept, *dir))
			continue;

		/* A tracked folder would have a check run the operator's version, not the one it
		 * judges. */
		const char *own = counterpart_of(plan, *dir);
		if (own && !is_filled_by_installer(a, fs_realpath(a, *dir)))
			continue;
		add_path_dir(plan, *dir);
		strv_push(a, &kept, own && !strchr(own, ':') ? own : *dir);
	}
	env_set(a, &plan->env, "PATH", str_join(a, kept.items, ":"));

	for (size_t i = 0; i < COUNT_OF(LOCATED); i++) {
		const char *path = getenv(LOCATED[i].name);

		if (!path && LOCATED[i].fallback)
			path = path_join(a, env_home(), LOCATED[i].fallback);
		if (!path || plan_keeps_private(plan, path))
			continue;
		plan_add(plan, ACCESS_READ, path);
		env_set(a, &plan->env, LOCATED[i].name, path);
	}
}
