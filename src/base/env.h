/* Environments for children, as lists of NAME=value. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* The user's home folder, from HOME or else the password database. */
const char *env_home(void);
/*
 * The folders that a variable such as PATH lists, or NULL if none. Empty entries are left out, and
 * so are relative ones unless there is a `base` to put them under.
 */
const char *env_absolute_folders(struct arena *a, const char *name, const char *base);

/* Replaces any earlier value. */
void env_set(struct arena *a, strv *env, const char *name, const char *value);
/* Copies the variables of those names that this process has. */
void env_inherit(struct arena *a, strv *env, const char *const *names);
const char *env_get(const strv *env, const char *name);
strv env_names(struct arena *a, const strv *env);

/* Refuses a name that is malformed, looks like a credential, or would redirect one. */
bool env_may_pass(const char *name, struct err *e);
