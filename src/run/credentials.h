/* Which values in a login, in settings and in an environment are secrets. Their names decide. */
#pragma once

#include "base/secrets.h"

/* JSON, or else anything made of `name = value`, such as TOML or a .env file. */
void credentials_in_file(struct secrets *s, struct str text);
void credentials_in_env(struct secrets *s, const strv *env);
