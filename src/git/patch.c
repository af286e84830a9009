#include "git/patch.h"

bool git_patch(const struct repo *repo, const char *commit, size_t limit, struct str *patch,
	       bool *cut, struct err *e)
{
	const struct git_call call = {ARGV("-c", "core.quotePath=false", "diff-tree", "--patch",
					   "--find-renames", "--no-commit-id", "--no-textconv",
					   "--no-ext-diff", "--end-of-options", commit, "--")};
	struct proc_spec spec = git_spec(repo, &call);
	struct proc_result r;

	spec.enough_bytes = limit + 1;
	if (!proc_run(repo->arena, &spec, &r, e) || !git_check(&call, &r, e))
		return false;
	*cut = r.out.len > limit;
	*patch = *cut ? str_slice(r.out, 0, limit) : r.out;
	while (*cut && patch->len && patch->ptr[patch->len - 1] != '\n')
		patch->len--;
	return true;
}
