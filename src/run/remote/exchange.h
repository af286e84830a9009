/* One try at one node: what the two halves of the relay share. No other file includes this. */
#pragma once

#include "git/pack.h"
#include "run/remote/downlink.h"
#include "run/remote/relay.h"
#include "run/remote/tunnel.h"

enum exchange_stage {
	EXCHANGE_UNPLACED,
	EXCHANGE_QUEUED, /* the command runs, and no worker has greeted */
	EXCHANGE_GREETED,
	EXCHANGE_PREPARING,
	EXCHANGE_RUNNING,
	EXCHANGE_RETURNING,
	EXCHANGE_DONE,
};

struct exchange {
	struct relay *relay;
	const struct sandbox_job *job;
	struct sandbox_result *result;
	struct placement placement;
	struct downlink link;
	struct tunnel tunnel;
	struct proc packer;
	struct pack_spool spool;
	struct buf aside;
	enum exchange_stage stage;
	enum sandbox_ending asked; /* why it was told to stop, if it was */
	enum sandbox_ending
		cut_short;	 /* why the worker says that it stopped the command, if it did */
	int64_t asked_for_ms;	 /* when the relay began, with the first try */
	int64_t stage_ms;	 /* when this stage began */
	struct wire_usage usage; /* as the worker last gave it */
	bool supplied;
	int notes;
	bool failed_there; /* the error is the worker's own, and no sign of a bad node */
};

void exchange_enter(struct exchange *x, enum exchange_stage stage);
/* Whether a snapshot is to come back. */
bool exchange_writes(const struct exchange *x);
/* Acts on all that has come from the worker. */
bool exchange_read(struct exchange *x, struct err *e);
/* Passes on what the packer has ready. */
bool exchange_supply(struct exchange *x, struct err *e);
