#include "run/adapter_plan.h"

#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "sandbox/backend.h"
#include "sandbox/programs.h"

/* These describe the sandbox, so the operator's own values would be wrong inside it. */
bool adapter_may_pass(const char *name)
{
	return str_index(ARGV("HOME", "PATH", "TMPDIR"), name) < 0;
}

static void set_fixed(const struct doc *d, const char *key, struct launch_plan *plan)
{
	strv fixed = doc_map(d, key);

	for (size_t i = 0; i + 1 < fixed.len; i += 2)
		/* dacli furnishes the plan's HOME with the operator's access. */
		if (!str_equal(fixed.items[i], "HOME"))
			env_set(plan->arena, &plan->env, fixed.items[i], fixed.items[i + 1]);
}

static void show_command(const struct adapter *adapter, const char *model, struct launch_plan *plan)
{
	const char *program = plan->argv.len ? plan->argv.items[0] : "";

	/* Arguments too, as in `--binary python3 --arg /opt/agent.py`. */
	if (!adapter->judged_program) {
		vec_each (word, &plan->argv)
			if (**word == '/' && !str_equal(*word, model) && fs_is_file(*word))
				plan_add_program(plan, *word);
		return;
	}
	/* A checkout, a pull or a session's id may have changed what its words lead to. */
	if (!str_equal(fs_realpath(plan->arena, program), adapter->judged_program))
		return;
	if (strchr(adapter->binary, '/'))
		plan_add(plan, ACCESS_READ, program);
	else
		plan_add_program(plan, program);
}

void adapter_extend_plan(const struct adapter *adapter, const char *model, struct launch_plan *plan)
{
	const char *moved_config = adapter_get(adapter, "config_dir_env");
	strv passed = doc_list(&adapter->doc, "env_passthrough");

	show_command(adapter, model, plan);
	set_fixed(&adapter->harness, "env", plan);
	/* Without a user namespace root keeps its id, though none of its powers. */
	if (geteuid() == 0 && !plan->unconfined && backend_in_use() == BACKEND_LANDLOCK)
		set_fixed(&adapter->harness, "env_as_confined_root", plan);
	set_fixed(&adapter->doc, "env", plan);
	vec_each (name, &passed)
		if (adapter_may_pass(*name) && !str_equal(*name, moved_config))
			env_inherit(plan->arena, &plan->env, ARGV(*name));
}

void adapter_bar_uncounted_work(const struct adapter *adapter, struct launch_plan *plan)
{
	set_fixed(&adapter->harness, "env_under_token_limit", plan);
}

void adapter_name_variables(struct launch_plan *plan)
{
	struct arena *a = plan->arena;
	struct datum *holder = datum_array(a);

	put_list(holder, NULL, env_names(a, &plan->env).items);

	const char *names = datum_json(a, datum_first(holder));
	vec_each (word, &plan->argv)
		*word = str_replace_first(a, *word, "{{variables}}", names);
}

bool adapter_pass_prompt(const struct adapter *adapter, struct str prompt, const char *dir,
			 struct launch_plan *plan, struct err *e)
{
	const char *file = path_join(plan->arena, dir, "prompt.md");

	if (adapter->mode != INVOKE_STDIN)
		strv_push(plan->arena, &plan->argv,
			  adapter->mode == INVOKE_ARG ? prompt.ptr : file);
	return adapter->mode != INVOKE_FILE || fs_write(file, prompt, 0666, e);
}

struct str adapter_input(const struct adapter *adapter, struct str prompt)
{
	return adapter->mode == INVOKE_STDIN ? prompt : str_of("");
}
