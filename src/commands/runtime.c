#include "commands/command.h"
#include "run/capability.h"
#include "run/runtime_doctor.h"
#include "run/runtimes.h"

static void describe(const struct workspace *ws, const struct adapter *adapter, struct datum *row)
{
	put_text(row, "name", adapter->name);
	put_text(row, "binary", adapter->binary);
	put_bool(row, "installed", adapter_program(ws, adapter) != NULL);
	put_text(row, "max_grant", grant_names[adapter_can_write(adapter) ? GRANT_RW : GRANT_RO]);
	put_text(row, "invoke_mode", invoke_mode_names[adapter->mode]);
	put_text(row, "usage_format", adapter->usage_format);
	put_list(row, "capabilities", capabilities_of(adapter, GRANT_RO).items);
}

static bool run_add(struct ctx *c, void *draft, struct err *e)
{
	struct adapter adapter;

	if (!runtime_add(c->ws, c->actor, draft, &adapter, e))
		return false;
	describe(c->ws, &adapter, result_object(c));
	return true;
}

COMMAND(add) = {
	.path = "runtime add",
	.area = AREA_RUNTIMES,
	.summary = "Define how to launch an agent CLI or a script",
	.example = "dacli runtime add bot --preset generic-exec --binary /opt/bot/agent.sh",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Adds a runtime"),
	.gate = "No credential in --env",
	OPTIONS(struct runtime_draft,
		OPT_LINE(struct runtime_draft, name, "name", NULL, "What --runtime will call it",
			 .positional = true, .required = true),
		OPT_LINE(struct runtime_draft, preset, "preset", "p",
			 "The built-in runtime to start from, such as claude-code-rw"),
		OPT_LINE(struct runtime_draft, binary, "binary", "b",
			 "The program: a name on PATH, or a path", .names_file = true),
		OPT_LINE(struct runtime_draft, harness, "harness", "h",
			 "Its vendor's family, which says where its login is"),
		OPT_CHOICE(struct runtime_draft, mode, "mode", invoke_mode_names,
			   "How it takes the prompt"),
		OPT_LINE(struct runtime_draft, flag, "flag", "f",
			 "The flag before the prompt, in arg or file mode", .verbatim = true),
		OPT_LINES(struct runtime_draft, args, "arg", "a",
			  "An argument; these replace the preset's", .verbatim = true),
		OPT_LINES(struct runtime_draft, sandbox_ro_args, "sandbox-ro-arg", "a",
			  "An argument for read-only runs", .verbatim = true),
		OPT_LIST(struct runtime_draft, env, "env", "NAME",
			 "A variable to pass on; credentials are refused"),
		OPT_LINE(struct runtime_draft, model_flag, "model-flag", "f",
			 "The flag that selects a model", .verbatim = true),
		OPT_CHOICE(struct runtime_draft, usage_format, "usage-format", usage_format_names,
			   "The events that it prints"),
		OPT_LINE(struct runtime_draft, token_limit_flag, "token-limit-flag", "f",
			 "The flag with which it limits its own tokens", .verbatim = true),
		OPT_LIST(struct runtime_draft, capabilities, "execution-capability", "c",
			 "What its own sandbox allows: local-coordination-socket"),
		OPT_LINE(struct runtime_draft, skills_native_dir, "skills-native-dir", "d",
			 "Where it looks for skills"),
		OPT_LINE(struct runtime_draft, skills_context_file, "skills-context-file", "f",
			 "The file that it loads as context"),
		OPT_CHOICE(struct runtime_draft, behavioral_preflight, "behavioral-preflight",
			   behavioral_preflight_names, "The probe that proves it can start")),
	.run = run_add,
	.view = "{^dry_run}runtime {name} added\n{/}",
};

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	adapter_list adapters;

	if (!adapter_load_all(c->ws, &adapters, e))
		return false;
	result_array(c);
	vec_each (adapter, &adapters)
		describe(c->ws, adapter, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "runtime list",
	.summary = "List the runtimes",
	.example = "dacli runtime list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_list,
	.view = "{#.}{name}\t{max_grant}\t{invoke_mode}\t{binary}{^installed} (not found){/}\n{/}",
};

static bool run_rm(struct ctx *c, void *parsed, struct err *e)
{
	const struct runtime_draft *args = parsed;

	if (!runtime_remove(c->ws, args->name, e))
		return false;
	put_text(result_object(c), "name", args->name);
	return true;
}

COMMAND(rm) = {
	.path = "runtime rm",
	.summary = "Remove a runtime",
	.example = "dacli runtime rm bot",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Deletes a runtime"),
	OPTIONS(struct runtime_draft,
		OPT_LINE(struct runtime_draft, name, "name", NULL, "The runtime",
			 .positional = true, .required = true)),
	.run = run_rm,
	.view = "{^dry_run}runtime {name} removed\n{/}",
};

struct doctor_args {
	const char *runtime, *grant;
};

static bool run_doctor(struct ctx *c, void *parsed, struct err *e)
{
	const struct doctor_args *args = parsed;
	enum grant grant = str_equal(args->grant, grant_names[GRANT_RW]) ? GRANT_RW : GRANT_RO;
	struct datum *reports = datum_array(c->arena);

	if (!runtime_doctor(c->ws, args->runtime, grant, reports, e))
		return false;
	c->result = reports;
	return true;
}

COMMAND(doctor) = {
	.path = "runtime doctor",
	.summary = "Check that each installed CLI accepts what its runtime would give it",
	.example = "dacli runtime doctor",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct doctor_args,
		OPT_LINE(struct doctor_args, runtime, "runtime", "rt",
			 "Only this runtime or preset"),
		OPT_CHOICE(struct doctor_args, grant, "grant", grant_names,
			   "The grant to check it for; ro by default")),
	.run = run_doctor,
	.view = "{#.}{runtime} ({grant}): {binary}{#version}, {version}{/}\n"
		"{#launch}  launch:\t{state}: {detail}\n{/}  can do:\t{capabilities}\n"
		"{#behavioral_preflight}  preflight:\t{behavioral_preflight}, which sends one "
		"prompt\n{/}{#outward_reach}  warning:\t{outward_reach}\n{/}"
		"{#warnings}  warning:\t{.}\n{/}"
		"{#sandbox}sandbox: {backend}\n{#refused}  refused:\t{.}\n{/}"
		"{#not_enforced}  not enforced:\t{.}\n{/}{/}{/}",
};
