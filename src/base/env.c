#include "base/env.h"

#include <ctype.h>
#include <fnmatch.h>
#include <pwd.h>
#include <unistd.h>

static const char *const CREDENTIALS[] = {
	"*_API_KEY",
	"*_TOKEN",
	"*_SECRET",
	"*_SECRET_KEY",
	"*_PASSWORD",
	"*_CREDENTIALS",
	"API_KEY",
	"TOKEN",
	"SECRET",
	"PASSWORD",
	"ANTHROPIC_BASE_URL",
	"ANTHROPIC_BEDROCK_BASE_URL",
	"AWS_ACCESS_KEY_ID",
	"*_ACCESS_KEY",
	"*_PRIVATE_KEY",
};

const char *env_home(void)
{
	const char *home = getenv("HOME");

	if (home && home[0] == '/')
		return home;

	const struct passwd *user = getpwuid(getuid());
	return user ? user->pw_dir : "/nonexistent";
}

const char *env_absolute_folders(struct arena *a, const char *name, const char *base)
{
	strv dirs = strv_split(a, str_or(getenv(name), ""), ':');
	strv kept = {0};

	vec_each (dir, &dirs)
		if (**dir == '/')
			strv_push(a, &kept, *dir);
		else if (base && !strchr(base, ':'))
			strv_push(a, &kept, str_format(a, "%s/%s", base, *dir));
	return kept.len ? str_join(a, kept.items, ":") : NULL;
}

static const char **find(const strv *env, const char *name)
{
	vec_each (entry, env)
		if (str_after(str_after(*entry, name), "="))
			return entry;
	return NULL;
}

void env_set(struct arena *a, strv *env, const char *name, const char *value)
{
	const char *entry = str_format(a, "%s=%s", name, value);
	const char **earlier = find(env, name);

	if (earlier)
		*earlier = entry;
	else
		strv_push(a, env, entry);
}

void env_inherit(struct arena *a, strv *env, const char *const *names)
{
	for (; names && *names; names++) {
		const char *value = getenv(*names);

		if (value)
			env_set(a, env, *names, value);
	}
}

const char *env_get(const strv *env, const char *name)
{
	const char **entry = find(env, name);

	return entry ? *entry + strlen(name) + 1 : NULL;
}

strv env_names(struct arena *a, const strv *env)
{
	strv names = {0};

	vec_each (entry, env)
		strv_push(a, &names, str_dup(a, (struct str){*entry, strcspn(*entry, "=")}));
	strv_sort(&names);
	return names;
}

bool env_may_pass(const char *name, struct err *e)
{
	const char *end = name;

	while (isalnum((unsigned char)*end) || *end == '_')
		end++;
	if (end == name)
		return err_set(e, ERR_USAGE, "give each variable by its name alone, such as CC");
	/* Only the valid start is echoed: what follows an = may well be a secret. */
	if (*end)
		return err_set(e, ERR_USAGE, "give the variable '%.*s' by its name alone",
			       (int)(end - name), name);
	for (size_t i = 0; i < COUNT_OF(CREDENTIALS); i++)
		if (fnmatch(CREDENTIALS[i], name, FNM_CASEFOLD) == 0)
			return err_set(e, ERR_REFUSED,
				       "%s may hold or redirect a credential, so no agent gets it; "
				       "log in with the agent's own CLI instead",
				       name);
	return true;
}
