/*
 * FTS5's own stemmer also stems a prefix, so that "deploy*" looks for "deploi" and misses
 * "deployment". This one indexes each word as it is spelt beside its stem, and leaves prefixes
 * alone.
 */
#include "store/tokenizer.h"

#include <sqlite3.h>
#include <stddef.h>
#include <strings.h>

#include "base/compiler.h"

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
	const char *text;
	token_sink *sink;
	void *context;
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
	int status = r->sink(r->context, flags, stem, len, start, end);

	if (status || (len == end - start && !strncasecmp(stem, r->text + start, (size_t)len)))
		return status;
	r->start = start;
	r->end = end;
	return spellings->methods.xTokenize(spellings->state, r, FTS5_TOKENIZE_DOCUMENT,
					    r->text + start, end - start, add_spelling);
}

static int tokenize(Fts5Tokenizer *tokenizer, void *context, int flags, const char *text, int len,
		    token_sink *sink)
{
	const struct builtin *by =
		flags & FTS5_TOKENIZE_PREFIX ? &tokenizer->spellings : &tokenizer->stems;
	struct reading reading = {tokenizer, text, sink, context};

	if (flags & FTS5_TOKENIZE_DOCUMENT)
		return by->methods.xTokenize(by->state, &reading, flags, text, len, add_word);
	return by->methods.xTokenize(by->state, context, flags, text, len, sink);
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
