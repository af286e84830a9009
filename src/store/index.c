/* Opening an index, and recovering from whatever is wrong with it. */
#include <fcntl.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/stamp.h"
#include "store/index_private.h"
#include "store/tokenizer.h"

enum {
	BUSY_TIMEOUT_MS = 10 * 1000,
	MAX_FAILURES_ON_DISK = 4,
};

static const char SHARED_SCHEMA[] =
	"CREATE TABLE shelf(id INTEGER PRIMARY KEY, path, stamp, listing);"
	"CREATE INDEX shelves ON shelf(path, stamp);"
	"CREATE TABLE file(row INTEGER PRIMARY KEY, shelf, name, stamp);";

struct index *index_of(const struct workspace *ws, const struct collection *collection)
{
	struct index_set *set = ws->indexes;
	struct index *ix = set->first;

	while (ix && (ix->collection != collection || !str_equal(ix->ws.dir, ws->dir)))
		ix = ix->next;
	if (!ix) {
		ix = arena_new(set->arena, struct index);
		*ix = (struct index){collection, *ws, set->first, .mentioned = {set->arena}};
		ix->ws.arena = set->arena;
		set->first = ix;
	}
	ix->ws.exists = ws->exists;
	return ix;
}

bool index_note_status(struct index *ix, int status)
{
	if (!ix->status && status != SQLITE_ROW && status != SQLITE_DONE)
		ix->status = status;
	return !ix->status && !ix->has_error;
}

void index_fail(struct index *ix, const struct err *e)
{
	if (!ix->has_error)
		ix->error = *e;
	ix->has_error = true;
}

static void close_database(struct index *ix)
{
	for (size_t i = 0; i < ix->statements.cap; i++)
		sqlite3_finalize(ix->statements.entries[i].value);
	sqlite3_close(ix->db);
	ix->db = NULL;
	arena_free(&ix->connection);
	ix->statements = (struct map){0};
}

void indexes_close(const struct workspace *ws)
{
	for (struct index *ix = ws && ws->indexes ? ws->indexes->first : NULL; ix; ix = ix->next)
		close_database(ix);
}

static const char *file_of(struct index *ix)
{
	const struct workspace ws = workspace_in(&ix->ws, &ix->connection);

	return workspace_path(&ws, "build/%s.db", ix->collection->name);
}

static int open_file(struct index *ix, bool writes, sqlite3 **db)
{
	struct arena *a = &ix->connection;
	const char *path = file_of(ix);
	const char *folder = path_dir(a, path);
	int flags = SQLITE_OPEN_NOMUTEX | (writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
	struct err unwritable;

	/* A clone can bring links, and what one leads to would be wiped as a damaged index. */
	if (fs_readlink(a, path) || fs_readlink(a, folder))
		return SQLITE_CANTOPEN;
	if (writes && !fs_exists(path)) {
		if (!fs_write(path_join(a, folder, ".gitignore"), str_of("*\n"), 0666, &unwritable))
			return SQLITE_CANTOPEN;
		flags |= SQLITE_OPEN_CREATE;
	}
	return sqlite3_open_v2(path, db, flags, NULL);
}

/* If this fails the index stays empty, which only costs time. */
static void copy_file(struct index *ix)
{
	sqlite3_backup *backup = NULL;
	sqlite3 *file = NULL;

	if (open_file(ix, false, &file) == SQLITE_OK)
		backup = sqlite3_backup_init(ix->db, "main", file, "main");
	if (backup)
		sqlite3_backup_step(backup, -1);
	sqlite3_backup_finish(backup);
	sqlite3_close(file);
}

/* SQLite's pools repay a long-lived process. A command would only fault their pages in. */
static void configure_sqlite(void)
{
	static bool configured;

	if (configured)
		return;
	configured = true;
	sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0);
	sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
}

static void open_database(struct index *ix)
{
	configure_sqlite();
	ix->statements = ix->swept = (struct map){&ix->connection};
	ix->opened++;
	if (!index_note_status(ix, ix->place != INDEX_ON_DISK || !ix->ws.exists
					   ? sqlite3_open(":memory:", &ix->db)
					   : open_file(ix, !ix->ws.dry_run, &ix->db)))
		return;
	if (ix->place == INDEX_COPIED)
		copy_file(ix);
	sqlite3_busy_timeout(ix->db, BUSY_TIMEOUT_MS);
	if (ix->collection->has_full_text)
		index_note_status(ix, tokenizer_register(ix->db));
	/* A small cache reuses its pages, where a large one faults in new ones for each scan. */
	index_note_status(ix, sqlite3_exec(ix->db, "PRAGMA synchronous=OFF;PRAGMA cache_size=64",
					   NULL, NULL, NULL));
}

static int own_version;

