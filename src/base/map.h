/* A hash table from strings to pointers, in an arena. Keys are not copied. */
#pragma once

#include <stdint.h>

#include "base/str.h"

struct map {
	struct arena *arena;
	struct map_entry {
		const char *key;
		void *value;
	} * entries;
	size_t len, cap;
};

/* NULL for a key that is missing or NULL. */
void *map_get(const struct map *map, const char *key);
void map_put(struct map *map, const char *key, void *value);
/* For a map of counts: the int under `key`, which starts at 0. */
int *map_counter(struct map *map, const char *key);

/* Drops repeats in linear time, for a list too long for strv_push_unique. */
strv strv_distinct(struct arena *a, const strv *list);

/* FNV-1a. Pass HASH_START, or an earlier result to go on from it. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t len);
