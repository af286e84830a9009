#include "plan/survey.h"

#include <ctype.h>
#include <fts.h>
#include <strings.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "git/files.h"
#include "store/markdown.h"

/* What may stand between the start of a comment and its first word. */
#define LEAD_IN "/#-*! \t"

enum {
	SOURCE_MAX_BYTES = 2 * 1024 * 1024, /* a larger file is counted, but not read */
	MAPPED_MARKERS = 20,
	MAPPED_NAMES = 15,
	MARKER_COLUMNS = 120,
};

static const char *const SKIPPED[] = {
	".*",	  "node_modules", "vendor", "third_party", "build",    "build-*", "dist",
	"target", "out",	  "venv",   "__pycache__", "*.min.js", NULL};

/* Each name, then its file endings. */
static const char *const LANGUAGES[][2] = {
	{"C", ".c .h "},
	{"C++", ".cc .cpp .cxx .hh .hpp "},
	{"C#", ".cs "},
	{"Dart", ".dart "},
	{"Elixir", ".ex .exs "},
	{"Go", ".go "},
	{"Haskell", ".hs "},
	{"HTML", ".html "},
	{"CSS", ".css .scss "},
	{"Java", ".java "},
	{"JavaScript", ".js .jsx .mjs .cjs "},
	{"Kotlin", ".kt .kts "},
	{"Lua", ".lua "},
	{"Perl", ".pl .pm "},
	{"PHP", ".php "},
	{"Python", ".py "},
	{"R", ".R .r "},
	{"Ruby", ".rb "},
	{"Rust", ".rs "},
	{"Scala", ".scala "},
	{"Shell", ".sh .bash .bats "},
	{"SQL", ".sql "},
	{"Swift", ".swift "},
	{"TypeScript", ".ts .tsx "},
	{"Vue", ".vue "},
	{"Zig", ".zig "},
};

static const char *language_of(struct arena *a, const char *path)
{
	const char *dot = strrchr(path_base(path), '.');
	const char *ending = str_format(a, "%s ", str_or(dot, "/"));

	for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++)
		if (strstr(LANGUAGES[i][1], ending))
			return LANGUAGES[i][0];
	return NULL;
}

static bool marker_starts(struct arena *a, struct str comment, struct marker *marker)
{
	while (comment.len && strchr(LEAD_IN, comment.ptr[0]))
		comment = str_slice(comment, 1, comment.len);
	for (const char *const *word = ARGV("TODO", "FIXME", "HACK", "XXX"); *word; word++) {
		if (!str_starts(comment, *word))
			continue;

		const char *text = str_dup(a, str_slice(comment, strlen(*word), comment.len));
		if (isalnum((unsigned char)*text) || *text == '_')
			return false;
		text += *text == '(' ? strcspn(text, ")") : 0; /* TODO(name) */
		text += strspn(text, "):- \t");

		const char *end = str_or(strstr(text, "*/"),
					 str_or(strstr(text, "-->"), text + strlen(text)));
		marker->word = *word;
		marker->text =
			text_excerpt(a, (struct str){text, (size_t)(end - text)}, MARKER_COLUMNS);
		return true;
	}
	return false;
}

/* Fills in word and text if the line of source holds a marker. */
static bool marker_in_line(struct arena *a, struct str line, struct marker *marker)
{
	char quote = '\0';

	for (size_t i = 0; i < line.len; i++) {
		struct str rest = str_slice(line, i, line.len);
		char c = line.ptr[i];

		if (quote) {
			i += c == '\\';
			quote = (char)(c == quote ? '\0' : quote);
		} else if (c == '"' || c == '`' ||
			   (c == '\'' && memchr(rest.ptr + 1, c, rest.len - 1))) {
			quote = c;
		} else if (str_starts(rest, "//") || str_starts(rest, "/*") || c == '#' ||
			   str_starts(rest, "-- ")) {
			/* Only # and -- can be something else, with a comment still to come. */
			if (marker_starts(a, rest, marker))
				return true;
			if (c == '/')
				return false;
			i += strspn(rest.ptr + 1, LEAD_IN); /* all of that has been tried */
		}
	}
	return false;
}

static void find_markers(struct arena *a, const char *root, const char *path, size_t max_markers,
			 struct survey *survey)
{
	auto_arena struct arena scratch = {0};
	const char *file = path_join(&scratch, root, path);
	struct marker marker = {path};
	struct err unreadable;
	struct str text;

	if (fs_readlink(&scratch, file) ||
	    !fs_read(&scratch, file, SOURCE_MAX_BYTES, &text, &unreadable))
		return;
	if (!strstr(text.ptr, "TODO") && !strstr(text.ptr, "FIXME") && !strstr(text.ptr, "HACK") &&
	    !strstr(text.ptr, "XXX"))
		return;
	for (struct str line; str_next(&text, '\n', &line);) {
		bool kept = survey->markers.len < max_markers;

		marker.line++;
		if (!marker_in_line(kept ? a : &scratch, line, &marker))
			continue;
		survey->all_markers++;
		if (kept)
			vec_push(a, &survey->markers, marker);
	}
}

