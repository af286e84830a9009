#include "base/path.h"

#include <fnmatch.h>
#include <limits.h>

const char *path_join(struct arena *a, const char *dir, const char *name)
{
	struct buf path = {a};

	buf_puts(&path, dir);
	buf_puts(&path, str_ends(dir, "/") ? "" : "/");
	buf_puts(&path, name);
	return buf_text(&path);
}

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *path_stem(struct arena *a, const char *path)
{
	const char *name = path_base(path);
	const char *dot = strrchr(name, '.');

	return dot ? str_dup(a, (struct str){name, (size_t)(dot - name)}) : name;
}

const char *path_dir(struct arena *a, const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return ".";
	return slash == path ? "/" : str_dup(a, (struct str){path, (size_t)(slash - path)});
}

const char *path_clean(struct arena *a, const char *path)
{
	bool absolute = path[0] == '/';
	strv kept = {0};
	struct str segment;

	for (struct str rest = str_of(path); str_next(&rest, '/', &segment);) {
		if (!str_is(segment, "..")) {
			if (segment.len && !str_is(segment, "."))
				strv_push(a, &kept, str_dup(a, segment));
		} else if (kept.len) {
			kept.items[--kept.len] = NULL;
		} else if (!absolute) {
			return NULL;
		}
	}
	if (absolute)
		return path_join(a, "/", str_join(a, kept.items, "/"));
	return kept.len ? str_join(a, kept.items, "/") : ".";
}

bool path_within(const char *path, const char *dir)
{
	const char *rest = str_after(path, dir);

	return rest && (!*rest || *rest == '/' || str_equal(dir, "/"));
}

bool path_is_name(const char *name)
{
	enum {
		ROOM_FOR_SUFFIXES = 55
	};

	return name[0] && name[0] != '.' && !strpbrk(name, "/\\") &&
	       strlen(name) <= NAME_MAX - ROOM_FOR_SUFFIXES;
}

bool path_is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?") != NULL;
}

static bool segment_matches(struct str pattern, struct str name)
{
	char pattern_text[NAME_MAX + 1] = "";
	char name_text[NAME_MAX + 1] = "";

	if (pattern.len > NAME_MAX || name.len > NAME_MAX)
		return false;
	memcpy(pattern_text, pattern.ptr, pattern.len);
	memcpy(name_text, name.ptr, name.len);
	/* Folders such as [id] are common in web projects, and must match themselves. */
	return str_equal(pattern_text, name_text) || fnmatch(pattern_text, name_text, 0) == 0;
}

/* Backtracks to the latest `**` only, which keeps the time polynomial. */
static bool match(struct str pattern, struct str path, bool any_depth, bool below)
{
	struct str retry_pattern = pattern;
	struct str retry_path = path;
	bool can_retry = any_depth;

	for (;;) {
		struct str wanted;
		struct str name;

		if (!str_next(&pattern, '/', &wanted)) {
			if (below || !path.len)
				return true;
		} else if (str_is(wanted, "**")) {
			can_retry = true;
			retry_pattern = pattern;
			retry_path = path;
			continue;
		} else if (str_next(&path, '/', &name) && segment_matches(wanted, name)) {
			continue;
		}
		if (!can_retry || !str_next(&retry_path, '/', &name))
			return false;
		pattern = retry_pattern;
		path = retry_path;
	}
}

bool path_matches(const char *pattern, const char *path)
{
	return match(str_of(pattern), str_of(path), false, false);
}

bool path_matches_any(const char *const *patterns, const char *path)
{
	for (; patterns && *patterns; patterns++) {
		const char *slash = strchr(*patterns, '/');
		const char *rooted = str_or(str_after(*patterns, "./"), str_after(*patterns, "/"));
		bool any_depth = !slash || !slash[1];

		if (match(str_of(str_or(rooted, *patterns)), str_of(path), any_depth, true))
			return true;
	}
	return false;
}
