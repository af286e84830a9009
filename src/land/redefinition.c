#include "land/redefinition.h"

/*
 * More commands after `&&` can only make a line harder to pass; an argument or any other operator
 * can narrow it. So a line still does what another did if its key starts with the other's.
 */
static const char *key_of(struct arena *a, const char *line)
{
	size_t other_operators = 0;

	for (const char *at = line; (at = strpbrk(at, "&|;\n"));) {
		bool is_and = str_after(at, "&&");

		other_operators += !is_and;
		at += is_and ? 2 : 1;
	}
	return str_format(a, "%zu %s && ", other_operators, line);
}

static strv sorted_keys(struct arena *a, const struct reach *reach)
{
	strv keys = {0};

	vec_each (step, &reach->steps)
		strv_push(a, &keys, key_of(a, step->text));
	strv_sort(&keys);
	return keys;
}

static int compare_with_start(const void *start, const void *key)
{
	return strncmp(start, *(const char *const *)key, strlen(start));
}

static bool any_starts_with(const strv *sorted, const char *start)
{
	return sorted->len &&
	       bsearch(start, sorted->items, sorted->len, sizeof(start), compare_with_start);
}

struct redefinitions redefinitions_between(struct arena *a, const struct reach *before,
					   const struct reach *after)
{
	auto_arena struct arena scratch = {0};
	const strv old_keys = sorted_keys(&scratch, before);
	const strv new_keys = sorted_keys(&scratch, after);
	struct redefinitions all = {0};

	if (!before->steps.len)
		return all;
	vec_each (step, &after->steps) {
		strv_push(a, &all.with_steps, step->file);
		if (!strv_has_sorted(&old_keys, key_of(&scratch, step->text)))
			strv_push(a, &all.gained, step->file);
	}
	vec_each (step, &before->steps)
		if (!any_starts_with(&new_keys, key_of(&scratch, step->text)))
			strv_push(a, &all.lost, step->file);
	strv_sort(&all.with_steps);
	strv_sort(&all.gained);
	strv_sort(&all.lost);
	return all;
}

enum redefinition redefinition_by(const struct redefinitions *all, const char *path, bool is_new)
{
	/* A new GNUmakefile takes the place of a Makefile without touching it. */
	bool shadows = is_new && strv_has_sorted(&all->with_steps, path);

	if (shadows ? all->lost.len > 0 : strv_has_sorted(&all->lost, path))
		return CHECK_REPLACED;
	/* Its steps may be the same, and the lists that they go through shorter. */
	return shadows || strv_has_sorted(&all->gained, path) ? CHECK_EXTENDED : CHECK_UNCHANGED;
}
