#include "flow/ship_release.h"

#include "git/remote.h"

static bool check_options(const struct shipment *s, struct err *e)
{
	if (!s->release.tag)
		return err_set(e, ERR_USAGE, "--release-title and --release-notes need --release");
	if (delivery_is_by_pr(&s->how))
		return err_set(e, ERR_USAGE,
			       "a pull request may stay open, so --release cannot follow it; run "
			       "`dacli github release` after the merge");
	return (s->push && s->project) ||
	       err_set(e, ERR_USAGE, "--release needs --push and --project");
}

bool ship_and_release(struct runner *runner, struct shipment *s, struct datum *result,
		      struct err *e)
{
	struct workspace *ws = runner->ws;
	auto_gh struct gh gh = {ws};
	struct outlet outlet;
	struct branch trunk;
	struct repo repo;

	if (!check_options(s, e) || !release_prepare(&gh, s->project, &s->release, &outlet, e) ||
	    !repo_open(ws->arena, ws->root, &repo, e) ||
	    !remote_require_named(&repo, outlet.link.repo, e) || !ship(runner, s, result, e) ||
	    !runner_find_trunk(runner, s->project, &trunk, e))
		return false;
	s->release.target = trunk.commit;
	return release_cut(&outlet, &s->release, put_object(result, "release"), e) ||
	       err_wrap(e, "shipped, but not released");
}
