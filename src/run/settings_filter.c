#include "run/settings_filter.h"

#include <ctype.h>

#include "base/json.h"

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
		if (json_object_get(all, *key))
			json_object_set(chosen, *key, json_object_get(all, *key));
	*kept = str_of(js_dump(a, chosen));
	return true;
}

/* The length of the TOML string that `s` starts with, quotes included. */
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

/* A statement ends at the first line break outside strings and brackets. */
static size_t statement_length(struct str s)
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

/* The first part of the key of `a.b = 1` or `[a.b]`. */
static const char *first_key(struct arena *a, struct str statement)
{
	size_t start = 0;

	while (start < statement.len && strchr("[\"' \t", statement.ptr[start]))
		start++;

	size_t end = start;
	while (end < statement.len &&
	       (isalnum((unsigned char)statement.ptr[end]) || strchr("_-", statement.ptr[end])))
		end++;
	return str_dup(a, str_slice(statement, start, end));
}

/* Statements are copied or dropped whole, so no value is ever interpreted. */
static struct str filter_toml(struct arena *a, struct str text, const strv *keys)
{
	struct buf kept = {a};
	bool in_table = false;
	bool keep = false;

	while (text.len) {
		struct str statement = str_slice(text, 0, statement_length(text));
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
	if (!str_ends(path, ".toml"))
		return filter_json(a, path, text, keys, kept, e);
	*kept = filter_toml(a, text, keys);
	return true;
}
