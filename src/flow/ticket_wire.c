#include "flow/ticket_wire.h"

struct str ticket_encode(const struct ticket *ticket)
{
	const struct landing *landing = &ticket->landing;
	const struct standard *standard = landing->standard;
	struct arena *a = landing->runner->ws->arena;
	struct datum *d = datum_object(a);

	put_text(d, "project", landing->task->file.project);
	put_text(d, "task", landing->task->file.name);
	put_int(d, "operation", landing->runner->ws->operation->number);
	put_text(d, "trunk", landing->trunk);
	put_text(d, "branch", landing->branch);
	put_list(d, "checks", standard->rules.checks.items);
	put_list(d, "protected", standard->rules.protected_globs.items);
	put_list(d, "claims", standard->rules.claims.items);
	put_text(d, "setup", standard->rules.setup);
	put_text(d, "task_check", standard->task_check);
	put_int(d, "is_last_try", ticket->is_last_try);
	put_int(d, "timeout", standard->timeout_s);
	put_text(d, "attempt", standard->attempt);
	put_text(d, "approved", standard->approved);
	return str_of(datum_json(a, d));
}

bool ticket_decode(const struct runner *runner, struct str bytes, struct ticket *ticket,
		   struct err *e)
{
	struct arena *a = runner->ws->arena;
	json_auto_t *j = js_parse_object(bytes);
	struct standard *standard = arena_new(a, struct standard);
	struct task_file file = {js_copy(a, j, "project"), TASK_ACTIVE};

	*standard = (struct standard){
		.rules = {.checks = js_copy_list(a, j, "checks"),
			  .protected_globs = js_copy_list(a, j, "protected"),
			  .claims = js_copy_list(a, j, "claims"),
			  .setup = js_copy(a, j, "setup")},
		.task_check = js_copy(a, j, "task_check"),
		.timeout_s = (int)js_get_int(j, "timeout"),
		.attempt = js_copy(a, j, "attempt"),
		.approved = js_copy(a, j, "approved"),
	};
	*ticket = (struct ticket){{runner, arena_new(a, struct task), standard,
				   js_copy(a, j, "trunk"), js_copy(a, j, "branch")}};
	ticket->is_last_try = js_get_int(j, "is_last_try");
	ticket->operation = arena_new(a, struct operation);
	*ticket->operation = *runner->ws->operation;
	ticket->operation->number = (int)js_get_int(j, "operation");
	task_file_parse(js_copy(a, j, "task"), &file);
	return task_load(runner->ws, &file, ticket->landing.task, e);
}

void cost_encode(const struct run_cost *cost, struct datum *d)
{
	put_list(d, "runs", cost->runs.items);
	put_int(d, "tokens", cost->output_tokens);
	put_int(d, "estimated", cost->estimated);
	put_real(d, "usd", cost->usd);
}

struct run_cost cost_decode(struct arena *a, const json_t *j)
{
	return (struct run_cost){js_copy_list(a, j, "runs"), js_get_int(j, "tokens"),
				 js_get_int(j, "estimated") != 0,
				 json_number_value(json_object_get(j, "usd"))};
}

struct str answer_encode(struct arena *a, const struct ticket *ticket)
{
	struct datum *d = datum_object(a);

	put_int(d, "kind", ticket->verdict.kind);
	put_text(d, "summary", ticket->verdict.summary);
	put_text(d, "advice", ticket->verdict.advice);
	put_text(d, "output", ticket->verdict.output);
	put_int(d, "error", ticket->error);
	put_text(d, "commit", ticket->commit);
	put_text(d, "below", ticket->below);
	cost_encode(&ticket->reviews, d);
	put_text(d, "tip", ticket->judged.commit);
	put_text(d, "worktree", ticket->judged.worktree);
	return str_of(datum_json(a, d));
}

void answer_decode(struct arena *a, struct str bytes, struct ticket *ticket)
{
	json_auto_t *j = js_parse_object(bytes);

	ticket->verdict =
		(struct verdict){(enum verdict_kind)js_get_int(j, "kind"), js_copy(a, j, "summary"),
				 js_copy(a, j, "advice"), js_copy(a, j, "output")};
	ticket->error = (enum err_kind)js_get_int(j, "error");
	ticket->reviews = cost_decode(a, j);
	ticket->commit = js_copy(a, j, "commit");
	ticket->below = js_copy(a, j, "below");
	ticket->judged = (struct branch){ticket->landing.branch, js_copy(a, j, "tip"),
					 .worktree = js_copy(a, j, "worktree")};
}
