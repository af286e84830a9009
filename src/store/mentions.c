#include "store/mentions.h"

#include <ctype.h>

enum {
	MAX_PATHS = 64,
	MAX_PATH_BYTES = 400,
	MAX_EXTENSION = 10,
};

static const char *const NOT_PATHS[] = {"and/or", "either/or", "I/O", "i/o", "n/a",
					"N/A",	  "w/o",       "e.g", "i.e", NULL};

static bool is_path_byte(char c)
{
	return isalnum((unsigned char)c) || (unsigned char)c >= 0x80 || (c && strchr("_-./@+", c));
}

static bool looks_like_path(const char *word)
{
	const char *dot = strrchr(word, '.');
	bool has_letter = false;

	for (const char *p = word; *p; p++)
		has_letter |= isalpha((unsigned char)*p) != 0;
	if (!has_letter || word[0] == '/' || strstr(word, "..") || str_index(NOT_PATHS, word) >= 0)
		return false;
	return strchr(word, '/') || (dot && isalpha((unsigned char)dot[1]) &&
				     strlen(dot) <= MAX_EXTENSION && !strchr(word, '@'));
}

strv paths_mentioned(struct arena *a, struct str text)
{
	strv paths = {0};

	/* Most words hold neither a dot nor a slash, so the scan starts from those. */
	for (size_t at = 0, done = 0; at < text.len && paths.len < MAX_PATHS; at++) {
		if (text.ptr[at] != '.' && text.ptr[at] != '/')
			continue;

		size_t start = at;
		while (start > done && is_path_byte(text.ptr[start - 1]))
			start--;
		while (at < text.len && is_path_byte(text.ptr[at]))
			at++;
		done = at;

		struct str word = str_slice(text, start, at);
		word = str_starts(word, "./") ? str_slice(word, 2, word.len) : word;
		while (word.len && word.ptr[word.len - 1] == '.')
			word.len--;
		if (word.len > MAX_PATH_BYTES || !looks_like_path(str_dup(a, word)))
			continue;
		word.len -= word.ptr[word.len - 1] == '/';
		strv_push_unique(a, &paths, str_dup(a, word));
	}
	return paths;
}
