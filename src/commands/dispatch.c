#include "commands/dispatch.h"

#include "base/clock.h"
#include "base/text.h"
#include "commands/call_line.h"
#include "commands/propose.h"
#include "commands/proposed_call.h"
#include "commands/redact.h"
#include "git/advance.h"
#include "plan/projects.h"
#include "store/agent_query.h"
#include "store/consent.h"
#include "store/index.h"
#include "store/task_finder.h"

enum {
	LINE_MAX_BYTES = 16 * 1024
};

bool opt_is_repeatable(const struct opt *opt)
{
	return opt->type == TYPE_LINES || opt->type == TYPE_LIST || opt->type == TYPE_OTHERS;
}

const char *opt_label(struct arena *a, const struct opt *opt)
{
	return str_format(a, opt->positional ? "<%s>" : "--%s", opt->name);
}

bool flag_value_parse(const char *text, bool *value)
{
	int index = str_index(ARGV("false", "true", "0", "1"), text);

	*value = index % 2 == 1;
	return index >= 0;
}

void *opt_member(void *args, const struct opt *opt)
{
	return (char *)args + opt->offset;
}

static const char *last_value(const struct call *call, const struct opt *opt)
{
	const char *value = NULL;

	vec_each (given, &call->given)
		if (given->opt == opt)
			value = given->value;
	return value;
}

static bool check_line(struct arena *a, const struct opt *opt, const char *line, struct err *e)
{
	if (!*line)
		return err_set(e, ERR_USAGE, "must not be empty");
	if (!text_is_line(str_of(line)))
		return err_set(e, ERR_USAGE, "must be one line, with no control characters");
	if (strlen(line) > LINE_MAX_BYTES)
		return err_set(e, ERR_USAGE, "is over the limit of %d KiB", LINE_MAX_BYTES / 1024);
	if (!opt->choices || str_index(opt->choices, line) >= 0)
		return true;
	return err_set(e, ERR_USAGE, "must be one of %s, not '%s'", str_join(a, opt->choices, ", "),
		       line);
}

static bool check_number(const struct opt *opt, const char *line, int *number, struct err *e)
{
	if (opt->type == TYPE_DURATION)
		return (duration_parse(line, number) && *number > 0) ||
		       err_set(e, ERR_USAGE,
			       "must be a duration such as 90, 90s or 1h30m, not '%s'", line);
	return (str_to_int(str_of(line), number) && (*number > 0 || opt->allows_zero)) ||
	       err_set(e, ERR_USAGE, "must be a whole number from %d up, not '%s'",
		       !opt->allows_zero, line);
}

/* Tasks and projects are only checked here; they are found once the workspace is open. */
static bool bind(struct arena *a, const struct given *given, void *args, struct err *e)
{
	const struct opt *opt = given->opt;
	const char *line =
		opt->verbatim ? given->value : str_dup(a, str_trim(str_of(given->value)));
	void *member = opt_member(args, opt);

	if (!text_is_utf8(str_of(line)))
		return err_set(e, ERR_USAGE, "must be UTF-8");
	if (opt->type == TYPE_OTHERS) {
		strv_extend(a, member, ARGV(given->name, given->value));
		return true;
	}
	if (opt->type == TYPE_TEXT) {
		*(const char **)member = *line ? given->value : NULL;
		return true;
	}
	if (!(opt->verbatim && !*line) && !check_line(a, opt, line, e))
		return false;
	switch (opt->type) {
	case TYPE_FLAG:
		return flag_value_parse(line, member) ||
		       err_set(e, ERR_USAGE, "must be true or false");
	case TYPE_NUMBER:
	case TYPE_DURATION:
		return check_number(opt, line, member, e);
	case TYPE_LINE:
		*(const char **)member = line;
		return true;
	case TYPE_LINES:
		strv_push(a, member, line);
		return true;
	case TYPE_LIST:
		strv_extend(a, member, strv_split(a, line, ',').items);
		return ((strv *)member)->len || err_set(e, ERR_USAGE, "must not be empty");
	default:
		return true;
	}
}

static bool has_default(const struct ctx *c, const struct opt *opt)
{
	return opt->type == TYPE_PROJECT ||
	       (opt->type == TYPE_TASK && c->actor && c->actor->task_id);
}

static bool bind_all(const struct ctx *c, const struct call *call, void *args, struct err *e)
{
	for (const struct opt *opt = call->command->options; opt && opt->name; opt++) {
		if (opt->required && !last_value(call, opt) && !has_default(c, opt))
			return err_set(e, ERR_USAGE, "%s is missing", opt_label(c->arena, opt));
		if (opt->on_by_default)
			*(bool *)opt_member(args, opt) = true;
	}
	vec_each (given, &call->given) {
		if (given->opt->must_agree &&
		    !str_equal(given->value, last_value(call, given->opt)))
			return err_set(e, ERR_USAGE, "%s has two values; give one",
				       opt_label(c->arena, given->opt));
		if (!bind(c->arena, given, args, e))
			return err_set(e, ERR_USAGE, "%s %s", opt_label(c->arena, given->opt),
				       e->text);
	}
	return true;
}

