#include "base/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>

#include "base/workers.h"

enum {
	NS_PER_S = 1000 * 1000 * 1000,
	NS_PER_MS = 1000 * 1000,
	FINE_TICK_NS = 10 * NS_PER_MS,
	COARSE_TICK_S = 2, /* where times have no fraction */
	FILES_PER_THREAD = 200,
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

void stamp_await_tick(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	for (int ms = 0; ms < FINE_TICK_NS / NS_PER_MS && stamp_clock() <= ns_of(now); ms++)
		nanosleep(&(struct timespec){0, NS_PER_MS}, NULL);
}

uint64_t stamp_from(const struct stat *st, int64_t began)
{
	uint64_t stamp = 0;
	int64_t tick = st->st_ctim.tv_nsec ? FINE_TICK_NS : (int64_t)COARSE_TICK_S * NS_PER_S;
	if (ns_of(st->st_ctim) >= began - tick)
		return STAMP_UNTRUSTED;

	const uint64_t parts[] = {st->st_ino, (uint64_t)st->st_size, (uint64_t)ns_of(st->st_mtim),
				  (uint64_t)ns_of(st->st_ctim)};
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		stamp = (stamp ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
		stamp ^= stamp >> 32;
	}
	return stamp | UINT64_C(1) << 63;
}

uint64_t stamp_of(int dir, const char *name, int64_t began)
{
	struct stat st;

	if (fstatat(dir, name, &st, 0) < 0)
		return errno == ENOENT || errno == ENOTDIR ? STAMP_MISSING : STAMP_UNTRUSTED;
	return stamp_from(&st, began);
}

struct sweep {
	int dir;
	const strv *names;
	int64_t began;
	uint64_t *stamps;
};

static void stamp_one(void *context, size_t i, UNUSED size_t worker)
{
	const struct sweep *sweep = context;

	sweep->stamps[i] = stamp_of(sweep->dir, sweep->names->items[i], sweep->began);
}

/* Most of a warm command's time is spent here, in the kernel. */
const uint64_t *stamps_of(struct arena *a, int dir, const strv *names, int64_t began)
{
	struct sweep sweep = {dir, names, began, arena_alloc(a, names->len, sizeof(uint64_t))};

	workers_run(&(struct workload){names->len, FILES_PER_THREAD, stamp_one, &sweep});
	return sweep.stamps;
}
