#include "doctor/task_size.h"

#include <sys/param.h>

#include "brief/brief.h"
#include "store/config.h"

enum {
	LEAST_BRIEFS = 3,
	MOST_BRIEFS = 10,
	/* A young project's brief is short, which is no reason to split its tasks finer. */
	GROWN_BRIEF_TOKENS = 2000,
};

bool task_size_advice(struct brief_scale *scale, const char *project, size_t own_bytes,
		      double points, const char **advice, struct err *e)
{
	double work = points * config_number(scale->ws, CONFIG_TOKENS_PER_POINT);
	size_t shared;

	if (!brief_weigh(scale, project, &shared, e))
		return false;

	size_t brief = (shared + own_bytes) / BYTES_PER_TOKEN;
	*advice = NULL;
	if (work < (double)(LEAST_BRIEFS * brief))
		*advice =
			str_format(scale->ws->arena,
				   "about %.0f tokens of work is under %d times its brief of %zu; "
				   "merge it with a related task",
				   work, LEAST_BRIEFS, brief);
	else if (work > (double)(MOST_BRIEFS * MAX(brief, GROWN_BRIEF_TOKENS)))
		*advice = str_format(scale->ws->arena,
				     "about %.0f tokens of work is over %d times its brief of %zu; "
				     "split it into smaller tasks",
				     work, MOST_BRIEFS, brief);
	return true;
}
