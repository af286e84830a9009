/* What a run asks a cluster for. A role may state each, and a setting gives the default. */
#pragma once

#include "store/workspace.h"

enum resource {
	RESOURCE_PARTITION,
	RESOURCE_CPUS,
	RESOURCE_MEMORY,
	RESOURCE_TIME,
	RESOURCE_COUNT,
};

struct resources {
	const char *of[RESOURCE_COUNT]; /* NULL where nothing is stated */
};

/* As a role's file spells them. */
extern const char *const resource_keys[RESOURCE_COUNT];

struct resources resources_read(const struct doc *d);
void resources_write(const struct resources *stated, struct doc *d);
/* A value that passes starts with a letter or digit, so no program takes it for an option. */
bool resources_check(struct arena *a, const struct resources *stated, struct err *e);
/* Those `stated`, which may be NULL, and the settings for the rest. */
bool resources_resolve(const struct workspace *ws, const struct resources *stated,
		       struct resources *resolved, struct err *e);