static bool open_workspace(struct ctx *c, const struct call *call, struct err *e)
{
	struct actor *actor = arena_new(c->arena, struct actor);
	struct workspace *ws = arena_new(c->arena, struct workspace);

	*ws = (struct workspace){.arena = c->arena, .report = c->report};
	c->ws = ws;
	if (!(c->root ? workspace_open_at(ws, c->root, e)
		      : workspace_find(c->arena, c->report, c->cwd, ws, e)))
		return false;
	if (!ws->exists && call->command->traits & NEEDS_WORKSPACE)
		return err_set(e, ERR_NOT_FOUND,
			       "there is no workspace at or above %s; run `dacli init`, or `dacli "
			       "work \"<what to do>\"`",
			       c->cwd);
	ws->dry_run = call->dry_run;
	ws->indexes->looks_once = call->command->traits & LOOKS_ONCE;
	if (!consent_require_for_tracked(ws, e))
		return false;
	if (!ws->dry_run && !advance_recover(c->arena, ws->root, e))
		report_warning(c->report, "%s", e->text);
	if (c->actor ? !agent_require_active(ws, c->actor->id, e)
		     : !actor_from_token(ws, c->token, actor, e))
		return false;
	c->actor = c->actor ? c->actor : actor;
	ws->seat = c->actor->seated ? c->actor->id : NULL;
	return true;
}

static bool authorize(const struct ctx *c, const struct call *call, struct err *e)
{
	const struct command *command = call->command;
	const char *what = command->path;
	bool needs_rw = command->traits & NEEDS_RW;
	bool open_to_runs = command->traits & OPEN_TO_RUNS;

	vec_each (given, &call->given) {
		bool privileged = given->opt->privileged || given->opt->defines;

		if (privileged || given->opt->closed_to_runs) {
			needs_rw |= privileged;
			open_to_runs = false;
			what = str_format(c->arena, "%s %s", command->path,
					  opt_label(c->arena, given->opt));
		}
	}
	if (c->actor->task_id && !open_to_runs)
		return err_set(e, ERR_REFUSED,
			       "`%s` is for the operator, not for an agent in a run; say what you "
			       "need with `dacli note add finding`",
			       what);
	if (c->actor->grant == GRANT_RO && !call->dry_run && needs_rw)
		return err_set(e, ERR_REFUSED,
			       "`%s` needs the rw grant and %s is read-only; ask a writer", what,
			       c->actor->id);
	return true;
}

static bool resolve_task(const struct ctx *c, const char *ref, struct task **t, struct err *e)
{
	const struct actor *actor = c->actor;

	*t = arena_new(c->arena, struct task);
	if (actor->task_id && (!ref || str_equal(ref, actor->task_id)))
		ref = str_format(c->arena, "%s/%s", actor->project, actor->task_name);
	return task_find(c->ws, ref, actor->project, *t, e);
}

static bool resolve_project(const struct ctx *c, const struct opt *opt, const char *ref,
			    struct project **p, struct err *e)
{
	const char *slug = str_or(ref, c->actor->project);
	strv slugs;

	*p = arena_new(c->arena, struct project);
	if (project_choose(c->ws, slug, *p, e))
		return true;
	if (opt->positional && e->kind == ERR_USAGE && !slug && project_slugs(c->ws, &slugs, e))
		return err_set(e, ERR_USAGE, "there are several projects (%s); give %s",
			       strv_summary(c->arena, &slugs), opt_label(c->arena, opt));
	return opt->makes_first && !slug && c->actor->grant == GRANT_RW &&
	       project_slugs(c->ws, &slugs, e) && !slugs.len &&
	       project_create_first(c->ws, c->actor, NULL, *p, e);
}

static bool resolve_objects(const struct ctx *c, const struct call *call, void *args, struct err *e)
{
	for (const struct opt *opt = call->command->options; opt && opt->name; opt++) {
		const char *given = last_value(call, opt);
		const char *ref = given ? str_dup(c->arena, str_trim(str_of(given))) : NULL;

		if (!given && !opt->required)
			continue;
		if (opt->type == TYPE_TASK && !resolve_task(c, ref, opt_member(args, opt), e))
			return false;
		if (opt->type == TYPE_PROJECT &&
		    !resolve_project(c, opt, ref, opt_member(args, opt), e))
			return false;
	}
	return true;
}

static bool perform(struct ctx *c, const struct call *call, void *args, struct err *e)
{
	return authorize(c, call, e) && resolve_objects(c, call, args, e) &&
	       call->command->run(c, args, e);
}

bool dispatch_within(struct ctx *c, const struct call *call, struct err *e)
{
	void *args = arena_alloc(c->arena, 1, call->command->args_size);

	return bind_all(c, call, args, e) && perform(c, call, args, e);
}

/* Comes before anything that records the call. */
static bool bind_redacted(const struct ctx *c, const struct call *call, void *args, struct err *e)
{
	bool changed = false;

	if (!call_redact(c, call, &changed, e))
		return false;
	c->ws->operation = call_operation(c, call);
	return !changed || bind_all(c, call, memset(args, 0, call->command->args_size), e);
}

static bool run_call(struct ctx *c, const struct call *call, struct err *e)
{
	const struct command *command = call->command;
	void *args = arena_alloc(c->arena, 1, command->args_size);

	if (!bind_all(c, call, args, e))
		return false;
	if (!(command->traits & (NEEDS_WORKSPACE | MAKES_WORKSPACE)))
		return command->run(c, args, e);
	if (!open_workspace(c, call, e) || !bind_redacted(c, call, args, e))
		return false;
	if (c->actor->task_id && call_is_proposable(call))
		return resolve_objects(c, call, args, e) && propose_call(c, call, args, e);
	return perform(c, call, args, e);
}

bool dispatch(struct ctx *c, const struct call *call, struct err *e)
{
	bool ok = run_call(c, call, e);

	indexes_close(c->ws);
	/* A command that fails part-way still has its result shown. */
	if (call->dry_run && c->result && c->result->kind == DATUM_OBJECT)
		put_bool(c->result, "dry_run", true);
	if (ok && call->dry_run)
		report_step(c->report, "dry run: nothing was changed");
	return ok;
}
