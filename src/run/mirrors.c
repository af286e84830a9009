#include "run/mirrors.h"

#include <ctype.h>
#include <fnmatch.h>
#include <regex.h>

#include "run/settings_filter.h"

/* A key that is named like a login, a table of variables, or a URL with a user in it. */
static const char LOGIN[] =
	"(token|password|secret|_auth)[a-z_\"' \t-]*[=:]|^[ \t[]*env[].= \t]|://[^ ]*[^/]@";

/* Where the URL that goes on at `host` ends. Go separates several with a comma or a bar. */
static size_t url_length(const char *host, bool in_single_quotes)
{
	size_t len = strcspn(host, in_single_quotes ? " \t\r\n'" : " \t\r\n\"<");
	const char *next = memmem(host, len, "://", 3);

	while (next && next > host && !strchr(",|", *next))
		next--;
	return next && next > host ? (size_t)(next - host) : len;
}

const char *mirrors_without_logins(struct arena *a, const char *text)
{
	struct buf clean = {a};

	for (const char *host; (host = str_after(strstr(text, "://"), "://"));) {
		const char *start = host - strlen("://");

		while (start > text && (isalnum((unsigned char)start[-1]) || start[-1] == '+'))
			start--;

		const char *end = host + url_length(host, start > text && start[-1] == '\'');
		const char *at = memrchr(host, '@', (size_t)(end - host));
		/* These name an account that all share, or a scope in the path. */
		bool harmless = !at || str_after(host, "git@") == at + 1 ||
				(at[-1] == '/' && memchr(host, '@', (size_t)(end - host)) == at);
		const char *from = harmless ? host : at + 1;
		const char *query = memchr(from, '?', (size_t)(end - from));

		buf_add(&clean, (struct str){text, (size_t)(host - text)});
		buf_add(&clean, (struct str){from, (size_t)((query ? query : end) - from)});
		text = end;
	}
	buf_puts(&clean, text);
	return buf_text(&clean);
}

/* An INI value goes on over indented lines. */
static size_t ini_statement_length(struct str s)
{
	for (size_t i = 0; i + 1 < s.len; i++) {
		struct str next = str_slice(s, i + 1, s.len);
		struct str line;

		if (s.ptr[i] != '\n' || !str_next(&next, '\n', &line))
			continue;

		const char *mark = memchr(line.ptr, '=', line.len);
		mark = mark ? mark : memchr(line.ptr, ':', line.len);

		bool is_key = mark && !memmem(line.ptr, (size_t)(mark - line.ptr), "://", 3) &&
			      !str_after(mark, "://");
		if (!line.len || !isblank((unsigned char)line.ptr[0]) || is_key ||
		    str_starts(str_trim(line), "["))
			return i + 1;
	}
	return s.len;
}

/* Without quotes, blanks and brackets, and with the dash that pip also spells as an underscore. */
static const char *plain_key(struct arena *a, struct str key)
{
	struct buf plain = {a};

	for (size_t i = 0; i < key.len; i++)
		if (!strchr("[]\"' \t", key.ptr[i]))
			buf_add(&plain, key.ptr[i] == '_' ? str_of("-") : str_slice(key, i, i + 1));
	return buf_text(&plain);
}

static bool is_wanted(struct arena *a, const strv *keys, const char *key)
{
	vec_each (pattern, keys)
		if (fnmatch(plain_key(a, str_of(*pattern)), key, 0) == 0)
			return true;
	return false;
}

static void find_paths(struct arena *a, const char *value, strv *paths)
{
	static const char BETWEEN[] = " \t\r\n\"'";

	while (*(value += strspn(value, BETWEEN))) {
		size_t len = strcspn(value, BETWEEN);
		const char *word = str_dup(a, (struct str){value, len});
		const char *path = str_or(str_after(word, "file://"), word);

		if (*path == '/')
			strv_push(a, paths, path);
		value += len;
	}
}

/* Comments go too: one may hold an old token. */
static const char *without_comments(struct arena *a, struct str statement)
{
	struct buf kept = {a};

	for (struct str line; str_next(&statement, '\n', &line);) {
		size_t len = 0;

		while (len < line.len && !(strchr("#;", line.ptr[len]) &&
					   (!len || strchr(" \t\"", line.ptr[len - 1]))))
			len++;
		buf_printf(&kept, "%.*s\n", (int)len, line.ptr);
	}
	return buf_text(&kept);
}

static void filter_statements(struct arena *a, struct str text, bool is_toml, const strv *keys,
			      struct mirrors *found)
{
	struct buf kept = {a};
	const char *header = "";
	const char *section = "";

	while (text.len) {
		size_t len = is_toml ? toml_statement_length(text) : ini_statement_length(text);
		const char *statement = without_comments(a, str_trim(str_slice(text, 0, len)));
		/* pip, which has sections, also takes a colon. npm has them in its keys. */
		const char *key_end = *section && !is_toml ? "=:" : "=";
		size_t key_len = strcspn(statement, *statement == '[' ? "]" : key_end);
		const char *key = plain_key(a, (struct str){statement, key_len});

		text = str_slice(text, len, text.len);
		if (*statement == '[') {
			header = statement;
			section = str_format(a, "%s.", key);
		} else if (statement[key_len] &&
			   is_wanted(a, keys, str_format(a, "%s%s", section, key))) {
			const char *value = mirrors_without_logins(a, statement + key_len + 1);

			/* A proxy may come with no scheme, as user:password@host. */
			if (str_ends(key, "proxy") && strchr(value, '@'))
				continue;
			buf_printf(&kept, "%s%.*s%s", header, (int)key_len + 1, statement, value);
			find_paths(a, value, &found->paths);
			header = "";
		}
	}
	found->text = buf_text(&kept);
}

static const char *filter_xml(struct arena *a, const char *text, const strv *keys)
{
	struct buf bare = {a};
	struct buf kept = {a};

	for (const char *comment; (comment = strstr(text, "<!--"));) {
		buf_add(&bare, (struct str){text, (size_t)(comment - text)});
		text = str_or(str_after(strstr(comment, "-->"), "-->"), "");
	}
	buf_puts(&bare, text);
	vec_each (key, keys) {
		const char *from = strstr(buf_text(&bare), str_format(a, "<%s>", *key));
		const char *to = from ? strstr(from, str_format(a, "</%s>", *key)) : NULL;

		if (to)
			buf_printf(&kept, "%.*s</%s>", (int)(to - from), from, *key);
	}
	return kept.len ? str_format(a, "<settings>%s</settings>\n",
				     mirrors_without_logins(a, buf_text(&kept)))
			: "";
}

bool mirrors_hold_login(const char *text)
{
	regex_t login;

	if (regcomp(&login, LOGIN, REG_EXTENDED | REG_ICASE | REG_NEWLINE | REG_NOSUB) != 0)
		return true;

	bool found = regexec(&login, text, 0, NULL, 0) == 0;
	regfree(&login);
	return found;
}

struct mirrors mirrors_filter(struct arena *a, const char *name, struct str text, const strv *keys)
{
	const char *whole = str_dup(a, str_without_bom(text));
	struct mirrors found = {0};

	if (str_ends(name, ".xml"))
		found.text = filter_xml(a, whole, keys);
	else
		filter_statements(a, str_of(whole),
				  str_ends(name, ".toml") || str_ends(name, "/config"), keys,
				  &found);
	return found;
}
