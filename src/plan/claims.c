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

const char *claims_overlap(const strv *ours, const strv *theirs)
{
	auto_arena struct arena scratch = {0};

	vec_each (our, ours) {
		const char *x = literal_part(&scratch, *our);

		vec_each (their, theirs) {
			const char *y = literal_part(&scratch, *their);

			if (str_equal(x, ".") || str_equal(y, ".") || path_within(x, y) ||
			    path_within(y, x))
				return *our;
		}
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
