/* All that the machine which runs an agent is told. Nothing in it leads back to the workspace. */
#pragma once

#include "run/launch.h"
#include "run/runner.h"
#include "team/skill_files.h"

struct order {
	const char *run, *task_id, *token;
	struct launch launch;
	const char *verb; /* see run/verb.h; or NULL */
	struct checkout_state state;
	const char *setup; /* the project's command, or NULL */
	strv claims;
	skill_file_list home_files;
	struct str prompt;
	int timeout_s, idle_s;
	bool has_token_limit;
};

struct run_request;

struct order order_for(const struct run_request *request, const struct lease *lease,
		       struct str prompt);
