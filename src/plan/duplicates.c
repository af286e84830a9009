#include "plan/duplicates.h"

#include <stdlib.h>

#include "base/proc.h"
#include "prose/wording.h"
#include "store/task_query.h"

#define SCORER "DACLI_SEMANTIC_CMD"
#define SAME_MEANING 0.8

enum {
	SCORER_TIMEOUT_MS = 10 * 1000
};

static bool find_rivals(const struct workspace *ws, const char *project, task_summary_list *rivals,
			struct err *e)
{
	return task_summaries(ws, project, TASK_IN(TASK_OPEN) | TASK_IN(TASK_ACTIVE), rivals, e);
}

static bool refuse(const struct task_summary *rival, struct err *e)
{
	return err_set(e, ERR_REFUSED,
		       "this looks like task %s (%s); add --force if it is different work",
		       rival->file.name, rival->title);
}

bool duplicates_refuse_by_words(const struct workspace *ws, const char *project, const char *title,
				struct err *e)
{
	strv stems = wording_stems(ws->arena, title);
	task_summary_list rivals;

	if (!find_rivals(ws, project, &rivals, e))
		return false;
	vec_each (rival, &rivals) {
		strv rival_stems = wording_stems(ws->arena, rival->title);

		if (wording_is_near_duplicate(&stems, &rival_stems))
			return refuse(rival, e);
	}
	return true;
}

/* `scorer` is a program or else shell text. Either has the titles as $1 and $2. */
static bool score_pair(const char *scorer, const char *title, const char *other, double *score,
		       struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct proc_spec spec = {
		proc_find(&scratch, scorer) ? ARGV(scorer, title, other)
					    : ARGV("sh", "-c", scorer, "sh", title, other),
		.timeout_ms = SCORER_TIMEOUT_MS,
	};
	struct proc_result r;
	char *end;

	if (!proc_run(&scratch, &spec, &r, e))
		return false;
	if (r.code)
		return err_set(e, ERR_FAILED, "it exited with status %d", r.code);

	const char *answer = str_dup(&scratch, str_trim(r.out));
	*score = strtod(answer, &end);
	return (*answer && !*end && *score >= 0 && *score <= 1) ||
	       err_set(e, ERR_FAILED, "it must print one number from 0 to 1");
}

bool duplicates_refuse_by_meaning(const struct workspace *ws, const struct actor *actor,
				  const char *project, const char *title, struct err *e)
{
	const char *scorer = getenv(SCORER);
	task_summary_list rivals;

	/* For an agent in a run, it would execute outside the sandbox. */
	if (!scorer || !*scorer || actor->task_id)
		return true;
	if (!find_rivals(ws, project, &rivals, e))
		return false;
	vec_each (rival, &rivals) {
		double score = 0;

		if (!score_pair(scorer, title, rival->title, &score, e)) {
			report_warning(ws->report, SCORER " failed, so only words are compared: %s",
				       e->text);
			return e->kind != ERR_INTERRUPTED;
		}
		if (score >= SAME_MEANING)
			return refuse(rival, e);
	}
	return true;
}
