#include "github/pull.h"

static bool gather(struct gh *gh, const struct link *link, int only, adopted_list *list,
		   int *skipped, struct err *e)
{
	struct arena *a = gh->ws->arena;
	struct issue_index index;
	struct issue *one;

	if (only) {
		if (!issue_get(gh, link, only, &one, e))
			return false;
		vec_push(a, list, {one});
		return true;
	}
	if (!issues_read(gh, link, "state=open", &index, e))
		return false;
	vec_each (issue, &index.all) {
		if ((*issue)->by_app || issue_why_not_work(*issue))
			++*skipped;
		else
			vec_push(a, list, {*issue});
	}
	return true;
}

static void describe(const struct workspace *ws, const adopted_list *list, struct datum *result)
{
	static const char *const ACTIONS[] = {"known", "linked", "created", "doubtful"};
	struct datum *rows = put_array(result, "adopted");
	int counts[COUNT_OF(ACTIONS)] = {0};

	vec_each (one, list) {
		counts[one->how]++;
		if (one->how == ADOPTION_KNOWN)
			continue;

		struct datum *row = push_object(rows);
		put_int(row, "issue", one->issue->number);
		put_text(row, "action", ACTIONS[one->how]);
		put_text(row, "task", task_ref(one->task));
		put_text(row, "title", one->issue->title);
	}
	for (size_t i = 0; i < COUNT_OF(ACTIONS); i++)
		put_int(result, ACTIONS[i], counts[i]);
	if (counts[ADOPTION_CREATED] && !ws->dry_run)
		report_step(ws->report, "no agent starts on a new task until you have read it, and "
					"run `dacli taint clear <task> --reason <why>`");
}

bool github_pull(struct gh *gh, const struct actor *actor, const struct link *link,
		 const struct pull_options *options, adopted_list *adopted, struct datum **result,
		 struct err *e)
{
	struct outlet unused;
	int skipped = 0;

	/* gh would follow a renamed repository in silence, and the mappings would name the old. */
	*adopted = (adopted_list){0};
	if (!outlet_observe(gh, link, false, &unused, e) ||
	    !gather(gh, link, options->issue, adopted, &skipped, e) ||
	    !issues_adopt(gh->ws, actor, link, options->force, adopted, e))
		return false;
	*result = datum_object(gh->ws->arena);
	put_text(*result, "project", link->project);
	put_text(*result, "repo", link->repo);
	describe(gh->ws, adopted, *result);
	put_int(*result, "skipped", skipped);
	return adoptions_require_certain(gh->ws->arena, link, adopted, e);
}
