#include "github/codeowners.h"

#include "commands/github_options.h"
#include "github/link.h"

struct codeowners_args {
	struct project *project;
	const char *owner;
	bool to_stdout, force;
};

static bool run_codeowners(struct ctx *c, void *parsed, struct err *e)
{
	const struct codeowners_args *args = parsed;
	const char *owner = args->owner;
	struct codeowners file;
	struct link link;

	if (!owner && !link_of(args->project, &link, e))
		return err_wrap(e, "there is no --owner");
	if (!owner)
		owner = str_dup(c->arena, (struct str){link.repo, strcspn(link.repo, "/")});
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
	.area = AREA_GITHUB,
	.summary = "Write .github/CODEOWNERS from the roles' scopes",
	.example = "dacli github codeowners core --owner acme",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Writes a file in the repository"),
	.gate = "--force to replace or override rules that dacli did not write",
	OPTIONS(struct codeowners_args, LINKED_PROJECT_OPT(struct codeowners_args),
		OPT_LINE(struct codeowners_args, owner, "owner", "org",
			 "Whose teams the roles are; the linked repository's owner by default"),
		OPT_FLAG(struct codeowners_args, to_stdout, "stdout", "Print it instead"),
		OPT_FLAG(struct codeowners_args, force, "force",
			 "Even if the repository has a CODEOWNERS of its own")),
	.run = run_codeowners,
	.view = "{^path}{text:text}{/}{#path}{^dry_run}{path} written (rules: {rules})\n{/}{/}",
};
