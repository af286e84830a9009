#include "commands/command.h"
#include "commands/github_views.h"
#include "github/appeal.h"

#define REPO_VARIABLE "DACLI_REPORT_REPO"

static bool run_report(struct ctx *c, void *parsed, struct err *e)
{
	struct fault_report *report = parsed;
	struct datum *described = datum_object(c->arena);
	auto_gh struct gh gh = {c->ws};

	report->repo = str_or(report->repo, getenv(REPO_VARIABLE));
	if (!report->repo || !*report->repo)
		return err_set(e, ERR_USAGE,
			       "there is nowhere to file it; give --repo or set " REPO_VARIABLE);
	return appeal_report(&gh, report, described, e) && result_is(c, described);
}

COMMAND(report) = {
	.path = "report",
	.area = AREA_GITHUB,
	.summary = "File a fault of dacli itself as a GitHub issue",
	.example = "dacli report 'next ignores priorities' --repo acme/widgets",
	.traits = MAKES_WORKSPACE | HAS_DRY_RUN,
	IRREVERSIBLE("Files an issue", "the issue is on GitHub; close it there"),
	.gate = "A repository, from --repo or " REPO_VARIABLE,
	OPTIONS(struct fault_report,
		OPT_LINE(struct fault_report, title, "title", NULL, "What went wrong",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_TEXT(struct fault_report, body, "body", "text", "The details"),
		OPT_LINE(struct fault_report, run, "run", "id", "The run that shows it"),
		OPT_LINE(struct fault_report, repo, "repo", "owner/name",
			 "Where to file it; " REPO_VARIABLE " by default", .privileged = true),
		OPT_FLAG(struct fault_report, disclose, "disclose",
			 "Attach the workspace's name and the end of the run's transcript",
			 .privileged = true)),
	.run = run_report,
	.view = APPEAL_VIEW,
};
