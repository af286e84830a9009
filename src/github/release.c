#include "github/release.h"

#include "base/fs.h"
#include "git/branch.h"
#include "git/repo.h"
#include "github/issues.h"

bool release_prepare(struct gh *gh, const struct project *p, const struct release_draft *draft,
		     struct outlet *o, struct err *e)
{
	struct link link;
	if (!branch_name_is_valid(draft->tag))
		return err_set(e, ERR_USAGE, "git allows no tag '%s'; use a name such as v1.2.0",
			       draft->tag);
	if (draft->target && !branch_name_is_valid(draft->target))
		return err_set(e, ERR_USAGE,
			       "'%s' is neither a branch nor a commit; give --target one",
			       draft->target);
	if (!link_of(p, &link, e))
		return false;
	/* It holds only the caller's own words, and history that the repository has already. */
	link.public_allowed = true;
	return outlet_open(gh, &link, false, o, e);
}

/* By the list, since asking for a tag's release does not find a draft. */
static bool find_release(struct outlet *o, const char *tag, const json_t **found, struct err *e)
{
	const json_t *releases;

	*found = NULL;
	if (!gh_list(o->gh, link_path(o->gh->ws->arena, &o->link, "releases"), NULL, &releases, e))
		return false;
	for (size_t i = 0; i < json_array_size(releases) && !*found; i++)
		if (str_equal(js_get(json_array_get(releases, i), "tag_name"), tag))
			*found = json_array_get(releases, i);
	return true;
}

static bool commit_of(struct outlet *o, const char *ref, const char **commit, struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	const json_t *reply;

	if (!gh_get(o->gh, link_path(a, &o->link, "commits/%s", gh_escape(a, ref)), &reply, e))
		return false;
	*commit = str_or(js_get(reply, "sha"), "");
	return true;
}

/* GitHub ignores the target of a tag that exists, and would release another commit in silence. */
static bool require_tag_at_target(struct outlet *o, const struct release_draft *draft,
				  struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	const char *tagged;
	const char *wanted;
	const json_t *ref;

	if (!gh_get(o->gh, link_path(a, &o->link, "git/ref/tags/%s", gh_escape(a, draft->tag)),
		    &ref, e))
		return o->gh->failure == GH_NOT_FOUND;
	if (!commit_of(o, str_format(a, "tags/%s", draft->tag), &tagged, e) ||
	    !commit_of(o, draft->target, &wanted, e))
		return false;
	return str_equal(tagged, wanted) ||
	       err_set(e, ERR_REFUSED, "the tag %s is at %s on GitHub, not at %s; use another tag",
		       draft->tag, git_short(a, tagged), draft->target);
}

static bool create(struct outlet *o, const struct release_draft *draft, const json_t **release,
		   struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct datum *fields = datum_object(a);
	const struct outward request = {"POST", link_path(a, &o->link, "releases"),
					.fields = fields};
	struct err unseen;

	put_text(fields, "tag_name", draft->tag);
	put_text(fields, "name", str_or(draft->title, draft->tag));
	put_text(fields, "body", draft->notes);
	put_text(fields, "target_commitish", draft->target);
	put_bool(fields, "generate_release_notes", !draft->notes);
	put_bool(fields, "draft", draft->is_draft);
	put_bool(fields, "prerelease", draft->is_prerelease);
	/* By version and date. GitHub's default would make a backport the latest release. */
	if (!draft->is_draft && !draft->is_prerelease)
		put_text(fields, "make_latest", "legacy");
	return outlet_send(o, &request, release, e) ||
	       (o->gh->failure == GH_REPLY_LOST && find_release(o, draft->tag, release, &unseen) &&
		*release);
}

bool release_cut(struct outlet *o, const struct release_draft *draft, struct datum *result,
		 struct err *e)
{
	auto_close int lock = -1;
	const json_t *release;

	if (!issues_lock(o->gh->ws, &o->link, &lock, e) ||
	    !find_release(o, draft->tag, &release, e))
		return false;

	bool existed = release;
	if (!existed && ((draft->target && !require_tag_at_target(o, draft, e)) ||
			 !create(o, draft, &release, e)))
		return false;
	put_text(result, "repo", o->link.repo);
	put_text(result, "tag", draft->tag);
	put_text(result, "url", js_get(release, "html_url"));
	put_bool(result, "draft",
		 release ? json_is_true(json_object_get(release, "draft")) : draft->is_draft);
	put_bool(result, "existed", existed);
	return true;
}
