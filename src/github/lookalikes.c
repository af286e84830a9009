#include "github/lookalikes.h"

#include "prose/wording.h"

struct entry {
	struct task *task;
	strv stems;
	size_t place, last_search;
};

typedef VEC(struct entry *) entry_list;

/* A title of nothing but stop words can still equal another. */
static strv stems_of(struct arena *a, const char *title)
{
	strv stems = wording_stems(a, title);

	if (!stems.len)
		strv_push(a, &stems, "");
	return stems;
}

void lookalikes_add(struct lookalikes *l, struct task *t)
{
	struct arena *a = l->by_stem.arena;
	struct entry *entry = arena_new(a, struct entry);

	*entry = (struct entry){t, stems_of(a, t->title), l->count++};
	vec_each (stem, &entry->stems) {
		if (!map_get(&l->by_stem, *stem))
			map_put(&l->by_stem, *stem, arena_new(a, entry_list));

		entry_list *holders = map_get(&l->by_stem, *stem);
		vec_push(a, holders, entry);
	}
}

static int compare_lengths(const void *x, const void *y)
{
	return (int)((const entry_list *)x)->len - (int)((const entry_list *)y)->len;
}

static int compare_places(const void *x, const void *y)
{
	return (int)(*(struct entry *const *)x)->place - (int)(*(struct entry *const *)y)->place;
}

task_pointers lookalikes_of(struct lookalikes *l, struct arena *a, const char *title)
{
	strv stems = stems_of(a, title);
	VEC(entry_list) rarest = {0};
	task_pointers tasks = {0};
	entry_list found = {0};

	vec_each (stem, &stems) {
		const entry_list *holders = map_get(&l->by_stem, *stem);

		vec_push(a, &rarest, holders ? *holders : (entry_list){0});
	}
	/* A near duplicate has half of the stems, and so one of any more than half. */
	vec_sort(&rarest, compare_lengths);
	rarest.len = stems.len / 2 + 1;
	l->searches++;
	vec_each (holders, &rarest)
		vec_each (holder, holders) {
			struct entry *entry = *holder;

			if (entry->last_search != l->searches &&
			    (wording_is_near_duplicate(&stems, &entry->stems) ||
			     str_is_nocase(str_of(entry->task->title), title)))
				vec_push(a, &found, entry);
			entry->last_search = l->searches;
		}
	vec_sort(&found, compare_places);
	vec_each (entry, &found)
		vec_push(a, &tasks, (*entry)->task);
	return tasks;
}
