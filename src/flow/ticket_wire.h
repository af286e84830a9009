/* Tickets and their answers as bytes, for the lanes of one scheduler. */
#pragma once

#include "base/json.h"
#include "land/queue.h"

struct str ticket_encode(const struct ticket *ticket);
/* Reads the ticket's task from the runner's workspace. */
bool ticket_decode(const struct runner *runner, struct str bytes, struct ticket *ticket,
		   struct err *e);

void cost_encode(const struct run_cost *cost, struct datum *d);
struct run_cost cost_decode(struct arena *a, const json_t *j);

struct str answer_encode(struct arena *a, const struct ticket *ticket);
void answer_decode(struct arena *a, struct str bytes, struct ticket *ticket);
