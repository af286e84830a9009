#include "team/catalog.h"

#include "commands/command.h"
#include "github/wiki.h"
#include "run/attribution.h"

struct catalog_args {
	struct catalog_options options;
	bool publish_wiki;
};

static bool find_link(const struct ctx *c, const struct project *named, struct link *link,
		      struct err *e)
{
	struct project project;

	return project_choose(c->ws, named ? named->slug : NULL, &project, e) &&
	       link_of(&project, link, e);
}

/* The file is written by now, so a lack of consent is only a warning. */
static bool publish(struct ctx *c, const struct link *link, const struct wiki_page *page,
		    struct err *e)
{
	auto_gh struct gh gh = {c->ws};
	struct outlet outlet;

	if (!outlet_observe(&gh, link, false, &outlet, e))
		return false;
	if (outlet_is_permitted(&outlet, e))
		return wiki_publish(&outlet, page, put_object(c->result, "wiki"), e);
	report_warning(c->report, "the wiki is left as it was: %s", e->text);
	return true;
}

static bool run_catalog(struct ctx *c, void *parsed, struct err *e)
{
	const struct catalog_args *args = parsed;
	struct catalog catalog;
	struct link link;

	if ((args->publish_wiki && !find_link(c, args->options.project, &link, e)) ||
	    !catalog_write(c->ws, c->cwd, &args->options, &catalog, e))
		return false;
	put_text(result_object(c), "path", catalog.path);
	put_int(c->result, "roles", (long long)catalog.roles);
	put_int(c->result, "skills", (long long)catalog.skills);

	const struct wiki_page page = {"Roster", catalog.page,
				       agent_as_person(c->ws, c->actor->id, NULL),
				       args->options.force};
	return !args->publish_wiki || publish(c, &link, &page, e);
}

COMMAND(catalog) = {
	.path = "catalog",
	.area = AREA_ROLES,
	.summary = "Write the roles and skills to docs/ROSTER.md",
	.example = "dacli catalog",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Writes a file in the repository; with --publish-wiki, pushes a page",
			"a page that was published"),
	.gate = "--force to replace a file that is not a roster; for the wiki, the disclosure gate",
	OPTIONS(struct catalog_args,
		OPT_PROJECT(struct catalog_args, options.project, "project", "p",
			    "The project to name in the title"),
		OPT_LINE(struct catalog_args, options.out, "out", "path",
			 "Another file in the repository"),
		OPT_FLAG(struct catalog_args, publish_wiki, "publish-wiki",
			 "Also put it in the wiki of the project's repository"),
		OPT_FLAG(struct catalog_args, options.force, "force",
			 "Replace an --out or a wiki page that is not a roster")),
	.run = run_catalog,
	.view = "{^dry_run}{path} written (roles: {roles}, skills: {skills})\n{/}"
		"{#wiki}{#url}{url} {#changed}{#_planned}would be {/}published{/}"
		"{^changed}is up to date{/}\n{/}{/}",
};
