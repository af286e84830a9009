/* The conditions on leaving a stage. */
#pragma once

#include "store/agent.h"
#include "store/project.h"

enum gate_result {
	GATE_PASSED,
	GATE_FAILED,
	GATE_NOT_EVALUATED,
};

extern const char *const gate_result_names[];

struct gate {
	const char *text; /* as its template has it */
	enum gate_result result;
	const char *detail; /* unless it passed: the cause and the next step */
	const char *output; /* of a command that failed, or NULL */
};

struct gate_scope {
	const struct workspace *ws;
	const struct actor *actor;
	const struct project *project;
};

/* Whatever keeps a gate from being judged fails the gate; only Ctrl-C fails the call. */
bool gate_evaluate(const struct gate_scope *scope, const char *text, struct gate *gate,
		   struct err *e);
