/*
 * FTS5's own stemmer also stems a prefix, so that "deploy*" looks for "deploi" and misses
 * "deployment". This one indexes each word as it is spelt beside its stem, and leaves prefixes
 * alone. FTS5 also takes a whole sentence of Chinese for one word. Here each letter of it is one,
 * so that a quoted word is a phrase, and is found anywhere.
 */
#include "store/tokenizer.h"

#include <sqlite3.h>
#include <stddef.h>
#include <strings.h>

#include "base/compiler.h"
#include "base/text.h"

typedef int token_sink(void *context, int flags, const char *token, int len, int start, int end);

struct builtin {
	fts5_tokenizer methods;
	Fts5Tokenizer *state;
};

struct Fts5Tokenizer {
	struct builtin stems, spellings;
};

struct reading {
	Fts5Tokenizer *tokenizer;
	int flags;
	const char *text;
	token_sink *sink;
	void *context;
	int offset;	/* of the current piece */
	int start, end; /* of the current word */
};

/* `words` are the name and the arguments, as CREATE VIRTUAL TABLE would give them. */
static int open_builtin(fts5_api *api, const char **words, int count, struct builtin *builtin)
{
	void *data;
	int status = api->xFindTokenizer(api, words[0], &data, &builtin->methods);

	return status ? status
		      : builtin->methods.xCreate(data, words + 1, count - 1, &builtin->state);
}

static void destroy(Fts5Tokenizer *tokenizer)
{
	if (tokenizer->stems.state)
		tokenizer->stems.methods.xDelete(tokenizer->stems.state);
	if (tokenizer->spellings.state)
		tokenizer->spellings.methods.xDelete(tokenizer->spellings.state);
	sqlite3_free(tokenizer);
}

static int create(void *api, UNUSED const char **args, UNUSED int count, Fts5Tokenizer **created)
{
	const char *words[] = {"porter", "unicode61", "remove_diacritics", "2"};
	Fts5Tokenizer *tokenizer = sqlite3_malloc(sizeof(*tokenizer));

	if (!tokenizer)
		return SQLITE_NOMEM;
	*tokenizer = (Fts5Tokenizer){0};

	int status = open_builtin(api, words, COUNT_OF(words), &tokenizer->stems);

	if (!status)
		status = open_builtin(api, words + 1, COUNT_OF(words) - 1, &tokenizer->spellings);
	if (status)
		destroy(tokenizer);
	*created = status ? NULL : tokenizer;
	return status;
}

static int add_spelling(void *context, UNUSED int flags, const char *token, int len,
			UNUSED int start, UNUSED int end)
{
	const struct reading *r = context;

	return r->sink(r->context, FTS5_TOKEN_COLOCATED, token, len, r->start, r->end);
}

static int add_word(void *context, int flags, const char *stem, int len, int start, int end)
{
	struct reading *r = context;
	const struct builtin *spellings = &r->tokenizer->spellings;

	r->start = r->offset + start;
	r->end = r->offset + end;

	const char *spelt = r->text + r->start;
	int status = r->sink(r->context, flags, stem, len, r->start, r->end);
	if (status || !(r->flags & FTS5_TOKENIZE_DOCUMENT) ||
	    (len == end - start && !strncasecmp(stem, spelt, (size_t)len)))
		return status;
	return spellings->methods.xTokenize(spellings->state, r, FTS5_TOKENIZE_DOCUMENT, spelt,
					    end - start, add_spelling);
}

static int add_piece(struct reading *r, const char *from, const char *to)
{
	const struct builtin *by =
		r->flags & FTS5_TOKENIZE_PREFIX ? &r->tokenizer->spellings : &r->tokenizer->stems;

	r->offset = (int)(from - r->text);
	return by->methods.xTokenize(by->state, r, r->flags, from, (int)(to - from), add_word);
}

static int tokenize(Fts5Tokenizer *tokenizer, void *context, int flags, const char *text, int len,
		    token_sink *sink)
{
	struct reading reading = {tokenizer, flags, text, sink, context};
	int status = SQLITE_OK;

	for (struct str rest = {text, (size_t)len}; rest.len && !status;) {
		struct str letter = text_find_wide_letter(rest);
		const char *end = letter.ptr == rest.ptr ? letter.ptr + letter.len : letter.ptr;

		status = add_piece(&reading, rest.ptr, end);
		rest = str_slice(rest, (size_t)(end - rest.ptr), rest.len);
	}
	return status;
}

int tokenizer_register(sqlite3 *db)
{
	fts5_tokenizer methods = {create, destroy, tokenize};
	sqlite3_stmt *statement;
	fts5_api *api = NULL;
	int status = sqlite3_prepare_v2(db, "SELECT fts5(?)", -1, &statement, NULL);

	if (status)
		return status;
	sqlite3_bind_pointer(statement, 1, &api, "fts5_api_ptr", NULL);
	sqlite3_step(statement);
	status = sqlite3_finalize(statement);
	return api ? api->xCreateTokenizer(api, TOKENIZER_NAME, api, &methods, NULL) : status;
}
