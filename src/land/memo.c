#include "land/memo.h"

#include "store/index.h"

static const struct collection MEMOS = {"commits",
					"CREATE TABLE memo(name PRIMARY KEY,basis,fields)"};

strv memo_read(const struct workspace *ws, const char *name, const char *basis)
{
	struct index *ix = index_of(ws, &MEMOS);
	struct str packed = {0};

	while (index_attempt(ix)) {
		struct query q = sql_query(ix, "SELECT fields FROM memo WHERE name=? AND basis=?",
					   "tt", name, basis);

		packed = sql_next(&q) ? sql_bytes(&q, 0) : str_of("");
		packed.ptr = str_dup(ws->arena, packed);
	}
	return strv_unpack(ws->arena, packed);
}

void memo_keep(const struct workspace *ws, const char *name, const char *basis, const strv *fields)
{
	struct index *ix = index_of(ws, &MEMOS);
	auto_arena struct arena scratch = {0};

	while (!ws->dry_run && index_attempt(ix))
		sql_run(ix, "REPLACE INTO memo VALUES(?,?,?)", "ttb", name, basis,
			strv_pack(&scratch, fields));
}