/*
 * An index belongs to one build of dacli, which may read files differently from the last, and to
 * one boot, because writes are not synced and a power cut can tear one.
 */
void indexes_share_with(const char *program)
{
	auto_close int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
	uint64_t build = stamp_of(AT_FDCWD, program, INT64_MAX);
	char boot[36] = "";

	fd_read_exact(fd, boot, sizeof(boot));
	own_version = (int)(hash_bytes(build, boot, sizeof(boot)) >> 33) | 1;
}

static int expected_version(void)
{
	if (!own_version)
		indexes_share_with("/proc/self/exe");
	return own_version;
}

static void begin(struct index *ix)
{
	ix->status = SQLITE_OK;
	if (!ix->db)
		open_database(ix);
	/* Most attempts only read. One that lost a race to write takes the lock first. */
	sql_run(ix, ix->failures ? "BEGIN IMMEDIATE" : "BEGIN", "");

	int64_t version = sql_run(ix, "PRAGMA user_version", "");
	if (ix->status || version == expected_version())
		return;

	const char *setup = str_format(ix->ws.arena, "%s%s;PRAGMA user_version=%d", SHARED_SCHEMA,
				       ix->collection->schema, expected_version());
	index_note_status(ix,
			  version ? SQLITE_SCHEMA : sqlite3_exec(ix->db, setup, NULL, NULL, NULL));
}

/*
 * In place and under SQLite's locks where it can be. A file that another process has open must not
 * be deleted: its successor would share the name of its journal.
 */
static void wipe(struct index *ix)
{
	int status = open_file(ix, true, &ix->db);
	struct err kept;

	if (status == SQLITE_OK) {
		sqlite3_db_config(ix->db, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
		status = sqlite3_exec(ix->db, "VACUUM", NULL, NULL, NULL);
	}
	if (status != SQLITE_OK && status != SQLITE_BUSY)
		fs_remove_tree(file_of(ix), &kept);
	close_database(ix);
}

static void recover(struct index *ix)
{
	int status = ix->status & 0xff;
	bool damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB ||
		       status == SQLITE_SCHEMA || status == SQLITE_ERROR ||
		       status == SQLITE_CONSTRAINT;

	close_database(ix);
	ix->failures++;
	if (ix->place == INDEX_ON_DISK && status == SQLITE_READONLY) {
		ix->place = INDEX_COPIED;
		return;
	}

	bool may_mend = ix->place == INDEX_ON_DISK && !ix->ws.dry_run;

	if (may_mend && damaged)
		wipe(ix);
	if (!may_mend || ix->failures >= MAX_FAILURES_ON_DISK ||
	    (!damaged && (status != SQLITE_BUSY || ix->failures > 1)))
		ix->place = INDEX_AFRESH;
}

static void finish(struct index *ix)
{
	/* A statement that was left part-way would hold its lock. */
	for (size_t i = 0; i < ix->statements.cap; i++)
		sqlite3_reset(ix->statements.entries[i].value);
	sql_run(ix, "COMMIT", "");
	if (ix->has_error)
		close_database(ix);
}

bool index_attempt(struct index *ix)
{
	if (!ix->attempting) {
		ix->failures = 0;
		ix->has_error = false;
	} else {
		finish(ix);
		if (ix->status && ix->place == INDEX_AFRESH && !ix->has_error) {
			err_set(&ix->error, ERR_FAILED,
				"cannot index %s: %s; it is safe to delete .dacli/build and try "
				"again",
				ix->collection->name, sqlite3_errstr(ix->status));
			ix->has_error = true;
			close_database(ix);
		}
		ix->attempting = false;
		if (!ix->status || ix->has_error)
			return false;
		recover(ix);
	}
	ix->attempting = true;
	begin(ix);
	return true;
}

bool index_result(struct index *ix, struct err *e)
{
	if (ix->has_error)
		*e = ix->error;
	return !ix->has_error;
}

uint64_t index_epoch(const struct index *ix)
{
	unsigned version = 0;

	if (ix->db)
		sqlite3_file_control(ix->db, "main", SQLITE_FCNTL_DATA_VERSION, &version);
	return (uint64_t)ix->opened << 32 | version;
}

bool index_needs_refresh(struct index *ix)
{
	const struct index_set *set = ix->ws.indexes;
	bool is_current = set->in_transaction && ix->refreshed_in == set->transactions &&
			  ix->refreshed_at == index_epoch(ix);

	ix->refreshed_in = set->transactions;
	ix->refreshed_at = index_epoch(ix);
	return !is_current;
}

bool index_first_mention(struct index *ix, const char *key)
{
	if (map_get(&ix->mentioned, key))
		return false;
	map_put(&ix->mentioned, str_dup(ix->ws.arena, str_of(key)), ix);
	return true;
}
