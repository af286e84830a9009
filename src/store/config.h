/* The settings in config.yml. */
#pragma once

#include "store/workspace.h"

enum config_key {
	CONFIG_NAME,
	CONFIG_DEFAULT_RUNTIME,
	CONFIG_MAX_TURNS,
	CONFIG_TURN_TIMEOUT,
	CONFIG_CHECK_TIMEOUT,
	CONFIG_IDLE_TIMEOUT,
	CONFIG_NOTIFY_TIMEOUT,
	CONFIG_PR_CHECK_WAIT,
	CONFIG_RESULT_GRACE,
	CONFIG_PROVIDER_PATIENCE,
	CONFIG_PROVIDER_ATTEMPTS,
	CONFIG_MAX_DEPTH,
	CONFIG_MAX_FAN_OUT,
	CONFIG_SANDBOX,
	CONFIG_SANDBOX_READ,
	CONFIG_SANDBOX_WRITE,
	CONFIG_SANDBOX_ENV,
	CONFIG_DEFAULT_EXECUTOR,
	CONFIG_EXECUTOR_PARTITION,
	CONFIG_EXECUTOR_CPUS,
	CONFIG_EXECUTOR_MEMORY,
	CONFIG_EXECUTOR_TIME_LIMIT,
	CONFIG_NODE_TIMEOUT,
	CONFIG_TOKENS_PER_POINT,
	CONFIG_ATTRIBUTION_DOMAIN,
	CONFIG_TRAILER_PREFIX,
	CONFIG_RECORD_BRANCH,
	CONFIG_DEFAULT_TEMPLATE,
	CONFIG_KEY_COUNT,
};

enum config_type {
	CONFIG_TEXT,
	CONFIG_WORD,
	CONFIG_BACKEND,
	CONFIG_COUNT,
	CONFIG_DURATION,
	CONFIG_SIZE,
	CONFIG_PATHS,
	CONFIG_VARIABLES,
};

struct setting {
	const char *key;
	enum config_type type;
	const char *fallback;
	const char *help;
};

extern const struct setting config_settings[CONFIG_KEY_COUNT];

bool config_find(struct arena *a, const char *name, enum config_key *key, struct err *e);
bool config_check(struct arena *a, enum config_type type, const char *value, struct err *e);
/* Fails, naming the key, on a value that was edited into something unusable. */
bool config_validate(const struct workspace *ws, struct err *e);

bool config_is_set(const struct workspace *ws, enum config_key key);
/* Each gives the default when the key is not set. */
const char *config_text(const struct workspace *ws, enum config_key key);
/* A count, or a duration in seconds. */
int config_number(const struct workspace *ws, enum config_key key);
/* Paths come with a leading ~ expanded. */
strv config_list(const struct workspace *ws, enum config_key key);

/* A NULL value unsets the key. */
bool config_set(struct workspace *ws, enum config_key key, const char *value, struct err *e);
/* Adds to a list those items of `value` that it lacks. */
bool config_add(struct workspace *ws, enum config_key key, const char *value, struct err *e);
