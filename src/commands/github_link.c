#include "commands/github_options.h"
#include "github/linking.h"

static void describe_link(const struct outlet *o, struct datum *row)
{
	put_text(row, "project", o->link.project);
	put_text(row, "repo", o->link.repo);
	put_text(row, "host", o->link.host);
	put_text(row, "visibility", o->visibility);
	put_bool(row, "public_allowed", o->link.public_allowed);
	put_bool(row, "internal_allowed", o->link.internal_allowed);
}

/* False if that repository has a problem. */
static bool examine(struct gh *gh, const struct link *link, struct datum *rows)
{
	struct datum *row = push_object(rows);
	struct outlet o;
	struct err e;
	bool seen = outlet_observe(gh, link, false, &o, &e);
	const char *problem = seen ? repo_obstacle(&o) : e.text;

	describe_link(&o, row);
	put_text(row, "problem", problem);
	if (seen)
		put_bool(row, "may_write", outlet_is_permitted(&o, &e));
	return !problem;
}

static bool run_doctor(struct ctx *c, UNUSED void *parsed, struct err *e)
{
	auto_gh struct gh gh = {c->ws};
	struct datum *result = result_object(c);
	const char *version;
	const char *login;
	link_vec links;
	int problems = 0;

	if (!gh_version(&gh, &version, e))
		return false;
	put_text(result, "gh", version);
	if (!links_in_use(c->ws, &links, e))
		return false;
	gh_turn_to(&gh, links.items[0].host);
	if (!gh_login(&gh, &login, e))
		return false;
	put_text(result, "login", *login ? login : "an app");

	struct datum *rows = put_array(result, "repos");
	vec_each (link, &links)
		problems += !examine(&gh, link, rows);
	return !problems || err_set(e, ERR_FAILED, "not every repository can be used; see above");
}

COMMAND(github_doctor) = {
	.path = "github doctor",
	.summary = "Check gh, its login, and each linked repository",
	.example = "dacli github doctor",
	.traits = NEEDS_WORKSPACE,
	.run = run_doctor,
	.view = "{#gh}gh {gh}{#login}, logged in as {login}{/}\n{/}"
		"{#repos}{repo}\t{visibility}\t{#project}{project}{/}{^project}not linked{/}\t"
		"{#problem}{problem}{/}{^problem}{#may_write}ready{/}"
		"{^may_write}read only, until linked with --allow-public{/}{/}\n{/}",
};

struct link_args {
	struct project *project;
	struct link link;
};

static bool run_link(struct ctx *c, void *parsed, struct err *e)
{
	struct link_args *args = parsed;
	auto_gh struct gh gh = {c->ws};
	struct outlet o;

	args->link.project = args->project->slug;
	if (!link_project(&gh, args->link, &o, e))
		return false;
	describe_link(&o, result_object(c));
	return true;
}

COMMAND(github_link) = {
	.path = "github link",
	.summary = "Tie a project to a GitHub repository, and say what may be published there",
	.example = "dacli github link core",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Records the repository and exactly the consents given, replacing earlier ones"),
	.gate = "The repository's live visibility. A consent holds for that repository only",
	OPTIONS(struct link_args, LINKED_PROJECT_OPT(struct link_args),
		OPT_LINE(struct link_args, link.repo, "repo", "[host/]owner/name",
			 "The repository; by default the linked one, or else origin's"),
		OPT_FLAG(struct link_args, link.public_allowed, "allow-public",
			 "Consent to tasks and pull requests in a repository that is not private"),
		OPT_FLAG(struct link_args, link.internal_allowed, "allow-internal",
			 "Also to findings and decisions, in calls with --include-internal")),
	.run = run_link,
	.view = "{^dry_run}{project} is linked to {repo} ({visibility}){#public_allowed}; tasks"
		"{#internal_allowed} and internal records{/} may be published{/}\n{/}",
};

struct projection_args {
	struct project *project;
	bool terminal, include_internal;
};

static void sort_fields(const char *const *fields, const char *reason, struct datum *allowed,
			struct datum *withheld)
{
	for (; *fields; fields++) {
		if (!reason) {
			put_text(allowed, NULL, *fields);
			continue;
		}

		struct datum *row = push_object(withheld);
		put_text(row, "field", *fields);
		put_text(row, "reason", reason);
	}
}

static bool run_projection(struct ctx *c, void *parsed, struct err *e)
{
	const struct projection_args *args = parsed;
	auto_gh struct gh gh = {c->ws};
	struct link link;
	struct outlet o;

	if (!link_of(args->project, &link, e))
		return false;
	if (!outlet_observe(&gh, &link, args->include_internal, &o, e))
		report_warning(c->report, "%s", e->text);

	struct datum *result = result_object(c);
	const char *barred = outlet_is_permitted(&o, e) ? NULL : "the link lacks --allow-public";
	put_text(result, "schema", "github-publication/v1");
	describe_link(&o, result);
	put_text(result, "policy", outlet_policy(&o));

	struct datum *allowed = put_array(result, "allowed");
	struct datum *withheld = put_array(result, "withheld");
	sort_fields(ARGV("title", "so_that", "acceptance", "status"), barred, allowed, withheld);
	sort_fields(ARGV("closure"),
		    str_or(barred, args->terminal ? NULL : "only finished work closes its issue"),
		    allowed, withheld);
	sort_fields(ARGV("context", "findings", "decisions", "verdicts", "check_output"),
		    str_or(barred, outlet_why_withheld(&o)), allowed, withheld);
	sort_fields(ARGV("log", "secrets", "machine_paths"), "never sent", allowed, withheld);
	return true;
}

COMMAND(github_projection) = {
	.path = "github projection",
	.summary = "Show what may be sent to a project's repository, and why the rest may not",
	.example = "dacli github projection core",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct projection_args, LINKED_PROJECT_OPT(struct projection_args),
		OPT_FLAG(struct projection_args, terminal, "terminal",
			 "As for finished work, which may close its issue"),
		INCLUDE_INTERNAL_OPT(struct projection_args, include_internal)),
	.run = run_projection,
	.view = "{repo} ({visibility}): {policy}\n{#allowed}{.}\tsent\n{/}"
		"{#withheld}{field}\twithheld: {reason}\n{/}",
};