static bool walk_files(struct arena *a, const char *root, strv *paths, struct err *e)
{
	FTS *walk = fts_open((char *const *)ARGV(root), FTS_PHYSICAL | FTS_NOCHDIR, NULL);

	if (!walk)
		return err_errno(e, "cannot read %s", root);
	for (FTSENT *entry; (entry = fts_read(walk));) {
		if (entry->fts_level && path_matches_any(SKIPPED, entry->fts_name))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F)
			strv_push(a, paths,
				  str_dup(a, str_of(entry->fts_path + strlen(root) +
						    (root[1] != '\0'))));
	}
	fts_close(walk);
	return true;
}

static bool list_files(struct arena *a, const char *root, strv *paths, struct err *e)
{
	struct err no_repo;
	struct repo repo;

	*paths = (strv){0};
	if (!(repo_open(a, root, &repo, &no_repo) ? git_checkout_files(&repo, root, paths, e)
						  : walk_files(a, root, paths, e)))
		return false;
	strv_sort(paths);
	return true;
}

static int compare_tallies(const void *x, const void *y)
{
	const struct tallied *first = x;
	const struct tallied *second = y;

	return first->files == second->files ? strcmp(first->name, second->name)
					     : second->files - first->files;
}

static tally_list ranked(const struct map *counts)
{
	tally_list list = {0};

	for (size_t i = 0; i < counts->cap; i++)
		if (counts->entries[i].key)
			vec_push(counts->arena, &list,
				 {counts->entries[i].key, *(int *)counts->entries[i].value});
	vec_sort(&list, compare_tallies);
	return list;
}

static const char *first_heading(struct arena *a, const char *path)
{
	struct str text = str_without_bom(str_of(fs_readlink(a, path) ? NULL : fs_peek(a, path)));
	heading_list headings = markdown_headings(a, text, 0);
	strv lines = strv_split(a, text.ptr, '\n');

	/* One that is underlined, as reStructuredText has it too. */
	if (lines.len > 1 && strlen(lines.items[1]) > 2 &&
	    !lines.items[1][strspn(lines.items[1], "=")])
		return lines.items[0];
	return headings.len && headings.items[0].title.len ? str_dup(a, headings.items[0].title)
							   : NULL;
}

bool survey_take(struct arena *a, const char *root, size_t max_markers, struct survey *survey,
		 struct err *e)
{
	struct map languages = {a};
	struct map folders = {a};
	strv paths;

	*survey = (struct survey){0};
	if (!list_files(a, root, &paths, e))
		return false;
	vec_each (path, &paths) {
		if (path_matches_any(SKIPPED, *path))
			continue;

		const char *language = language_of(a, *path);
		const char *slash = strchr(*path, '/');
		if (slash)
			++*map_counter(
				&folders,
				str_dup(a, (struct str){*path, (size_t)(slash - *path) + 1}));
		if (language) {
			++*map_counter(&languages, language);
			find_markers(a, root, *path, max_markers, survey);
		}
		if (path_matches_any(ARGV("*.md", "*.rst", "*.adoc", "README"), *path))
			strv_push(a, &survey->docs, *path);
		if (!slash && !survey->heading &&
		    strncasecmp(*path, "README", strlen("README")) == 0)
			survey->heading = first_heading(a, path_join(a, root, *path));
	}
	survey->languages = ranked(&languages);
	survey->folders = ranked(&folders);
	return true;
}

static void add_names(struct buf *map, const char *label, const strv *names)
{
	strv shown = {0};

	for (size_t i = 0; i < names->len && i < MAPPED_NAMES; i++)
		strv_push(map->arena, &shown,
			  text_inert(map->arena, str_of(names->items[i]), TEXT_ONE_LINE));
	if (names->len > shown.len)
		strv_push(map->arena, &shown,
			  str_format(map->arena, "and %zu more", names->len - MAPPED_NAMES));
	if (shown.len)
		buf_printf(map, "- %s: %s\n", label, str_join(map->arena, shown.items, ", "));
}

static void add_tallies(struct buf *map, const char *label, const tally_list *tallies)
{
	strv names = {0};

	vec_each (tally, tallies)
		strv_push(map->arena, &names,
			  str_format(map->arena, "%s (%d)", tally->name, tally->files));
	add_names(map, label, &names);
}

const char *survey_describe(struct arena *a, const struct survey *survey)
{
	struct buf map = {a};

	add_tallies(&map, "Languages", &survey->languages);
	add_tallies(&map, "Folders", &survey->folders);
	add_names(&map, "Docs", &survey->docs);
	if (survey->all_markers)
		buf_printf(&map, "- Markers (%zu):\n", survey->all_markers);
	for (size_t i = 0; i < survey->markers.len && i < MAPPED_MARKERS; i++) {
		const struct marker *marker = &survey->markers.items[i];

		buf_printf(&map, "  - %s at %s:%d%s%s\n", marker->word,
			   text_inert(a, str_of(marker->path), TEXT_ONE_LINE), marker->line,
			   *marker->text ? ": " : "", marker->text);
	}
	return map.len ? map.ptr : "- No source files yet.\n";
}
