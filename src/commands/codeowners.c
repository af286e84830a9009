#include "github/codeowners.h"

#include "commands/command.h"

struct codeowners_args {
	struct project *project;
	const char *owner;
	bool to_stdout, force;
};

static bool run_codeowners(struct ctx *c, void *parsed, struct err *e)
{
	const struct codeowners_args *args = parsed;
	const char *repo = doc_get(&args->project->doc, "github_repo");
	struct codeowners file;

	if (!args->owner && !repo)
		return err_set(e, ERR_REFUSED,
			       "%s is not linked to a repository; give --owner, or run `dacli "
			       "github link %s`",
			       args->project->slug, args->project->slug);

	const char *owner = args->owner ? args->owner
					: str_dup(c->arena, (struct str){repo, strcspn(repo, "/")});
	if (!codeowners_compose(c->ws, owner, &file, e) ||
	    (!args->to_stdout && !codeowners_write(c->ws, &file, args->force, e)))
		return false;
	put_text(result_object(c), "path", args->to_stdout ? NULL : CODEOWNERS_PATH);
	put_int(c->result, "rules", (long long)file.rules);
	put_text(c->result, "text", file.text);
	return true;
}

COMMAND(codeowners) = {
	.path = "github codeowners",
	.summary = "Write .github/CODEOWNERS from the roles' scopes",
	.example = "dacli github codeowners core --owner acme",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Writes a file in the repository"),
	.gate = "--force to replace or override rules that dacli did not write",
	OPTIONS(struct codeowners_args,
		OPT_PROJECT(struct codeowners_args, project, "project", NULL, "The project",
			    .positional = true, .required = true),
		OPT_LINE(struct codeowners_args, owner, "owner", "org",
			 "Whose teams the roles are; the linked repository's owner by default"),
		OPT_FLAG(struct codeowners_args, to_stdout, "stdout", "Print it instead"),
		OPT_FLAG(struct codeowners_args, force, "force",
			 "Even if the repository has a CODEOWNERS of its own")),
	.run = run_codeowners,
	.view = "{^path}{text:text}{/}{#path}{^dry_run}{path} written (rules: {rules})\n{/}{/}",
};
