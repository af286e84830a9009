/*
 * Declaring a command. Parsing, help, the reference and the checks on who may call it all come
 * from the declaration; the handler calls an operation and leaves its result as data.
 */
#pragma once

#include <stddef.h>

#include "base/datum.h"
#include "run/broker.h"
#include "store/project.h"
#include "store/task.h"

enum opt_type {
	TYPE_FLAG,     /* bool */
	TYPE_LINE,     /* const char *: one line, trimmed, not empty */
	TYPE_TEXT,     /* const char *: any number of lines */
	TYPE_NUMBER,   /* int, above 0 */
	TYPE_DURATION, /* int seconds, above 0 */
	TYPE_LINES,    /* strv: the option may be repeated */
	TYPE_LIST,     /* strv: the same, and each value is split at commas */
	TYPE_TASK,     /* struct task *; if required, an agent's own by default */
	TYPE_PROJECT,  /* struct project *; if required, defaults to the agent's or the only one */
	TYPE_OTHERS,   /* strv: the name and value, in turn, of each flag that is not declared */
};

struct opt {
	enum opt_type type;
	size_t offset;
	const char *name;
	const char *value; /* what help calls its value */
	const char *help;
	const char *const *choices;
	char letter; /* of a flag that can also be given as -x */
	bool positional;
	bool joins_rest; /* a positional that takes all the words that are left */
	bool required;
	bool verbatim;	    /* takes the next word even if that looks like a flag */
	bool on_by_default; /* for a flag */
	bool allows_zero;
	bool makes_first; /* for a project, where the workspace has none */
	bool must_agree;  /* if it is repeated, where otherwise the last value wins */
	bool privileged;  /* giving it needs the rw grant, outside any run */
	bool defines;	  /* the same, but from inside a run the call is kept as a proposal */
	bool names_file;  /* so it cannot be proposed with a path */
	bool closed_to_runs;
};

/* The member's type is checked against the option's when this is compiled. */
#define OPT_OF(kind, c_type, args, member, ...)                                                    \
	{                                                                                          \
		kind, _Generic(((args *)0)->member, c_type : offsetof(args, member)), __VA_ARGS__  \
	}
/* Each takes: struct type, member, name, [value name,] help, and then any designated fields. */
#define OPT_FLAG(args, member, name, ...)                                                          \
	OPT_OF(TYPE_FLAG, bool, args, member, name, NULL, __VA_ARGS__)
#define OPT_LINE(...) OPT_OF(TYPE_LINE, const char *, __VA_ARGS__)
#define OPT_TEXT(...) OPT_OF(TYPE_TEXT, const char *, __VA_ARGS__)
#define OPT_NUMBER(...) OPT_OF(TYPE_NUMBER, int, __VA_ARGS__)
#define OPT_DURATION(...) OPT_OF(TYPE_DURATION, int, __VA_ARGS__)
#define OPT_LINES(...) OPT_OF(TYPE_LINES, strv, __VA_ARGS__)
#define OPT_LIST(...) OPT_OF(TYPE_LIST, strv, __VA_ARGS__)
#define OPT_TASK(...) OPT_OF(TYPE_TASK, struct task *, __VA_ARGS__)
#define OPT_PROJECT(...) OPT_OF(TYPE_PROJECT, struct project *, __VA_ARGS__)
#define OPT_OTHERS(...) OPT_OF(TYPE_OTHERS, strv, __VA_ARGS__)
#define OPT_CHOICE(args, member, name, names, ...)                                                 \
	OPT_LINE(args, member, name, NULL, __VA_ARGS__, .choices = (names))
#define OPTIONS(args, ...)                                                                         \
	.args_size = sizeof(args), .options = (const struct opt[])                                 \
	{                                                                                          \
		__VA_ARGS__,                                                                       \
		{                                                                                  \
			0                                                                          \
		}                                                                                  \
	}

enum trait {
	NEEDS_WORKSPACE = 1 << 0,
	MAKES_WORKSPACE = 1 << 1, /* gets ctx->ws whether or not one exists */
	NEEDS_RW = 1 << 2,
	OPEN_TO_RUNS = 1 << 3, /* without this, an agent inside a run is refused */
	HAS_DRY_RUN = 1 << 4,
	DEFINES = 1 << 5, /* what the operator would later run: from a run it is only proposed */
	STAYS_IN_CALLER = 1 << 6, /* inside a run, it is not sent to the broker */
	LOOKS_ONCE = 1 << 7,	  /* a brief read, whose queries may share one look at each file */
};

/* The sections of `help --all`, in order. */
enum area {
	AREA_UNSET,
	AREA_WORK,
	AREA_SETUP,
	AREA_TASKS,
	AREA_QUESTIONS,
	AREA_NOTES,
	AREA_PLANNING,
	AREA_RUNS,
	AREA_LANDING,
	AREA_GITHUB,
	AREA_RUNTIMES,
	AREA_ROLES,
	AREA_PROCESS,
	AREA_TIDYING,
	AREA_OTHER,
};

struct camera;

/* For a result that comes in parts. `show` is false once nobody is reading. */
struct output {
	bool (*show)(void *context, const struct datum *part);
	void *context;
	bool is_json;
	/* Keeps the live picture on the screen until the user leaves. NULL without a terminal. */
	bool (*monitor)(struct camera *camera, struct err *e);
	bool is_for_model; /* it becomes the result of an MCP call */
};

struct ctx {
	struct arena *arena;
	struct reporter *report;
	broker_handler *serve;
	struct caller_shell *shell;
	struct output output;
	const char *cwd;
	/* Set by the broker. Otherwise the dispatcher fills them in, from `cwd` and `token`. */
	const char *root;
	const struct actor *actor;
	const char *token;
	const struct broker_request *request; /* NULL outside a run */

	struct workspace *ws;
	struct datum *result; /* shown even when the handler fails */
	const char *view;     /* set if the result is not the command's own */
};

struct command {
	const char *path;
	enum area area; /* one command sets it for all that share its first word */
	const char *summary;
	const char *example;
	unsigned traits;
	/* For docs/trust.md. A command that changes anything sets `effect` with a macro below. */
	const char *effect;
	const char *irreversible, *undo_leaves;
	const char *gate; /* what it demands, beyond what its traits and options say */
	size_t args_size;
	const struct opt *options;
	bool (*run)(struct ctx *c, void *args, struct err *e);
	const char *view; /* the result as text: see cli/view.h */
};

/* `dacli undo` takes back workspace transactions and local landings, and nothing else. */
#define UNDOABLE(what) .effect = (what)
#define UNDOABLE_EXCEPT(what, left) .effect = (what), .undo_leaves = (left)
#define IRREVERSIBLE(what, why) .effect = (what), .irreversible = (why)

/* Defines a command and enters it in the table, which the linker gathers. */
#define COMMAND(name)                                                                              \
	static const struct command name;                                                          \
	static const struct command *const name##_entry                                            \
		__attribute__((used, section("dacli_commands"))) = &(name);                        \
	static const struct command name

typedef VEC(const struct command *) command_list;

/* Sorted by path. */
command_list commands_all(struct arena *a);
/* NULL if there is none. */
const struct command *command_at(const char *path);
/* AREA_OTHER if no command with its first word has one. */
enum area command_area(const struct command *command);
/* What HAS_DRY_RUN adds to a command's options, for those who describe it. */
extern const struct opt OPT_DRY_RUN;

/* Each starts the result and returns it. */
struct datum *result_object(struct ctx *c);
struct datum *result_array(struct ctx *c);
/* For a result that is shown only on success. Returns true. */
bool result_is(struct ctx *c, struct datum *result);
