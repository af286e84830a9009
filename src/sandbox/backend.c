#include "sandbox/backend.h"

#include <unistd.h>

#include "sandbox/kin.h"
#include "sandbox/landlock.h"
#include "sandbox/sandbox.h"
#include "sandbox/system.h"

enum {
	PROBE_TIMEOUT_S = 30
};

const char *const backend_names[] = {"bubblewrap", "landlock", NULL};

static enum backend in_use;

enum backend backend_in_use(void)
{
	return in_use;
}

static bool starts(struct arena *a, struct err *e)
{
	struct launch_plan plan = {.arena = a, .cwd = "/"};
	const struct sandbox_job job = {.plan = &plan, .timeout_s = PROBE_TIMEOUT_S};
	struct sandbox_result result;

	for (const char *const *path =
		     ARGV("/usr", "/lib", "/lib64", "/nix/store", own_executable(a));
	     *path; path++)
		plan_add(&plan, ACCESS_READ, *path);
	return sandbox_run(&job, &result, e);
}

bool backend_choose(struct arena *a, const char *wanted, struct err *e)
{
	bool pinned = str_index(backend_names, wanted) >= 0;
	strv failures = {0};

	for (in_use = 0; in_use < BACKEND_COUNT; in_use++) {
		if (pinned && !str_equal(wanted, backend_names[in_use]))
			continue;
		if (starts(a, e))
			return true;
		strv_push(a, &failures, str_dup(a, str_of(e->text)));
	}
	in_use = BACKEND_BUBBLEWRAP;
	if (pinned)
		return err_set(
			e, ERR_REFUSED,
			"the sandbox setting asks for %s, which does not work here (%s); run "
			"`dacli config sandbox auto`",
			wanted, str_join(a, failures.items, "; "));
	return err_set(
		e, ERR_REFUSED,
		"agents cannot be confined here (%s); install bubblewrap and allow it user "
		"namespaces. A command that takes --cooperative can run them with your full access",
		str_join(a, failures.items, "; "));
}

strv backend_limits(struct arena *a)
{
	bool landlock = in_use == BACKEND_LANDLOCK;
	int abi = landlock_abi();
	const struct {
		bool applies;
		const char *text;
	} all[] = {
		{true, "the network is open, and memory, CPU and disk are not limited"},
		{!landlock && abi < ABI_SCOPES,
		 "abstract Unix sockets can be reached; hiding them needs Landlock and Linux 6.12"},
		{landlock, "a hidden file's existence, size and times can be seen, given its path"},
		{landlock,
		 "other processes' command lines can be read, and their priority lowered"},
		{landlock,
		 "the manifests at the top of your checkout, such as Cargo.toml, can be read"},
		{landlock, "your System V shared memory and message queues can be reached"},
		{landlock,
		 "if dacli's init is killed from outside, the run's processes may live on"},
		{landlock && abi < ABI_SOCKET_PATHS,
		 "your Unix datagram sockets, such as the system log's, can be written to"},
		{landlock && abi < ABI_SOCKET_PATHS && !kin_may_borrow(),
		 "a program written to race dacli's check can connect to your Unix sockets; "
		 "closing "
		 "that needs Linux 7.1, or the pidfd_getfd call"},
		{geteuid() == 0, "agents own root's visible files; run dacli as an ordinary user"},
	};
	strv limits = {0};

	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (all[i].applies)
			strv_push(a, &limits, all[i].text);
	return limits;
}
