/* Running statements on an index. */
#include "store/index_private.h"

static sqlite3_stmt *prepare(struct index *ix, const char *sql)
{
	sqlite3_stmt *statement = map_get(&ix->statements, sql);

	if (statement)
		sqlite3_reset(statement);
	else if (index_note_status(ix, sqlite3_prepare_v2(ix->db, sql, -1, &statement, NULL)))
		map_put(&ix->statements, str_dup(&ix->connection, str_of(sql)), statement);
	return statement;
}

/* Nothing is copied: the arguments outlive the query. */
static struct query start(struct index *ix, const char *sql, const char *types, va_list args)
{
	sqlite3_stmt *statement = index_note_status(ix, SQLITE_OK) ? prepare(ix, sql) : NULL;

	for (int i = 1; statement && types[i - 1]; i++) {
		if (types[i - 1] == 't') {
			sqlite3_bind_text(statement, i, va_arg(args, const char *), -1,
					  SQLITE_STATIC);
		} else if (types[i - 1] == 'b') {
			struct str bytes = va_arg(args, struct str);

			sqlite3_bind_blob64(statement, i, bytes.ptr, bytes.len, SQLITE_STATIC);
		} else {
			sqlite3_bind_int64(statement, i,
					   types[i - 1] == 'i' ? va_arg(args, int)
							       : va_arg(args, int64_t));
		}
	}
	return (struct query){ix, statement};
}

struct query sql_query(struct index *ix, const char *sql, const char *types, ...)
{
	va_list args;

	va_start(args, types);
	struct query q = start(ix, sql, types, args);
	va_end(args);
	return q;
}

bool sql_next(struct query *q)
{
	int status = q->statement ? sqlite3_step(q->statement) : SQLITE_DONE;

	return index_note_status(q->ix, status) && status == SQLITE_ROW;
}

int64_t sql_run(struct index *ix, const char *sql, const char *types, ...)
{
	va_list args;

	va_start(args, types);
	struct query q = start(ix, sql, types, args);
	va_end(args);

	int64_t first = sql_next(&q) ? sql_int(&q, 0) : 0;
	sqlite3_reset(q.statement);
	return first;
}

int64_t sql_int(const struct query *q, int column)
{
	return sqlite3_column_int64(q->statement, column);
}

double sql_real(const struct query *q, int column)
{
	return sqlite3_column_double(q->statement, column);
}

struct str sql_bytes(const struct query *q, int column)
{
	const char *bytes = sqlite3_column_blob(q->statement, column);

	return (struct str){bytes, (size_t)sqlite3_column_bytes(q->statement, column)};
}

const char *sql_text(const struct query *q, int column, struct arena *a)
{
	return sqlite3_column_type(q->statement, column) == SQLITE_NULL
		       ? NULL
		       : str_dup(a, sql_bytes(q, column));
}

struct str fields_pack(struct arena *a, const char *const *fields, size_t count)
{
	struct buf packed = {a};

	for (size_t i = 0; i < count; i++) {
		buf_puts(&packed, fields[i]);
		buf_putc(&packed, '\0');
	}
	return buf_str(&packed);
}

void fields_unpack(struct arena *a, struct str packed, const char **fields, size_t count)
{
	const char *next = str_dup(a, packed);
	const char *end = next + packed.len;

	for (size_t i = 0; i < count; i++) {
		fields[i] = next < end && *next ? next : NULL;
		next += next < end ? strlen(next) + 1 : 0;
	}
}
