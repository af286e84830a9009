#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

enum {
	BATCHES_PER_THREAD = 12
};

struct crew {
	const struct workload *load;
	atomic_size_t next, joined;
};

static void *take_batches(void *shared)
{
	struct crew *crew = shared;
	const struct workload *load = crew->load;
	size_t worker = atomic_fetch_add(&crew->joined, 1);
	size_t batch = load->per_thread / BATCHES_PER_THREAD + 1;

	for (size_t from; (from = atomic_fetch_add(&crew->next, batch)) < load->count;)
		for (size_t i = from; i < MIN(from + batch, load->count); i++)
			load->handle(load->context, i, worker);
	return NULL;
}

void workers_run(const struct workload *load)
{
	size_t wanted = MIN(load->count / load->per_thread, MAX_WORKERS - 1);
	pthread_t helpers[MAX_WORKERS - 1];
	struct crew crew = {load};
	size_t started = 0;
	cpu_set_t cores;

	if (wanted && sched_getaffinity(0, sizeof(cores), &cores) == 0)
		wanted = MIN(wanted, (size_t)CPU_COUNT(&cores) - 1);
	while (started < wanted &&
	       pthread_create(&helpers[started], NULL, take_batches, &crew) == 0)
		started++;
	take_batches(&crew);
	while (started)
		pthread_join(helpers[--started], NULL);
}
