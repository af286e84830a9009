#include "prose/ambiguity.h"

#include <ctype.h>
#include <stdint.h>
#include <utf8proc.h>

enum {
	MIN_FENCE = 3,
	STRUCK_OUT = '`', /* neither a blank nor part of a word */
};

static const struct ambiguity_class CLASSES[] = {
	{"vague-words", true, "name the result that can be observed",
	 ARGV("handle", "process", "support", "improve", "properly", "robust", "appropriately",
	      "adequately", "user-friendly")},
	{"comparatives", true, "give the number to reach",
	 ARGV("faster", "better", "quicker", "easier", "nicer", "cleaner")},
	{"completion-words", true, "finish the list",
	 ARGV("etc", "such as", "and so on", "and so forth", "among others")},
	{"quantities", false, "say how many", ARGV("some", "many", "several", "few", "various")},
	{"qualifiers", false, "check that it has no exceptions, or list the cases",
	 ARGV("all", "every", "only")},
	{"indirect-language", false, "say whether it is required",
	 ARGV("should", "may", "might", "ideally", "if possible")},
	{"temporal-words", false, "give the time or the version",
	 ARGV("soon", "latest", "eventually", "recently")},
	{"positional-words", false, "say whether in time or in place, and how far",
	 ARGV("before", "after")},
};

/* Past the run of marks that closes the one at `open`, or NULL. Only a fence spans lines. */
static char *code_end(char *open, size_t len)
{
	const char marks[] = {*open, '\0'};
	const char stops[] = {*open, len < MIN_FENCE ? '\n' : '\0', '\0'};

	for (char *at = open + len; *(at += strcspn(at, stops)) == *open;) {
		size_t run = strspn(at, marks);

		at += run;
		if (run == len || (run > len && len >= MIN_FENCE))
			return at;
	}
	return NULL;
}

const char *text_without_code(struct arena *a, struct str text)
{
	char *copy = str_dup(a, text);
	bool comments_close = true; /* no second search in vain, which keeps the scan linear */

	for (size_t i = 0; i < text.len; i++)
		copy[i] = (char)(copy[i] ? copy[i] : ' ');
	for (char *at = copy; *(at += strcspn(at, "`~<"));) {
		size_t len = *at == '<' ? 1 : strspn(at, *at == '`' ? "`" : "~");
		char *end = NULL;

		if (*at == '`' || len >= MIN_FENCE) {
			end = code_end(at, len);
		} else if (comments_close && str_after(at, "<!--")) {
			end = strstr(at, "-->");
			comments_close = end != NULL;
		}
		if (!end)
			at += len;
		for (; end && at < end; at++)
			*at = (char)(*at == '\n' ? '\n' : STRUCK_OUT);
	}
	return copy;
}

static size_t wide_letter_length(const char *at)
{
	utf8proc_int32_t c;
	utf8proc_ssize_t len = utf8proc_iterate((const utf8proc_uint8_t *)at,
						(utf8proc_ssize_t)strnlen(at, 4), &c);
	if (len < 0)
		return 0;

	utf8proc_category_t kind = utf8proc_category(c);
	return kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_NO ? (size_t)len : 0;
}

/* The bytes of the letter, mark or digit at `at`; 0 for anything else. */
static inline size_t letter_length(const char *at)
{
	unsigned c = (unsigned char)*at;

	if (c >= 0x80)
		return wide_letter_length(at);
	return (c | ' ') - 'a' < 26 || c - '0' < 10 || c == '_';
}

/* A blank in the term stands for any run of them, line breaks included. */
static bool starts_with_term(const char *at, const char *term)
{
	for (; *term; term++) {
		size_t len =
			*term == ' ' ? strspn(at, " \t\r\n") : tolower((unsigned char)*at) == *term;

		if (!len)
			return false;
		at += len;
	}
	return !letter_length(at);
}

static size_t word_length(const char *start)
{
	const char *at = start;

	for (size_t len; (len = letter_length(at));)
		at += len;
	return (size_t)(at - start);
}

/* Rules out most words at a glance: by how they start, a bit for each length that a term's has. */
struct sieve {
	uint32_t lengths[256];
};

/* From the first two letters, in either case. */
static size_t slot_of(const char *word)
{
	return (size_t)((word[0] & 31) << 3 ^ (word[1] & 31));
}

static uint32_t length_bit(size_t len)
{
	return len < 32 ? UINT32_C(1) << len : 0;
}

static struct sieve sieve_of_terms(void)
{
	struct sieve sieve = {0};

	for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
		for (const char *const *term = CLASSES[i].terms; *term; term++)
			sieve.lengths[slot_of(*term)] |= length_bit(word_length(*term));
	return sieve;
}

ambiguity_list ambiguities_in(struct arena *a, const char *prose)
{
	const struct sieve sieve = sieve_of_terms();
	ambiguity_list found = {0};

	for (const char *at = prose; *at;) {
		size_t len = word_length(at);
		bool is_likely = sieve.lengths[slot_of(at)] & length_bit(len);

		for (size_t i = 0; is_likely && i < COUNT_OF(CLASSES); i++)
			for (const char *const *term = CLASSES[i].terms; *term; term++)
				if (**term == (*at | ' ') && starts_with_term(at, *term))
					vec_push(a, &found,
						 {&CLASSES[i], *term, (size_t)(at - prose)});
		at += len ? len : 1;
	}
	return found;
}
