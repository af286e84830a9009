/*
 * What a run has been shown, kept in taint/<run>.md. While a process acts for a run, every document
 * that it loads counts as shown, and every document that it writes derives from the run. The hooks
 * are in doc_load and txn_commit, so no command has to take part, and none can opt out.
 */
#pragma once

#include <sys/types.h>

#include "store/lineage.h"

/* Adds to a run's record. No transaction, which a reader lacks and `undo` would reverse. */
bool exposure_record(const struct lineage *shown, const char *run, struct err *e);
/* Adds a run to a lineage, if it has a record. */
bool exposure_inherit(struct lineage *lineage, const char *run, struct err *e);

/* A row of an index. A command reads many that it never shows, so its output decides. */
struct glimpse {
	const char *path;
	const char *name, *id, *title; /* any may be NULL */
};

struct exposure {
	const char *run;
	pid_t process;
	struct lineage shown;
	VEC(struct object) loaded;
	VEC(struct glimpse) glimpses;
	int sightings; /* of those, in the output */
	strv runs;
	struct buf output; /* the end of it, in case a name is split over two writes */
	bool paused;
};

/* Acts for `run`, which may be NULL, until exposure_end. A fork does not inherit that. */
void exposure_begin(struct exposure *exposure, const struct workspace *ws, const char *run);
void exposure_end(struct exposure *exposure);
#define auto_exposure CLEANUP(exposure_end)

/* The rest do nothing unless this process acts for a run. These two take absolute paths. */
void exposure_see(const char *path, const struct doc *d);
void exposure_see_file(const char *path);
void exposure_glimpse(struct glimpse glimpse);
void exposure_see_run(const char *run);
/* Around the reads that fill an index, whose rows count only once they are shown. */
void exposure_pause(bool paused);
/* Records all that the run has been shown. Call it before `output` can reach the agent. */
bool exposure_settle(struct str output, struct err *e);
/* Makes a document that is about to be written derive from the run. */
bool exposure_stamp(const char *path, struct str *content, struct err *e);
/* Makes another run derive from this one, which is about to send it something. */
bool exposure_share(const char *other, struct err *e);
