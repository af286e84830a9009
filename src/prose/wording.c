#include "prose/wording.h"

#include <ctype.h>
#include <stdint.h>

#include "prose/ambiguity.h"

enum {
	MIN_STEM = 3,
	MIN_SHARED = 2,
};

static const char *const STOP_WORDS[] = {
	"a",  "an", "and", "are", "as", "at", "be",   "by",  "for",  "from", "in",   "into",
	"is", "it", "its", "of",  "on", "or", "that", "the", "this", "to",   "with", NULL,
};
static const char *const SUFFIXES[] = {"ers", "ing", "ed", "er", "es", "s"};

static bool is_word_byte(char c)
{
	return isalnum((unsigned char)c) || (unsigned char)c >= 0x80;
}

static strv words_of(struct arena *a, const char *title)
{
	char *text = str_dup(a, str_of(title));

	for (char *p = text; *p; p++)
		*p = (char)(is_word_byte(*p) ? tolower((unsigned char)*p) : ' ');
	return strv_split(a, text, ' ');
}

static const char *stem_of(struct arena *a, const char *word)
{
	size_t len = strlen(word);

	for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
		if (str_ends(word, SUFFIXES[i]) && len - strlen(SUFFIXES[i]) >= MIN_STEM)
			return str_dup(a, (struct str){word, len - strlen(SUFFIXES[i])});
	return word;
}

strv wording_keywords(struct arena *a, const char *text, size_t limit)
{
	strv words = words_of(a, text);
	strv keywords = {0};

	for (size_t i = 0; i < words.len && keywords.len < limit; i++)
		if (str_index(STOP_WORDS, words.items[i]) < 0)
			strv_push_unique(a, &keywords, words.items[i]);
	return keywords;
}

strv wording_stems(struct arena *a, const char *title)
{
	strv words = wording_keywords(a, title, SIZE_MAX);
	strv stems = {0};

	vec_each (word, &words)
		strv_push_unique(a, &stems, stem_of(a, *word));
	strv_sort(&stems);
	return stems;
}

bool wording_is_related(const strv *stems, const strv *other_stems)
{
	return strv_count_shared(stems, other_stems) >= MIN_SHARED;
}

bool wording_is_near_duplicate(const strv *stems, const strv *other_stems)
{
	size_t shared = strv_count_shared(stems, other_stems);

	return shared >= MIN_SHARED && 2 * shared >= stems->len + other_stems->len - shared;
}

const char *wording_vague_word(struct arena *a, const char *text)
{
	ambiguity_list words = ambiguities_in(a, text_without_code(a, str_of(text)));

	vec_each (word, &words)
		if (word->class->major)
			return word->term;
	return NULL;
}
