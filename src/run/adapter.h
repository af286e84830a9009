/* Runtimes: how to start one agent CLI. Each is a file under runtimes/, or a built-in preset. */
#pragma once

#include "store/agent.h"

/* The one execution capability there is: Gradle needs it. */
#define LOCAL_SOCKET_CAPABILITY "local-coordination-socket"

enum invoke_mode {
	INVOKE_STDIN,
	INVOKE_ARG,
	INVOKE_FILE,
};

extern const char *const invoke_mode_names[];
extern const char *const usage_format_names[];
extern const char *const behavioral_preflight_names[];

struct adapter {
	const char *name;
	const char *binary;
	const char *usage_format; /* NULL for plain text */
	enum invoke_mode mode;
	bool built_in; /* a preset, and no file of the workspace */
	struct doc doc;
	struct doc harness; /* built-in facts about its vendor, for keys that `doc` lacks */
	strv limit_args;    /* only in a launch whose runtime holds --max-tokens */
	strv resume_args;   /* only in a launch that resumes: see run/session.h */
	/* Only for a stranger's: the one file that its command line may show a run. */
	const char *judged_program;
};

/* The runtime of that name, or else the preset. For rw, a preset gives way to its -rw twin. */
bool adapter_load(const struct workspace *ws, const char *name, enum grant grant,
		  struct adapter *adapter, struct err *e);
/* The default runtime, the only one that fits the grant or, with none defined, an installed CLI. */
bool adapter_choose(const struct workspace *ws, enum grant grant, struct adapter *adapter,
		    struct err *e);
/* One that is broken is reported and left out. */
typedef VEC(struct adapter) adapter_list;
bool adapter_load_all(const struct workspace *ws, adapter_list *adapters, struct err *e);
bool adapter_parse(struct arena *a, const char *name, const struct doc *d, struct adapter *adapter,
		   struct err *e);

/* Its `harness`, or else the name of its binary. */
const char *adapter_family(const struct adapter *adapter);
/* The document that decides `key`. */
const struct doc *adapter_source(const struct adapter *adapter, const char *key);
const char *adapter_get(const struct adapter *adapter, const char *key);
strv adapter_items(const struct adapter *adapter, const char *key);
strv adapter_map(const struct adapter *adapter, const char *key);
/* Where the login is, counted from HOME; or NULL. */
const char *adapter_login_path(const struct adapter *adapter);
/* Where the user keeps what a run finds at `relative` in its HOME. */
const char *adapter_user_path(const struct adapter *adapter, const char *relative);
/* What `exit_codes` makes of a code: "ok", "failed", or the name of a provider failure. */
const char *adapter_exit_meaning(const struct adapter *adapter, int code);
bool adapter_can_write(const struct adapter *adapter);
/* Whether its output counts tokens while it runs, and not only at its end. */
bool adapter_has_live_usage(const struct adapter *adapter);
/* The absolute path of its binary; a relative one counts from the workspace's root. */
const char *adapter_program(const struct workspace *ws, const struct adapter *adapter);
/* What follows the program on its command line, the prompt aside. */
strv adapter_arguments(const struct adapter *adapter, enum grant grant, const char *model,
		       bool unconfined);
