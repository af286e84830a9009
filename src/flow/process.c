#include "flow/process.h"

static const char *file_of(const struct project *p)
{
	return str_format(p->doc.arena, WORKSPACE_DIR "/%s", project_path(p->doc.arena, p->slug));
}

static bool locate(const struct workspace *ws, const struct project *p, struct standing *standing,
		   struct err *e)
{
	const char *template = doc_get(&p->doc, "template");
	strv names = {0};

	*standing = (struct standing){0};
	if (template && !template_load(ws, template, &standing->template, e))
		return err_set(e, ERR_FAILED, "%s: %s", file_of(p), e->text);
	if (!standing->template.stages.len)
		return true;
	standing->name =
		str_or(doc_get(&p->doc, "template_stage"), standing->template.stages.items->name);
	vec_each (stage, &standing->template.stages) {
		if (strv_has(&names, stage->name) || str_equal(stage->name, TEMPLATE_COMPLETE))
			return err_set(e, ERR_FAILED,
				       "template %s: the stage name '%s' is taken; rename it",
				       template, stage->name);
		strv_push(ws->arena, &names, stage->name);
		if (str_equal(stage->name, standing->name))
			standing->stage = stage;
	}
	return standing->stage || str_equal(standing->name, TEMPLATE_COMPLETE) ||
	       err_set(e, ERR_FAILED,
		       "template %s has no stage '%s'; set template_stage in %s to one of %s",
		       template, standing->name, file_of(p),
		       str_join(ws->arena, names.items, ", "));
}

static bool evaluate(const struct gate_scope *scope, struct standing *standing, struct err *e)
{
	vec_each (text, &standing->stage->gates) {
		struct gate gate;

		if (!gate_evaluate(scope, *text, &gate, e))
			return false;
		vec_push(scope->ws->arena, &standing->gates, gate);
	}
	return true;
}

bool process_inspect(const struct gate_scope *scope, struct standing *standing, struct err *e)
{
	return locate(scope->ws, scope->project, standing, e) &&
	       (!standing->stage || evaluate(scope, standing, e));
}

static bool pass_gates(const struct gate_scope *scope, struct standing *standing, struct err *e)
{
	struct buf unmet = {scope->ws->arena};

	if (!evaluate(scope, standing, e))
		return false;
	vec_each (gate, &standing->gates) {
		if (gate->result == GATE_NOT_EVALUATED && scope->ws->dry_run)
			report_step(scope->ws->report, "%s", gate->detail);
		else if (gate->result != GATE_PASSED)
			buf_printf(&unmet, "\n  %s: %s", gate->text, gate->detail);
	}
	return !unmet.len ||
	       err_set(e, ERR_REFUSED,
		       "project %s cannot leave stage %s yet (see `dacli stage %s`):%s",
		       scope->project->slug, standing->name, scope->project->slug,
		       buf_text(&unmet));
}

static bool open_transition(const struct gate_scope *scope,
			    const struct transition_request *request, struct standing *standing,
			    struct transition *t, struct err *e)
{
	const struct project *p = scope->project;
	struct arena *a = scope->ws->arena;

	if (!locate(scope->ws, p, standing, e))
		return false;
	if (!standing->name)
		return err_set(e, ERR_REFUSED,
			       "project %s has no stages; set `template:` in %s to one from `dacli "
			       "template list`",
			       p->slug, file_of(p));

	const struct transition_subject subject = {"stage", p->slug, str_format(a, "p-%s", p->slug),
						   str_format(a, "projects/%s/stage", p->slug),
						   standing->name};
	return transition_open(scope->ws, scope->actor, &subject, request, t, e) &&
	       (!t->moves || standing->stage ||
		err_set(e, ERR_REFUSED,
			"project %s is complete; to go back, set template_stage in %s", p->slug,
			file_of(p)));
}

static void move(struct project *p, struct standing *standing, const struct transition *t)
{
	put_text(t->receipt, "BeforeStage", standing->name);
	if (t->outcome == TRANSITION_SUCCESS) {
		const struct template_stage *next = standing->stage + 1;

		standing->stage = next->name ? next : NULL;
		standing->name = str_or(next->name, TEMPLATE_COMPLETE);
		template_enter(standing->stage, &p->doc);
	}
	put_text(t->receipt, "AfterStage", standing->name);
}

bool process_advance(struct workspace *ws, const struct actor *actor, struct project *project,
		     const struct transition_request *request, struct standing *standing,
		     struct transition *t, struct err *e)
{
	const struct gate_scope scope = {ws, actor, project};
	auto_txn struct txn txn = {0};

	/* Gates may take minutes, and may call dacli, so they come before the lock. */
	if (!open_transition(&scope, request, standing, t, e) ||
	    (t->moves && t->outcome == TRANSITION_SUCCESS && !pass_gates(&scope, standing, e)))
		return false;
	if (t->repeated)
		return true;

	const struct transition_request same = {t->key, request->retry, request->terminal};
	const char *judged = standing->name;
	if (!txn_begin(ws, &txn, e) || !project_load(ws, project->slug, project, e) ||
	    !open_transition(&scope, &same, standing, t, e))
		return false;
	if (t->repeated)
		return true;
	if (!str_equal(standing->name, judged))
		return err_set(e, ERR_FAILED,
			       "project %s moved to stage %s meanwhile; see `dacli stage %s`",
			       project->slug, standing->name, project->slug);
	if (t->moves)
		move(project, standing, t);
	project_save(&txn, project);
	transition_record(&txn, t, str_format(ws->arena, "stage=%s", standing->name));
	return txn_commit(&txn, e);
}
