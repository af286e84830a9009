#include "run/privacy.h"

#include <ctype.h>
#include <unistd.h>

#include "base/env.h"
#include "run/credentials.h"
#include "store/agent_query.h"

#define WORKTREES "/" WORKSPACE_DIR "/worktrees/"

enum {
	KEY_MIN_BYTES = 16 /* after its prefix */
};

struct scrubber scrubber_for(const struct workspace *ws)
{
	struct scrubber s = {ws, {ws->arena}};
	strv env = {0};

	strv_extend(ws->arena, &env, (const char *const *)environ);
	credentials_in_env(&s.secrets, &env);
	return s;
}

static bool is_name_byte(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '-';
}

/* The length of a credential that is known by its shape, or 0. */
static size_t credential_length(const char *text)
{
	static const char *const PREFIXES[] = {
		"ghp_",	   "gho_",     "ghu_",	   "ghs_",  "ghr_",  "github_pat_", "glpat-",
		"sk-ant-", "sk-proj-", "sk_live_", "xoxb-", "xoxp-", "AKIA",	    "AIza",
	};

	if (str_after(text, "-----BEGIN ") &&
	    memmem(text, strcspn(text, "\n"), "PRIVATE KEY", 11)) {
		const char *end = strstr(text, "-----END ");

		return end ? (size_t)(end - text) + strcspn(end, "\n") : strlen(text);
	}
	for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
		const char *key = *text == *PREFIXES[i] ? str_after(text, PREFIXES[i]) : NULL;
		size_t len = 0;

		while (key && is_name_byte(key[len]))
			len++;
		if (len >= KEY_MIN_BYTES)
			return strlen(PREFIXES[i]) + len;
	}
	return 0;
}

/* Of "user:password", where that follows a URL's scheme. */
static size_t userinfo_length(const char *text)
{
	size_t len = strcspn(text, "@/ \t\n");

	return text[len] == '@' && memchr(text, ':', len) ? len : 0;
}

static size_t folder_length(const char *text, const char *folder)
{
	size_t len = folder ? strlen(folder) : 0;

	while (len && folder[len - 1] == '/')
		len--;
	return len && !strncmp(text, folder, len) && !is_name_byte(text[len]) ? len : 0;
}

/* Of a folder directly in `parent`. */
static size_t child_length(const char *text, const char *parent)
{
	const char *name = str_after(text, parent);
	size_t len = 0;

	while (name &&
	       (is_name_byte(name[len]) || (name[len] == '.' && is_name_byte(name[len + 1]))))
		len++;
	return len ? strlen(parent) + len : 0;
}

/* A slot, whose name starts with an underscore, has its checkout one folder down. */
static size_t worktree_length(const char *text)
{
	size_t len = child_length(text, WORKTREES);

	return len + (str_after(text, WORKTREES "_") ? folder_length(text + len, "/tree") : 0);
}

static size_t machine_path_length(const struct scrubber *s, const char *text, const char **instead)
{
	const char *temporary = getenv("TMPDIR");
	size_t len = folder_length(text, s->ws->root);

	*instead = ".";
	if (len)
		return len + worktree_length(text + len);
	*instead = "~";
	if ((len = folder_length(text, env_home())) ||
	    (s->hides_any_home &&
	     ((len = child_length(text, "/home/")) || (len = child_length(text, "/Users/")))))
		return len;
	*instead = "$TMPDIR";
	return str_equal(temporary, "/tmp") ? 0 : folder_length(text, temporary);
}

/* Its last letter is no part of what follows: a colour, raw or spelt out, or a \n in JSON. */
static bool follows_escape(const char *text, size_t at)
{
	if (at < 2)
		return false;
	if (text[at - 2] == '\\')
		return true;
	if (!strchr("mK", text[--at]))
		return false;
	while (at && strchr("0123456789;", text[at - 1]))
		at--;
	return at && text[at - 1] == '[';
}

/* As a word of its own, or joined to an option such as -I; not as the tail of another path. */
static bool may_start_path(const char *text, size_t at)
{
	return !at || !(is_name_byte(text[at - 1]) || text[at - 1] == '.') ||
	       follows_escape(text, at) ||
	       (at >= 2 && text[at - 2] == '-' && isupper((unsigned char)text[at - 1]));
}

static size_t private_length(const struct scrubber *s, const char *text, size_t at,
			     const char **instead)
{
	size_t len = 0;

	if (text[at] == '/')
		return may_start_path(text, at) ? machine_path_length(s, text + at, instead) : 0;
	*instead = REDACTED;
	if (at >= 3 && text[at - 1] == '/' && str_after(text + at - 3, "://"))
		len = userinfo_length(text + at);
	if (len || (at && isalnum((unsigned char)text[at - 1]) && !follows_escape(text, at)))
		return len;
	return credential_length(text + at);
}

const char *scrub_private(struct scrubber *s, const char *text)
{
	struct arena *a = s->ws->arena;
	struct buf out = {a};
	size_t copied = 0;
	struct err e;

	if (s->ws->exists && !agent_tokens_in(s->ws, text, &s->secrets, &e))
		return REDACTED; /* it may hold one */
	text = secrets_redact(a, &s->secrets, str_of(text)).ptr;
	for (size_t at = 0; text[at];) {
		const char *instead;
		size_t len = private_length(s, text, at, &instead);

		if (len) {
			buf_add(&out, (struct str){text + copied, at - copied});
			buf_puts(&out, instead);
			copied = at + len;
		}
		at += len ? len : 1;
	}
	if (!copied)
		return text;
	buf_puts(&out, text + copied);
	return buf_text(&out);
}
