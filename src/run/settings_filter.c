#include "run/settings_filter.h"

#include <ctype.h>

#include "base/json.h"

/* The length of the TOML or JSON string that `s` starts with, quotes included. */
static size_t string_length(struct str s)
{
	const char triple[] = {s.ptr[0], s.ptr[0], s.ptr[0], '\0'};
	const char *quote = str_starts(s, triple) ? triple : triple + 2;
	size_t i = strlen(quote);

	while (i < s.len && !str_starts(str_slice(s, i, s.len), quote))
		i += s.ptr[0] == '"' && s.ptr[i] == '\\' ? 2 : 1;
	while (quote == triple && i + 3 < s.len && s.ptr[i + 3] == s.ptr[0])
		i++; /* quotes may come just before the closing three */
	return i + strlen(quote) < s.len ? i + strlen(quote) : s.len;
}

/* The length of the comment that `s` starts with; 0 for none. */
static size_t comment_length(struct str s)
{
	if (!str_starts(s, "//") && !str_starts(s, "/*"))
		return 0;

	const char *closer = s.ptr[1] == '/' ? "\n" : "*/";
	const char *end = memmem(s.ptr + 2, s.len - 2, closer, strlen(closer));
	return end ? (size_t)(end - s.ptr) + strlen(closer) : s.len;
}

/* Blanks keep an error's line number right. */
struct str strict_json(struct arena *a, struct str text)
{
	struct buf strict = {a};
	size_t comma = 0;

	for (size_t i = 0; i < text.len;) {
		struct str rest = str_slice(text, i, text.len);
		size_t comment = comment_length(rest);

		for (size_t stop = i + comment; i < stop; i++)
			buf_puts(&strict, text.ptr[i] == '\n' ? "\n" : " ");
		if (comment)
			continue;

		char c = rest.ptr[0];
		size_t length = c == '"' ? string_length(rest) : 1;
		if (comma && (c == '}' || c == ']'))
			strict.ptr[comma] = ' ';
		if (!isspace((unsigned char)c))
			comma = c == ',' ? i : 0;
		buf_add(&strict, str_slice(rest, 0, length));
		i += length;
	}
	return buf_str(&strict);
}

/* `a.b` names the member b of the object a, and `a.b=c.d` copies it under another name. */
static void copy_member(struct arena *a, const char *key, json_t *from, json_t *to)
{
	strv names = strv_split(a, key, '=');
	const json_t *value = js_dig(from, strv_split(a, names.items[0], '.').items);
	strv steps = strv_split(a, names.items[names.len - 1], '.');

	for (size_t i = 0; value && i < steps.len; i++) {
		if (i + 1 == steps.len)
			json_object_set(to, steps.items[i], (json_t *)value);
		else if (!json_object_get(to, steps.items[i]))
			json_object_set_new(to, steps.items[i], json_object());
		to = json_object_get(to, steps.items[i]);
	}
}

static bool filter_json(struct arena *a, const char *path, struct str text, const strv *keys,
			struct str *kept, struct err *e)
{
	json_error_t error = {0};
	json_auto_t *all = str_trim(text).len
				   ? json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, &error)
				   : json_object();
	json_auto_t *chosen = json_object();

	if (!all)
		return err_set(e, ERR_FAILED, "%s:%d is not valid JSON; fix it", path, error.line);
	vec_each (key, keys)
		copy_member(a, *key, all, chosen);
	*kept = str_of(js_dump(a, chosen));
	return true;
}

size_t toml_statement_length(struct str s)
{
	int depth = 0;

	for (size_t i = 0; i < s.len;) {
		char c = s.ptr[i];

		if (c == '\n' && depth <= 0)
			return i + 1;
		depth += (c == '[' || c == '{') - (c == ']' || c == '}');
		if (c == '"' || c == '\'')
			i += string_length(str_slice(s, i, s.len));
		else if (c == '#')
			while (i < s.len && s.ptr[i] != '\n')
				i++;
		else
			i++;
	}
	return s.len;
}

static size_t bare_key_length(struct str s)
{
	size_t len = 0;

	while (len < s.len && (isalnum((unsigned char)s.ptr[len]) || strchr("_-", s.ptr[len])))
		len++;
	return len;
}

/* Returns the statement's own key, which for a header names the table. */
static const char *add_strings(struct arena *a, struct str rest, const char *table, strv *pairs)
{
	const char *key = table;
	bool in_value = false;
	strv outer = {0};

	for (size_t len; rest.len; rest = str_slice(rest, len, rest.len)) {
		char c = rest.ptr[0];
		bool is_quoted = c == '"' || c == '\'';

		len = is_quoted ? string_length(rest) : bare_key_length(rest);

		struct str word = is_quoted && len > 1 ? str_slice(rest, 1, len - 1)
						       : str_slice(rest, 0, len);
		if (len && !in_value)
			key = str_format(a, "%s%s%.*s", key, *key ? "." : "", STR_ARG(word));
		else if (is_quoted)
			strv_extend(a, pairs, ARGV(key, str_dup(a, word)));
		else if (c == '{')
			strv_push(a, &outer, key);
		else if (c == '}' && outer.len)
			outer.len--;
		else if (c == ',' && outer.len)
			key = outer.items[outer.len - 1];
		while (c == '#' && len < rest.len && rest.ptr[len] != '\n')
			len++;
		if (c == '=' || c == '{' || (c == ',' && outer.len))
			in_value = c == '=';
		len += !len;
	}
	return key;
}

strv toml_strings(struct arena *a, struct str text)
{
	const char *table = "";
	strv pairs = {0};

	for (text = str_without_bom(text); text.len;) {
		struct str statement = str_slice(text, 0, toml_statement_length(text));

		text = str_slice(text, statement.len, text.len);
		if (str_starts(str_trim(statement), "["))
			table = add_strings(a, statement, "", &pairs);
		else
			add_strings(a, statement, table, &pairs);
	}
	return pairs;
}

/* The first part of the key of `a.b = 1`, `[a.b]` or, in a .env file, `export a=1`. */
static const char *first_key(struct arena *a, struct str statement)
{
	size_t start = str_starts(statement, "export ") ? strlen("export ") : 0;

	while (start < statement.len && strchr("[\"' \t", statement.ptr[start]))
		start++;

	statement = str_slice(statement, start, statement.len);
	return str_dup(a, str_slice(statement, 0, bare_key_length(statement)));
}

/* Statements are copied or dropped whole, so no value is ever interpreted. */
static struct str filter_toml(struct arena *a, struct str text, const strv *keys)
{
	struct buf kept = {a};
	bool in_table = false;
	bool keep = false;

	while (text.len) {
		struct str statement = str_slice(text, 0, toml_statement_length(text));
		bool is_header = str_starts(str_trim(statement), "[");

		text = str_slice(text, statement.len, text.len);
		if (is_header || !in_table)
			keep = strv_has(keys, first_key(a, statement));
		in_table = in_table || is_header;
		if (keep && !str_starts(str_trim(statement), "#"))
			buf_add(&kept, statement);
	}
	return buf_str(&kept);
}

bool settings_filter(struct arena *a, const char *path, struct str text, const strv *keys,
		     struct str *kept, struct err *e)
{
	text = str_without_bom(text);
	if (!str_ends(path, ".toml") && !str_ends(path, ".env"))
		return filter_json(a, path, strict_json(a, text), keys, kept, e);
	*kept = filter_toml(a, text, keys);
	return true;
}
