/* Adding and removing runtimes. */
#pragma once

#include "run/adapter.h"

/* Whatever is set replaces the preset's value. */
struct runtime_draft {
	const char *name, *preset;
	const char *binary, *harness, *mode, *flag, *model_flag, *usage_format;
	const char *skills_native_dir, *skills_context_file, *behavioral_preflight;
	const char *token_limit_flag;
	strv args, sandbox_ro_args, env, capabilities;
};

bool runtime_add(struct workspace *ws, const struct actor *actor, const struct runtime_draft *draft,
		 struct adapter *adapter, struct err *e);
bool runtime_remove(struct workspace *ws, const char *name, struct err *e);
