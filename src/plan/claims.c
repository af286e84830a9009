#include "plan/claims.h"

#include "base/map.h"
#include "base/path.h"
#include "store/workspace.h"

static bool in_workspace(const char *path)
{
	return path_matches_any(ARGV(WORKSPACE_DIR), path);
}

bool claims_normalize(struct arena *a, const strv *given, strv *claims, struct err *e)
{
	*claims = (strv){0};
	vec_each (path, given) {
		const char *claim = path_clean(a, *path);

		if (!claim || claim[0] == '/')
			return err_set(
				e, ERR_REFUSED,
				"the claim '%s' leaves the repository; give a path from its top",
				*path);
		if (in_workspace(claim) || path_within(claim, ".git"))
			return err_set(e, ERR_REFUSED,
				       "'%s' cannot be claimed: no agent may change it; leave it "
				       "out of the claim",
				       *path);
		while (str_equal(path_base(claim), "**"))
			claim = path_dir(a, claim);
		strv_push(a, claims, claim);
	}
	*claims = strv_distinct(a, claims);
	return true;
}

bool claims_name(const strv *claims, const char *path)
{
	vec_each (claim, claims)
		if (path_within(path, *claim))
			return true;
	return false;
}

bool claims_cover(const strv *claims, const char *path)
{
	auto_arena struct arena scratch = {0};

	if (in_workspace(path))
		return false;
	if (!claims->len || strv_has(claims, ".") || claims_name(claims, path))
		return true;
	vec_each (claim, claims)
		if (path_is_glob(*claim) &&
		    path_matches(str_format(&scratch, "%s/**", *claim), path))
			return true;
	return false;
}

/* The folder that everything a claim covers lies in, or the claim itself if it is no glob. */
static const char *literal_part(struct arena *a, const char *claim)
{
	while (path_is_glob(claim))
		claim = path_dir(a, claim);
	return claim;
}

/* Two claims could cover one file exactly if the `start` of one starts that of the other. */
struct extent {
	const char *start, *claim;
};

typedef VEC(struct extent) extent_list;

static int compare_extents(const void *x, const void *y)
{
	return strcmp(((const struct extent *)x)->start, ((const struct extent *)y)->start);
}

static extent_list sorted_extents(struct arena *a, const strv *claims)
{
	extent_list extents = {0};

	vec_each (claim, claims) {
		const char *fixed = literal_part(a, *claim);

		vec_push(a, &extents,
			 {str_equal(fixed, ".") ? "" : str_join(a, ARGV(fixed, "/"), ""), *claim});
	}
	vec_sort(&extents, compare_extents);
	return extents;
}

/* All that start alike sort together, so one that has been passed can overlap nothing later. */
const char *claims_overlap(const strv *ours, const strv *theirs)
{
	auto_arena struct arena scratch = {0};

	if (!ours->len || !theirs->len)
		return NULL;

	const extent_list first = sorted_extents(&scratch, ours);
	const extent_list second = sorted_extents(&scratch, theirs);
	for (size_t i = 0, j = 0; i < first.len && j < second.len;) {
		const char *our = first.items[i].start;
		const char *their = second.items[j].start;

		if (str_after(our, their) || str_after(their, our))
			return first.items[i].claim;
		if (strcmp(our, their) < 0)
			i++;
		else
			j++;
	}
	return NULL;
}

const char *claims_excess(const strv *inner, const strv *outer)
{
	auto_arena struct arena scratch = {0};

	if (!outer->len || strv_has(outer, "."))
		return NULL;
	vec_each (claim, inner) {
		const char *fixed = literal_part(&scratch, *claim);

		if (!strv_has(outer, *claim) &&
		    (str_equal(fixed, ".") || !claims_cover(outer, fixed)))
			return *claim;
	}
	return NULL;
}
