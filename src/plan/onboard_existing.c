#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "plan/onboard_steps.h"
#include "plan/survey.h"

enum {
	MAX_FILED = 50,
	MAX_MARKERS = 5000, /* looked through for that many that are not filed yet */
	TITLE_COLUMNS = 70,
};

#define ROSTER_TITLE "Propose the roles that this codebase needs"

static bool choose_project(const struct workspace *ws, const struct actor *actor,
			   const struct adoption *adoption, const struct survey *survey,
			   struct project *project, struct err *e)
{
	const char *folder = text_inert(ws->arena, str_of(path_base(ws->root)), TEXT_ONE_LINE);
	const struct project_draft draft = {str_or(adoption->project, folder), adoption->project,
					    survey->heading};
	strv slugs;

	if (!project_slugs(ws, &slugs, e))
		return false;
	if (!adoption->project && slugs.len > 1)
		return err_set(e, ERR_REFUSED, "there are several projects (%s); give --project",
			       strv_summary(ws->arena, &slugs));
	if (adoption->project ? strv_has(&slugs, adoption->project) : slugs.len == 1)
		return project_choose(ws, adoption->project, project, e);
	return project_compose(ws, actor, &draft, project, e);
}

static struct task_draft draft_for(struct arena *a, const struct marker *marker)
{
	const char *place = str_format(
		a, "%s:%d", text_inert(a, str_of(marker->path), TEXT_ONE_LINE), marker->line);
	const char *title =
		*marker->text ? marker->text
			      : str_format(a, "Resolve the %s in %s", marker->word, marker->path);
	struct task_draft draft = {
		.title = text_excerpt(a, str_of(title), TITLE_COLUMNS),
		.context = str_format(a, "From the %s comment at %s.\n%s", marker->word, place,
				      markdown_quote(a, marker->text)),
	};

	strv_push(a, &draft.criteria,
		  str_format(a, "What the %s comment asks for is done, and the comment is gone",
			     marker->word));
	return draft;
}

static bool file_tasks(struct txn *txn, const struct actor *actor, const struct adoption *adoption,
		       const struct survey *survey, struct onboarded *result, struct err *e)
{
	struct arena *a = txn->ws->arena;
	struct task_draft roster = {
		ROSTER_TITLE,
		.context = "Read the codebase map, then file one decision for each role: "
			   "its kind, its grant, and the paths that it owns. The owner adds them "
			   "with `dacli role add`."};
	struct map filed = {a}; /* counts by title, since two comments may say the same */
	task_summary_list existing;

	if (!task_summaries(txn->ws, result->project.slug, TASK_ANY, &existing, e))
		return false;
	vec_each (t, &existing)
		++*map_counter(&filed, t->title);
	for (size_t i = 0;
	     adoption->file_markers && i < survey->markers.len && result->tasks.len < MAX_FILED;
	     i++) {
		struct task_draft draft = draft_for(a, &survey->markers.items[i]);

		if (--*map_counter(&filed, draft.title) < 0 &&
		    !onboard_file(txn, actor, &draft, result, e))
			return false;
	}
	strv_push(a, &roster.criteria,
		  "Each part of the codebase has a proposed owner and a reviewer");
	return !adoption->ask_for_roles || *map_counter(&filed, ROSTER_TITLE) > 0 ||
	       onboard_file(txn, actor, &roster, result, e);
}

bool onboard_existing(struct workspace *ws, const struct actor *actor,
		      const struct adoption *adoption, struct onboarded *result, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct survey survey;

	*result = (struct onboarded){0};
	/* The project is tried first, so that a refusal makes no workspace, and again under the
	 * lock. */
	if (!survey_take(ws->arena, ws->root, MAX_MARKERS, &survey, e) ||
	    !choose_project(ws, actor, adoption, &survey, &result->project, e) ||
	    !onboard_begin(ws, &adoption->setup, &txn, e) ||
	    !choose_project(ws, actor, adoption, &survey, &result->project, e))
		return false;
	if (adoption->goal)
		onboard_set_section(&result->project.doc, "Goal", adoption->goal);
	onboard_set_section(&result->project.doc, "Codebase map",
			    survey_describe(ws->arena, &survey));
	project_save(&txn, &result->project);
	return file_tasks(&txn, actor, adoption, &survey, result, e) && txn_commit(&txn, e);
}
