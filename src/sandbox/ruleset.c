#include "sandbox/ruleset.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"

/* These are newer than most <linux/landlock.h>. */
struct ruleset_attributes {
	uint64_t handled_access_fs, handled_access_net, scoped;
};

enum {
	SCOPE_ABSTRACT_SOCKETS = 1 << 0,
	SCOPE_SIGNALS = 1 << 1,

	MAY_RENAME = 1 << 13,
	MAY_TRUNCATE = 1 << 14,
	MAY_IOCTL = 1 << 15,
	MAY_CONNECT = 1 << 16,
	MAY_LIST = LANDLOCK_ACCESS_FS_READ_DIR,
	MAY_READ =
		LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | MAY_LIST | MAY_CONNECT,
	MAY_DO_ALL = (MAY_CONNECT << 1) - 1,
	FILE_RIGHTS =
		(MAY_READ & ~MAY_LIST) | LANDLOCK_ACCESS_FS_WRITE_FILE | MAY_TRUNCATE | MAY_IOCTL,
};

/* Not /dev/pts, which holds the operator's terminals: the monitor hands out the run's own. */
static const char *const DEVICES[] = {
	"/dev/null",	"/dev/zero", "/dev/full", "/dev/random",
	"/dev/urandom", "/dev/tty",  "/dev/ptmx", "/dev/pts/ptmx",
};

struct ruleset {
	int fd;
	uint64_t handled;
	const struct launch_plan *plan;
};

static uint64_t rights_known_to(int abi)
{
	return (MAY_RENAME - 1) | MAY_RENAME | (abi >= ABI_TRUNCATE ? MAY_TRUNCATE : 0) |
	       (abi >= ABI_DEVICE_IOCTL ? MAY_IOCTL : 0) |
	       (abi >= ABI_SOCKET_PATHS ? MAY_CONNECT : 0);
}

/* A path that cannot be opened or given a rule stays closed. */
static void allow(const struct ruleset *set, const char *path, uint64_t rights)
{
	auto_close int fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct stat st;

	if (fd < 0 || fstat(fd, &st) < 0 || S_ISLNK(st.st_mode))
		return;

	const struct landlock_path_beneath_attr rule = {
		rights & set->handled & (S_ISDIR(st.st_mode) ? MAY_DO_ALL : FILE_RIGHTS), fd};
	syscall(SYS_landlock_add_rule, set->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

static uint64_t rights_of(enum access access)
{
	return access == ACCESS_WRITE ? MAY_DO_ALL : access == ACCESS_READ ? MAY_READ : 0;
}

/* The rights that everything at and below `path` may have. */
static uint64_t common_rights(const struct launch_plan *plan, const char *path, uint64_t rights)
{
	vec_each (rule, &plan->rules)
		if (path_within(rule->path, path))
			rights &= rights_of(rule->access) | (fs_is_dir(rule->path) ? 0 : MAY_LIST);
	return rights;
}

/* A right covers a whole tree, so a folder with a closed part is opened entry by entry. */
static void allow_around_closed(const struct ruleset *set, const char *path, uint64_t rights)
{
	uint64_t common = common_rights(set->plan, path, rights);

	allow(set, path, common);

	DIR *dir = common == rights ? NULL : opendir(path);
	for (const struct dirent *entry; dir && (entry = readdir(dir));) {
		const char *inside = path_join(set->plan->arena, path, entry->d_name);

		if (!str_equal(entry->d_name, ".") && !str_equal(entry->d_name, "..") &&
		    rights_of(plan_access(set->plan, inside)) == rights)
			allow_around_closed(set, inside, rights);
	}
	if (dir)
		closedir(dir);
}

static int create(uint64_t handled, uint64_t scoped)
{
	const struct ruleset_attributes attributes = {handled, .scoped = scoped};

	return (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof(attributes), 0);
}

bool ruleset_enforce(const struct domain *domain, struct err *e)
{
	uint64_t handled = rights_known_to(domain->abi);
	auto_close int fd = create(
		handled, domain->abi >= ABI_SCOPES ? SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS : 0);
	const struct ruleset set = {fd, handled, &domain->plan};

	if (fd < 0)
		return err_errno(e, "cannot make a Landlock ruleset");
	vec_each (rule, &domain->plan.rules)
		if (rights_of(rule->access))
			allow_around_closed(&set, rule->path, rights_of(rule->access));
	for (size_t i = 0; i < COUNT_OF(DEVICES); i++)
		allow(&set, DEVICES[i], FILE_RIGHTS);
	/* Landlock itself closes the memory, environment and files of processes outside. */
	allow(&set, "/proc", MAY_READ);
	return syscall(SYS_landlock_restrict_self, fd, 0) == 0 ||
	       err_errno(e, "cannot enforce a Landlock ruleset");
}

void ruleset_hide_abstract_sockets(void)
{
	auto_close int fd = landlock_abi() >= ABI_SCOPES ? create(0, SCOPE_ABSTRACT_SOCKETS) : -1;

	if (fd >= 0)
		syscall(SYS_landlock_restrict_self, fd, 0);
}
