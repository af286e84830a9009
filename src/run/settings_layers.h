/* A CLI's settings, laid over each other as it would lay them. The caller frees each json_t. */
#pragma once

#include "base/json.h"
#include "run/adapter.h"

struct layer {
	const char *name; /* a file's path, whose ending says how to read it, or a variable */
	struct str text;
};

typedef VEC(struct layer) layer_list;

/* Those that the user's own CLI reads in the repository at `root`, and a run's does not. */
layer_list layers_unread(const char *root, const struct adapter *adapter);
/* The user's settings, then `unread` in order, and then the machine's managed ones. */
json_t *layers_merge(const struct adapter *adapter, const layer_list *unread);
json_t *layers_managed(const struct adapter *adapter);
/* One file under the user's HOME. Like any layer, it is empty if it is missing or malformed. */
json_t *layers_users_file(const struct adapter *adapter, const char *relative);
/* Whether the runtime's file fixes the variable or passes it on. */
bool runtime_sets_variable(const struct adapter *adapter, const char *variable);
