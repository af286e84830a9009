/*
 * Where a document's text came from. Beside the `origin` that its author declares, dacli keeps:
 *
 *   derived_from  "<object>" or "<object> <its own source>": edges, which `dacli taint` walks
 *   tainted       "<object>@<digest> <origin>": every outside text upstream that was unreviewed
 *
 * The second key repeats what the edges say, so that the gate need not walk them.
 */
#pragma once

#include "base/map.h"
#include "store/workspace.h"

#define EXTERNAL_ORIGIN "external:"
/* Starts a source that is a declared origin, and not an object. */
#define ORIGIN_SOURCE "origin:"
#define RUN_OBJECT "run:"
/* The folder with a document for each run that was shown something with an origin. */
#define EXPOSURES_DIR "taint"

/* Paths are relative to .dacli throughout. */
struct object {
	const char *path;
	const struct doc *doc;
};

/* task:<id>, note:<project>/<id>, event:<id>, run:<id>, skill:<name> or doc:<path>. */
const char *object_name(struct object object);
/* <name>@<digest>. Frontmatter, ticks and a task's log can change without changing it. */
const char *object_version(struct object object);
/* Its own, if its origin is external, and those that it inherited; reviewed or not. */
strv object_marks(struct object object);
const char *mark_origin(const char *mark);

/* NULL for the defaults of events, which say nothing. */
const char *doc_origin(const struct doc *d);
strv doc_sources(const struct doc *d);
bool doc_has_lineage(const struct doc *d);
bool doc_has_marks(const struct doc *d);
/* For code that copies outside text into a document. An earlier origin stays as a source. */
void doc_mark_external(struct doc *d, const char *source);

/* What a text inherits from those that went into it. Set `ws`, and zero the rest. */
struct lineage {
	const struct workspace *ws;
	strv sources, marks;
	strv expected; /* marks of ws->expected_origin, which are passed on but stop no launch */
	strv carriers; /* the objects that brought the marks */
	struct {
		struct map sources, marks, expected, carriers;
	} listed;		/* what each list holds, since a run can be shown thousands */
	struct map *clearances; /* read when the first mark is met */
};

/* Whether no review covers a mark of the object whose object_version that is. */
bool lineage_is_open(struct lineage *lineage, const char *version, const char *mark);
/* Those of its marks that no review covers. */
strv lineage_open_marks(struct lineage *lineage, struct object object);
/* Returns the object's open marks. */
strv lineage_add(struct lineage *lineage, struct object object);
void lineage_merge(struct lineage *lineage, const struct lineage *other);
/* Adds to what the document has. `lineage` may be NULL. */
void lineage_store(const struct lineage *lineage, struct doc *d);
/* For a text that is made from one other. */
struct lineage *lineage_of(const struct workspace *ws, struct object object);
/* The origins of `marks`, each once. */
strv marks_origins(struct arena *a, const strv *marks);
