#include "plan/task_size.h"

#include <sys/param.h>

#include "brief/brief.h"
#include "store/config.h"

enum {
	LEAST_BRIEFS = 3,
	MOST_BRIEFS = 10,
	/* A young project's brief is short, which is no reason to split its tasks finer. */
	GROWN_BRIEF_TOKENS = 2000,
};

struct size_gauge size_gauge_for(const struct workspace *ws)
{
	return (struct size_gauge){ws, {ws->arena}};
}

/* The brief of a task that says nothing holds just what all of the project's briefs do. */
static bool measure_shared(struct size_gauge *gauge, const char *project, size_t *bytes,
			   struct err *e)
{
	struct arena *a = gauge->ws->arena;
	size_t *known = map_get(&gauge->shared_bytes, project);

	if (!known) {
		struct task blank = {.file = {project, .name = "000", .slug = ""}};
		struct brief brief;

		task_adopt(&blank, doc_new(a));
		if (!brief_build(gauge->ws, &blank, NULL, 0, &brief, e))
			return false;
		known = arena_new(a, size_t);
		*known = strlen(brief.markdown);
		map_put(&gauge->shared_bytes, project, known);
	}
	*bytes = *known;
	return true;
}

bool task_size_advice(struct size_gauge *gauge, const struct task *t, double points,
		      const char **advice, struct err *e)
{
	double work = points * config_number(gauge->ws, CONFIG_TOKENS_PER_POINT);
	size_t shared;

	if (!measure_shared(gauge, t->file.project, &shared, e))
		return false;

	size_t brief = (shared + strlen(t->title) + strlen(task_description(t))) / BYTES_PER_TOKEN;
	*advice = NULL;
	if (work < (double)(LEAST_BRIEFS * brief))
		*advice =
			str_format(gauge->ws->arena,
				   "about %.0f tokens of work is under %d times its brief of %zu; "
				   "merge it with a related task",
				   work, LEAST_BRIEFS, brief);
	else if (work > (double)(MOST_BRIEFS * MAX(brief, GROWN_BRIEF_TOKENS)))
		*advice = str_format(gauge->ws->arena,
				     "about %.0f tokens of work is over %d times its brief of %zu; "
				     "split it into smaller tasks",
				     work, MOST_BRIEFS, brief);
	return true;
}
