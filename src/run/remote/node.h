/* `dacli worker`: carries out one mission here, for the coordinator on stdin and stdout. */
#pragma once

#include "run/remote/cache.h"

#define WORKER_COMMAND "worker"

/* `args` follow the command. Returns the exit code. */
int node_main(const char *const *args);

/* For the parts of the worker. */
struct node {
	struct uplink uplink;
	struct mission mission;
	struct workspace ws;
	struct runner runner;
	struct cache cache;
	bool started;
	bool unsaved; /* the agent's files are nowhere but in the slot */
};

void node_announce_start(struct node *n, struct station_facts facts);
/* Both send STARTED and ENDED. The first also sends its objects, and fills in `done`. */
bool node_run_agent(struct node *n, struct wire_message *done, struct err *e);
bool node_run_check(struct node *n, struct err *e);
