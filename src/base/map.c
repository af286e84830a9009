#include "base/map.h"

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++)
		hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
	return hash;
}

/* The key's entry, or the free one where it belongs. */
static struct map_entry *entry_for(const struct map *map, const char *key)
{
	uint64_t hash = hash_bytes(HASH_START, key, strlen(key));
	size_t i = (hash ^ hash >> 32) & (map->cap - 1);

	while (map->entries[i].key && strcmp(map->entries[i].key, key) != 0)
		i = (i + 1) & (map->cap - 1);
	return &map->entries[i];
}

void *map_get(const struct map *map, const char *key)
{
	return map->cap && key ? entry_for(map, key)->value : NULL;
}

static void grow(struct map *map)
{
	const struct map old = *map;

	map->cap = old.cap ? 2 * old.cap : 16;
	map->entries = arena_alloc(map->arena, map->cap, sizeof(*map->entries));
	for (size_t i = 0; i < old.cap; i++)
		if (old.entries[i].key)
			*entry_for(map, old.entries[i].key) = old.entries[i];
}

void map_put(struct map *map, const char *key, void *value)
{
	if (2 * map->len >= map->cap)
		grow(map);

	struct map_entry *entry = entry_for(map, key);
	map->len += !entry->key;
	*entry = (struct map_entry){key, value};
}

int *map_counter(struct map *map, const char *key)
{
	int *counter = map_get(map, key);

	if (!counter) {
		counter = arena_new(map->arena, int);
		map_put(map, key, counter);
	}
	return counter;
}

strv strv_distinct(struct arena *a, const strv *list)
{
	auto_arena struct arena scratch = {0};
	struct map seen = {&scratch};
	strv distinct = {0};

	vec_each (item, list)
		if (!(*map_counter(&seen, *item))++)
			strv_push(a, &distinct, *item);
	return distinct;
}
