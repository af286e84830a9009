#include "run/fence.h"

#include "base/path.h"
#include "plan/claims.h"
#include "store/workspace.h"

bool link_stays_inside(struct arena *a, const char *path, const char *target)
{
	struct str rest = str_of(target);
	bool descended = false;

	/* After a name, which may itself be a link, ".." could lead anywhere. */
	for (struct str segment; str_next(&rest, '/', &segment);) {
		if (str_is(segment, "..") && descended)
			return false;
		descended |= segment.len && !str_is(segment, "..") && !str_is(segment, ".");
	}

	const char *reached = path_clean(a, path_join(a, path_dir(a, path), target));
	return target[0] != '/' && reached &&
	       !path_matches_any(ARGV(".git", WORKSPACE_DIR), reached);
}

bool fence_violations(const struct repo *repo, const file_change_list *changes, const strv *claims,
		      strv *violations, struct err *e)
{
	struct arena *a = repo->arena;
	struct blob *targets;
	strv link_oids = {0};
	strv link_paths = {0};

	*violations = (strv){0};
	vec_each (change, changes) {
		if (!claims_cover(claims, change->path)) {
			const char *why = claims_cover(&(strv){0}, change->path)
						  ? OUTSIDE_CLAIM
						  : "dacli's own workspace";

			strv_push(a, violations, str_format(a, "%s (%s)", change->path, why));
		} else if (change->new_mode == GIT_MODE_LINK) {
			strv_push(a, &link_oids, change->new_oid);
			strv_push(a, &link_paths, change->path);
		}
	}
	if (!git_read_blobs(repo, &link_oids, &targets, e))
		return false;
	for (size_t i = 0; i < link_paths.len; i++)
		if (!link_stays_inside(a, link_paths.items[i], str_or(targets[i].text, "/")))
			strv_push(a, violations,
				  str_format(a, "%s (a link that leaves the repository)",
					     link_paths.items[i]));
	return true;
}
