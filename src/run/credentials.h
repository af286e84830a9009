/* Which values in a login, in settings and in an environment are secrets. Their names decide. */
#pragma once

#include "base/secrets.h"

/* For a value that is known to be one, whatever its name. */
void credentials_add(struct secrets *s, const char *value);
/* JSON, or else anything made of `name = value`, such as TOML or a .env file. */
void credentials_in_file(struct secrets *s, struct str text);
void credentials_in_env(struct secrets *s, const strv *env);
