#include "plan/projects.h"

#include "base/path.h"
#include "base/text.h"
#include "git/branch.h"
#include "store/config.h"
#include "team/template.h"

const char *const project_stage_names[] = {"definition", "elicitation", "approach", "design", NULL};
const char *const landing_mode_names[] = {"local", "pr", NULL};

static bool store_landing(struct doc *d, const struct landing_policy *policy, struct err *e)
{
	if (policy->base && !branch_name_is_valid(policy->base))
		return err_set(e, ERR_USAGE, "'%s' is not a valid branch name", policy->base);
	if (policy->mode)
		doc_set(d, "landing.mode", policy->mode);
	if (policy->base)
		doc_set(d, "landing.base", policy->base);
	return true;
}

bool project_compose(const struct workspace *ws, const struct actor *actor,
		     const struct project_draft *draft, struct project *p, struct err *e)
{
	const char *template = str_or(draft->template, config_text(ws, CONFIG_DEFAULT_TEMPLATE));
	struct doc *d = &p->doc;

	p->title = draft->title;
	p->slug = draft->slug ? draft->slug : text_slug(ws->arena, draft->title);
	if (!path_is_name(p->slug) || p->slug[0] == '_' || p->slug[0] == '-')
		return err_set(
			e, ERR_USAGE,
			"the slug '%s' must be one folder name that starts with a letter or a "
			"digit, such as %s",
			p->slug, text_slug(ws->arena, p->slug));
	*d = doc_new_object(ws->arena, str_format(ws->arena, "p-%s", p->slug), "project",
			    actor->id);
	doc_set(d, "status", "active");
	doc_set(d, "stage", project_stage_names[0]);
	if (!store_landing(d, &draft->landing, e) ||
	    (template && !template_start(ws, template, d, e)))
		return false;
	if (draft->stage)
		doc_set(d, "stage", draft->stage);
	doc_set(d, "verify", draft->verify);
	doc_set(d, SETUP_KEY, draft->setup);
	doc_set(d, NOTIFY_KEY, draft->notify);
	doc_set_list(d, "protected", draft->protected_globs.items);
	doc_append(d, str_format(ws->arena, "# %s", draft->title));
	doc_add_prose(d, "Goal", str_or(draft->goal, ""));
	doc_append(d, "## Constraints\n## Out of scope\n## Success criteria");
	return true;
}

bool project_create(struct workspace *ws, const struct actor *actor,
		    const struct project_draft *draft, struct project *p, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!project_compose(ws, actor, draft, p, e) || !txn_begin(ws, &txn, e))
		return false;
	if (txn_exists(&txn, project_path(ws->arena, p->slug)))
		return draft->exists_ok
			       ? project_load(ws, p->slug, p, e)
			       : err_set(e, ERR_FAILED,
					 "project %s already exists; choose another --slug",
					 p->slug);
	project_save(&txn, p);
	return txn_commit(&txn, e);
}

bool project_create_first(struct workspace *ws, const struct actor *actor, const char *title,
			  struct project *p, struct err *e)
{
	const char *folder = text_inert(ws->arena, str_of(path_base(ws->root)), TEXT_ONE_LINE);
	const struct project_draft draft = {.title = str_or(title, folder), .exists_ok = true};

	return project_create(ws, actor, &draft, p, e);
}

struct landing_policy project_landing(const struct project *p)
{
	return (struct landing_policy){doc_choice(&p->doc, "landing.mode", landing_mode_names),
				       doc_get(&p->doc, "landing.base")};
}

const char *project_setup(const struct project *p)
{
	return doc_get(&p->doc, SETUP_KEY);
}

static void store_command(struct doc *d, const char *key, const char *command)
{
	if (command)
		doc_set(d, key, *command ? command : NULL);
}

bool project_change(struct workspace *ws, struct project *p, const struct project_settings *wanted,
		    struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!wanted->landing.mode && !wanted->landing.base && !wanted->verify && !wanted->setup &&
	    !wanted->notify && !wanted->protected_globs.len && !wanted->required_checks.len)
		return true;
	if (!txn_begin(ws, &txn, e) || !project_load(ws, p->slug, p, e) ||
	    !store_landing(&p->doc, &wanted->landing, e))
		return false;
	doc_extend_list(&p->doc, "protected", wanted->protected_globs.items);
	doc_extend_list(&p->doc, REQUIRED_CHECKS_KEY, wanted->required_checks.items);
	store_command(&p->doc, "verify", wanted->verify);
	store_command(&p->doc, SETUP_KEY, wanted->setup);
	store_command(&p->doc, NOTIFY_KEY, wanted->notify);
	project_save(&txn, p);
	return txn_commit(&txn, e);
}
