#include "base/asset.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "plan/onboard_steps.h"

#define WORKFLOW ".github/workflows/ci.yml"

enum {
	GOAL_MIN_COLUMNS = 20
};

const char *const stack_choices[] = {"go", "python", "typescript", "rust", "auto", NULL};

static bool load_asset(struct arena *a, const char *folder, const char *name, struct doc *d,
		       struct err *e)
{
	return doc_parse(a, name, str_of(asset_get(folder, name)), d, e);
}

/* A project file in the folder says more than a toolchain on PATH. */
static bool choose_stack(const struct workspace *ws, const char *wanted, struct doc *stack,
			 struct err *e)
{
	struct arena *a = ws->arena;

	if (wanted && !str_equal(wanted, "auto"))
		return load_asset(a, "stacks", wanted, stack, e);
	for (int by_path = 0; by_path <= 1; by_path++) {
		for (const char *const *name = stack_choices; !str_equal(*name, "auto"); name++) {
			if (!load_asset(a, "stacks", *name, stack, e))
				return false;
			if (by_path ? proc_find(a, doc_get(stack, "toolchain")) != NULL
				    : fs_exists(path_join(a, ws->root, doc_get(stack, "marker"))))
				return true;
		}
	}
	return err_set(e, ERR_USAGE, "no known toolchain is on PATH; give --stack");
}

static void set_items(struct doc *d, const char *section, const char *bullet, const strv *items)
{
	struct buf lines = {d->arena};

	vec_each (item, items)
		buf_printf(&lines, "%s%s\n", bullet, *item);
	if (lines.len)
		onboard_set_section(d, section, lines.ptr);
}

static bool compose(const struct workspace *ws, const struct actor *actor,
		    const struct venture *venture, const struct doc *stack, struct project *project,
		    struct err *e)
{
	struct project_draft draft = venture->project;
	struct doc *d = &project->doc;

	draft.verify = doc_get(stack, "verify");
	if (!project_compose(ws, actor, &draft, project, e))
		return false;
	set_items(d, "Out of scope", "- ", &venture->out_of_scope);
	set_items(d, "Success criteria", "- [ ] ", &venture->success);
	onboard_set_section(d, "Spec",
			    str_format(ws->arena,
				       "%s\n\nBuild the least that meets this goal. Where it is "
				       "silent, choose what "
				       "a user would expect, and record the choice as a decision.",
				       draft.goal));
	onboard_set_section(d, "Architecture", doc_section(stack, "Architecture"));
	return true;
}

static bool file_starters(struct txn *txn, const struct actor *actor, struct onboarded *result,
			  struct err *e)
{
	struct arena *a = txn->ws->arena;
	struct doc backlog;

	if (!load_asset(a, "starter", "backlog", &backlog, e))
		return false;
	vec_each (heading, &backlog.headings) {
		struct task_draft draft = {str_dup(a, heading->title), "must", "1,2,4"};

		if (heading->level == 1)
			continue;
		draft.criteria =
			strv_split(a, doc_excerpt(&backlog, heading->content, heading->end), '\n');
		vec_each (criterion, &draft.criteria)
			*criterion += strlen("- ");
		if (result->tasks.len)
			strv_push(a, &draft.depends_on,
				  result->tasks.items[result->tasks.len - 1].id);
		if (!onboard_file(txn, actor, &draft, result, e))
			return false;
	}
	return true;
}

static void stage_workflow(struct txn *txn, const struct doc *stack, struct onboarded *result)
{
	if (txn_exists(txn, "/" WORKFLOW)) {
		report_step(txn->ws->report, "kept the " WORKFLOW " that is already there");
		return;
	}
	result->workflow = WORKFLOW;
	txn_put(txn, "/" WORKFLOW,
		str_of(str_format(txn->ws->arena, "%s\n", doc_section(stack, "Workflow"))));
}

bool onboard_new(struct workspace *ws, const struct actor *actor, const struct venture *venture,
		 struct onboarded *result, struct err *e)
{
	struct project *project = &result->project;
	auto_txn struct txn txn = {0};
	struct doc stack;

	*result = (struct onboarded){0};
	if (text_width(str_trim(str_of(venture->project.goal))) < GOAL_MIN_COLUMNS)
		return err_set(e, ERR_USAGE,
			       "--goal is all that the agents will know of the product; give at "
			       "least %d characters",
			       GOAL_MIN_COLUMNS);
	if (!choose_stack(ws, venture->stack, &stack, e) ||
	    !compose(ws, actor, venture, &stack, project, e) ||
	    !onboard_begin(ws, &venture->setup, &txn, e))
		return false;
	if (txn_exists(&txn, project_path(ws->arena, project->slug)))
		return err_set(e, ERR_REFUSED, "project %s already exists; choose another --slug",
			       project->slug);
	result->stack = doc_title(&stack);
	project_save(&txn, project);
	if (!venture->no_ci)
		stage_workflow(&txn, &stack, result);
	return file_starters(&txn, actor, result, e) && txn_commit(&txn, e);
}
