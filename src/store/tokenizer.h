/* How full-text tables split text: English words by their stems, ignoring case and accents. */
#pragma once

#define TOKENIZER_NAME "words"

struct sqlite3;

/* For each connection that has such a table. Returns SQLite's status. */
int tokenizer_register(struct sqlite3 *db);
