#include "commands/listing.h"

const char *slug_or_all(const struct project *project)
{
	return project ? project->slug : NULL;
}

bool listing_spans_projects(const struct ctx *c, const struct project *project, bool *spans,
			    struct err *e)
{
	strv slugs = {0};

	if (!project && !project_slugs(c->ws, &slugs, e))
		return false;
	*spans = slugs.len > 1;
	return true;
}

struct datum *describe_listed_task(const struct task_summary *t, bool qualify, struct datum *row)
{
	put_bool(describe_task_summary(t, row), TEXT_ONLY "qualify", qualify);
	return row;
}
