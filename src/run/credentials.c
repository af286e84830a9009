#include "run/credentials.h"

#include <ctype.h>

#include "base/fs.h"
#include "base/json.h"

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define NAME_CHARACTERS UPPER LOWER DIGITS "_-"

enum {
	WORDLIKE_MAX_BYTES = 11 /* "password", "not-needed", "placeholder" */
};

static const char *const SECRET_NAMES[] = {
	"token",      "tokens",		"key",	   "secret",	    "password",
	"passphrase", "access",		"refresh", "authorization", "cookie",
	"credential", "agent_identity", NULL,
};
/* These stand beside the tokens, in an object with one of those names. */
static const char *const PUBLIC_NAMES[] = {
	"_id", "email", "type", "scope", "_at", "last_refresh", "env_key", NULL,
};

static bool ends_in(const char *name, const char *const *endings)
{
	for (size_t len = strlen(name); *endings; endings++)
		if (len >= strlen(*endings) && !strcasecmp(name + len - strlen(*endings), *endings))
			return true;
	return false;
}

static bool names_secret(const char *name, bool among_secrets)
{
	return (among_secrets || ends_in(name, SECRET_NAMES)) && !ends_in(name, PUBLIC_NAMES);
}

/* A setting often says where the secret is: a variable, a file or an address. */
static bool is_reference(const char *value)
{
	const char *name = value + strspn(value, "${");

	return (strchr(name, '_') && !name[strspn(name, UPPER DIGITS "_}")]) ||
	       str_after(value, "{env:") || str_after(value, "{file:") || str_after(value, "~/") ||
	       strstr(value, "://") || (*value == '/' && fs_exists(value));
}

static bool is_wordlike(const char *value)
{
	return strlen(value) <= WORDLIKE_MAX_BYTES &&
	       (!value[strspn(value, UPPER LOWER "_-")] || !value[strspn(value, DIGITS)]);
}

void credentials_add(struct secrets *s, const char *value)
{
	value = str_or(str_after(value, "Bearer "), str_or(str_after(value, "Basic "), value));
	if (is_wordlike(value) || is_reference(value))
		return;
	for (struct str rest = str_of(value), line; str_next(&rest, '\n', &line);)
		if (!str_starts(line, "-----")) /* which frame every PEM key */
			secrets_add(s, line);
}

static const char *percent_decoded(struct arena *a, const char *text)
{
	struct buf decoded = {a};

	while (*text) {
		bool escaped = *text == '%' && isxdigit((unsigned char)text[1]) &&
			       isxdigit((unsigned char)text[2]);

		buf_putc(&decoded,
			 (char)(escaped ? strtol((const char[]){text[1], text[2], '\0'}, NULL, 16)
					: *text));
		text += escaped ? 3 : 1;
	}
	return buf_text(&decoded);
}

/* The password of [scheme://]user:password@host. One like a word counts only in its place. */
static void add_password(struct arena *a, struct secrets *s, const char *name, const char *value)
{
	const char *user = str_after(strstr(value, "://"), "://");

	if (!user && ends_in(name, ARGV("proxy", "proxyUrl")))
		user = value;

	const char *at = user ? memrchr(user, '@', strcspn(user, "/ \n")) : NULL;
	const char *colon = at ? memchr(user, ':', (size_t)(at - user)) : NULL;
	if (!colon)
		return;

	const char *password = str_dup(a, (struct str){colon + 1, (size_t)(at - colon - 1)});
	if (is_wordlike(password) || strlen(password) < SECRET_MIN_BYTES)
		secrets_add(s, (struct str){user, (size_t)(at - user) + 1});
	credentials_add(s, password);
	credentials_add(s, percent_decoded(a, password));
}

/* Takes the value that starts at *text, quoted or up to the end of its line or list item. */
static const char *take_value(struct arena *a, const char **text)
{
	const char *start = *text;
	char quote = (char)(*start == '"' || *start == '\'' ? *start++ : '\0');
	const char *end = start;

	if (!quote && (*start == '{' || *start == '['))
		return "";
	while (*end && *end != '\n' &&
	       (quote ? *end != quote : *end != ',' && !str_after(end, " #")))
		end += *end == '\\' && end[1] ? 2 : 1;
	*text = end + (quote && *end == quote);
	return str_dup(a, str_trim((struct str){start, (size_t)(end - start)}));
}

static void add_pairs(struct arena *a, struct secrets *s, const char *text)
{
	while (*text) {
		struct str word = {text, strspn(text, NAME_CHARACTERS)};

		text += word.len ? word.len + strspn(text + word.len, "\"' \t") : 1;
		if (!word.len || (*text != '=' && *text != ':'))
			continue;
		text += 1 + strspn(text + 1, " \t");

		const char *name = str_dup(a, word);
		const char *value = take_value(a, &text);
		if (names_secret(name, false))
			credentials_add(s, value);
		add_password(a, s, name, value);
	}
}

static void add_setting(struct arena *a, struct secrets *s, const char *name, const char *value,
			bool secret)
{
	if (secret)
		credentials_add(s, value);
	if (ends_in(name, ARGV("headers")))
		add_pairs(a, s, value);
	add_password(a, s, name, value);
}

// NOLINTNEXTLINE(misc-no-recursion): jansson limits the depth
static void add_json(struct arena *a, struct secrets *s, const char *name, json_t *value,
		     bool secret)
{
	const char *key;
	json_t *member;

	if (json_is_string(value))
		add_setting(a, s, name, json_string_value(value), secret);
	for (size_t i = 0; i < json_array_size(value); i++)
		add_json(a, s, name, json_array_get(value, i), secret);
	/* Only a map of "tokens" passes that on: a provider may well be called "monkey". */
	json_object_foreach (value, key, member)
		add_json(a, s, key, member, names_secret(key, ends_in(name, ARGV("tokens"))));
}

void credentials_in_file(struct secrets *s, struct str text)
{
	auto_arena struct arena scratch = {0};
	json_auto_t *root = text.len ? json_loadb(text.ptr, text.len, 0, NULL) : NULL;

	if (root)
		add_json(&scratch, s, "", root, false);
	else if (text.len)
		add_pairs(&scratch, s, str_dup(&scratch, text));
}

void credentials_in_env(struct secrets *s, const strv *env)
{
	auto_arena struct arena scratch = {0};

	vec_each (entry, env) {
		const char *name = str_dup(&scratch, (struct str){*entry, strcspn(*entry, "=")});
		const char *value = str_or(str_after(*entry + strlen(name), "="), "");

		add_setting(&scratch, s, name, value, names_secret(name, false));
	}
}
