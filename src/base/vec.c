#include "base/vec.h"

#include <string.h>

void *vec_reserve(struct arena *a, void *items, size_t len, size_t *cap, size_t item_size)
{
	if (items && len + 2 <= *cap)
		return items;

	*cap = len < 2 ? 4 : 2 * (len + 1);
	void *grown = arena_alloc(a, *cap, item_size);
	if (items)
		memcpy(grown, items, len * item_size);
	return grown;
}
