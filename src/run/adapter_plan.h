/* What a runtime adds to a launch plan, for runs and probes alike. */
#pragma once

#include "run/adapter.h"
#include "sandbox/plan.h"

/* Shows the program and the files that plan->argv names, and sets the runtime's variables. */
void adapter_extend_plan(const struct adapter *adapter, const char *model,
			 struct launch_plan *plan);
/* Switches off the features of a CLI whose tokens it does not report. */
void adapter_bar_uncounted_work(const struct adapter *adapter, struct launch_plan *plan);
/* Fills in {{variables}}, for a CLI that passes an MCP server only those that it is told to. */
void adapter_name_variables(struct launch_plan *plan);
/* Ends plan->argv with the prompt or, in file mode, the path of a copy that it makes in `dir`. */
bool adapter_pass_prompt(const struct adapter *adapter, struct str prompt, const char *dir,
			 struct launch_plan *plan, struct err *e);
/* What of the prompt goes on stdin. */
struct str adapter_input(const struct adapter *adapter, struct str prompt);
/* Whether naming it in `env_passthrough` has any effect. */
bool adapter_may_pass(const char *name);
