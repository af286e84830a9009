#include "github/release.h"

#include "commands/github_options.h"
#include "commands/github_views.h"

struct release_args {
	struct project *project;
	struct release_draft draft;
};

static bool run_release(struct ctx *c, void *parsed, struct err *e)
{
	const struct release_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	auto_gh struct gh gh = {c->ws};
	struct outlet outlet;

	return release_prepare(&gh, args->project, &args->draft, &outlet, e) &&
	       release_cut(&outlet, &args->draft, described, e) && result_is(c, described);
}

COMMAND(release) = {
	.path = "github release",
	.summary = "Cut a tagged release on GitHub, unless the tag has one",
	.example = "dacli github release core v1.2.0",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("Makes a release and its tag on GitHub",
		     "others may have seen it; see `gh release delete`"),
	.gate = "A linked repository. A tag that exists must be at the target",
	OPTIONS(struct release_args,
		OPT_PROJECT(struct release_args, project, "project", NULL, "The project",
			    .positional = true, .required = true),
		OPT_LINE(struct release_args, draft.tag, "tag", NULL, "Its tag", .positional = true,
			 .required = true),
		OPT_LINE(struct release_args, draft.title, "title", "text",
			 "Its title; the tag by default"),
		OPT_TEXT(struct release_args, draft.notes, "notes", "text",
			 "Its notes, in place of those that GitHub generates"),
		OPT_LINE(struct release_args, draft.target, "target", "ref",
			 "The branch or commit to tag; GitHub's default branch by default"),
		OPT_FLAG(struct release_args, draft.is_draft, "draft", "Do not publish it yet"),
		OPT_FLAG(struct release_args, draft.is_prerelease, "prerelease",
			 "Mark it as not ready for production")),
	.run = run_release,
	.view = RELEASE_VIEW,
};
