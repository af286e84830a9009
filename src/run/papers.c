#include "run/papers.h"

#include "base/fs.h"
#include "base/text.h"
#include "git/patch.h"
#include "run/record.h"
#include "run/transcript_reader.h"

enum {
	PATCH_BYTES = 256 * 1024,
};

bool paper_brief(const struct workspace *ws, const char *run, struct paper *brief, struct err *e)
{
	struct str text;

	if (!fs_read_optional(ws->arena, record_path(ws, run, "brief.md"), DOC_MAX_BYTES, &text, e))
		return false;
	*brief = (struct paper){text.ptr ? text_inert(ws->arena, text, TEXT_MANY_LINES) : NULL};
	return true;
}

bool paper_check_output(const struct workspace *ws, const char *run, struct paper *output,
			struct err *e)
{
	struct str end;

	*output = (struct paper){0};
	if (!log_read_end(ws->arena, record_path(ws, run, "check.log"), TRANSCRIPT_PAGE_BYTES, &end,
			  &output->cut, e))
		return false;
	output->text = end.ptr ? text_inert(ws->arena, end, TEXT_MANY_LINES) : NULL;
	return true;
}

bool paper_diff(const struct workspace *ws, const char *run, const char **commit,
		struct paper *diff, struct err *e)
{
	struct doc outcome = record_read(ws, run, "outcome.md");
	struct repo repo;
	struct str patch;

	*diff = (struct paper){0};
	*commit = doc_get(&outcome, "saved_commit");
	if (!*commit)
		return true;
	if (!repo_open(ws->arena, ws->root, &repo, e) ||
	    !git_patch(&repo, *commit, PATCH_BYTES, &patch, &diff->cut, e))
		return false;
	diff->text = text_inert(ws->arena, patch, TEXT_MANY_LINES);
	return true;
}
