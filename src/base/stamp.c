#include "base/stamp.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>

enum {
	NS_PER_S = 1000 * 1000 * 1000,
	FINE_TICK_NS = 10 * 1000 * 1000,
	COARSE_TICK_S = 2, /* where times have no fraction */
	BATCH = 32,
	FILES_PER_THREAD = 400, /* fewer do not repay its start */
	MAX_HELPERS = 3,
};

static int64_t ns_of(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec);
}

int64_t stamp_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME_COARSE, &now);
	return ns_of(now);
}

uint64_t stamp_of(int dir, const char *name, int64_t began)
{
	uint64_t stamp = 0;
	struct stat st;

	if (fstatat(dir, name, &st, 0) < 0)
		return errno == ENOENT || errno == ENOTDIR ? STAMP_MISSING : STAMP_UNTRUSTED;

	int64_t tick = st.st_ctim.tv_nsec ? FINE_TICK_NS : (int64_t)COARSE_TICK_S * NS_PER_S;
	if (ns_of(st.st_ctim) >= began - tick)
		return STAMP_UNTRUSTED;

	const uint64_t parts[] = {st.st_ino, (uint64_t)st.st_size, (uint64_t)ns_of(st.st_mtim),
				  (uint64_t)ns_of(st.st_ctim)};
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		stamp = (stamp ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
		stamp ^= stamp >> 32;
	}
	return stamp | UINT64_C(1) << 63;
}

struct sweep {
	int dir;
	const strv *names;
	int64_t began;
	uint64_t *stamps;
	atomic_size_t next;
};

static void *take_batches(void *shared)
{
	struct sweep *sweep = shared;

	for (size_t from; (from = atomic_fetch_add(&sweep->next, BATCH)) < sweep->names->len;)
		for (size_t i = from; i < MIN(from + BATCH, sweep->names->len); i++)
			sweep->stamps[i] =
				stamp_of(sweep->dir, sweep->names->items[i], sweep->began);
	return NULL;
}

/* Most of a warm command's time is spent here, in the kernel, so large folders use several cores.
 */
const uint64_t *stamps_of(struct arena *a, int dir, const strv *names, int64_t began)
{
	struct sweep sweep = {dir, names, began, arena_alloc(a, names->len, sizeof(uint64_t))};
	size_t wanted = MIN(names->len / FILES_PER_THREAD, MAX_HELPERS);
	pthread_t helpers[MAX_HELPERS];
	size_t started = 0;
	cpu_set_t cores;

	if (wanted && sched_getaffinity(0, sizeof(cores), &cores) == 0)
		wanted = MIN(wanted, (size_t)CPU_COUNT(&cores) - 1);
	while (started < wanted &&
	       pthread_create(&helpers[started], NULL, take_batches, &sweep) == 0)
		started++;
	take_batches(&sweep);
	while (started)
		pthread_join(helpers[--started], NULL);
	return sweep.stamps;
}
