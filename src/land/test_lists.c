#include "land/test_lists.h"

#include <ctype.h>

#include "base/map.h"
#include "base/path.h"
#include "plan/claims.h"

static const char *const LISTING_FILES[] = {
	"Makefile", "makefile",	   "GNUmakefile", "Makefile.am", "*.mk", "CMakeLists.txt",
	"*.cmake",  "meson.build", "BUILD",	  "*.bazel",	 NULL,
};

static const char *stem_of(struct arena *a, const char *path)
{
	const char *name = path_base(path);

	return str_dup(a, (struct str){name, strcspn(name, ".")});
}

/* Comments are left out, since a test may be turned into one. */
static strv words_of(struct arena *a, const char *text)
{
	char *spaced = str_dup(a, str_of(text));
	bool in_comment = false;

	for (char *at = spaced; *at; at++) {
		in_comment = *at == '#' || (in_comment && *at != '\n');
		if (in_comment || !(isalnum((unsigned char)*at) || strchr("_-./", *at)))
			*at = ' ';
	}
	return strv_split(a, spaced, ' ');
}

/* A list may name a test's source, or the program that is built from it. */
static bool names_test(struct arena *a, const char *word, const strv *deleted_stems)
{
	return path_is_test(word) || path_is_test(str_format(a, "%s.c", word)) ||
	       strv_has_sorted(deleted_stems, stem_of(a, word));
}

static bool drops_test(const char *before, const char *after, const strv *deleted_stems)
{
	auto_arena struct arena scratch = {0};
	const strv old_words = words_of(&scratch, before);
	const strv new_words = words_of(&scratch, after);
	struct map mentions = {&scratch};

	vec_each (word, &new_words)
		++*map_counter(&mentions, *word);
	vec_each (word, &old_words)
		if (--*map_counter(&mentions, *word) < 0 &&
		    names_test(&scratch, *word, deleted_stems))
			return true;
	return false;
}

strv tests_removed(struct arena *a, const file_change_list *changes)
{
	strv removed = {0};

	vec_each (change, changes)
		if (!change->new_mode && path_is_test(change->path))
			strv_push(a, &removed, change->path);
	return removed;
}

bool test_lists_add_shortened(const struct repo *repo, const file_change_list *changes,
			      const strv *claims, struct goalposts *found, struct err *e)
{
	struct arena *a = repo->arena;
	strv known = changed_paths(a, &found->tests);
	strv deleted_stems = tests_removed(a, &found->tests);

	vec_each (test, &deleted_stems)
		*test = stem_of(a, *test);
	strv_sort(&deleted_stems);
	strv_sort(&known);
	vec_each (change, changes) {
		strv versions = {0};
		struct blob *blobs;

		if (!change->old_mode || !path_matches_any(LISTING_FILES, change->path) ||
		    claims_name(claims, change->path) || strv_has_sorted(&known, change->path))
			continue;
		strv_extend(a, &versions,
			    ARGV(change->old_oid, change->new_mode ? change->new_oid : NULL));
		if (!git_read_blobs(repo, &versions, &blobs, e))
			return false;
		if (drops_test(blobs[0].text, change->new_mode ? blobs[1].text : "",
			       &deleted_stems))
			vec_push(a, &found->tests, *change);
	}
	return true;
}
