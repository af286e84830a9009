/* Keeping an index true to the files, by the least work that can tell. */
#include <errno.h>
#include <fcntl.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/stamp.h"
#include "store/index_private.h"

/* A shelf's listing is one blob of these, sorted by name, each followed by its name and a NUL. */
struct listed {
	int64_t row;
	uint64_t stamp;
};

struct file {
	const char *name; /* with .md */
	struct listed listed;
};

typedef VEC(struct file) file_list;

struct known_shelf {
	int64_t id;
	uint64_t stamp;
	bool wanted;
};

struct scan {
	struct index *ix;
	struct arena *arena;
	const struct shelf *shelf;
	const char *dir;
	struct known_shelf known;
	int fd;
	int64_t began; /* see base/stamp.h */
};

static file_list read_listing(const struct scan *scan)
{
	struct query q =
		sql_query(scan->ix, "SELECT listing FROM shelf WHERE id=?", "l", scan->known.id);
	struct str blob = sql_next(&q) ? sql_bytes(&q, 0) : str_of("");
	const char *at = str_dup(scan->arena, blob);
	file_list files = {0};

	for (const char *end = at + blob.len; end - at > (ptrdiff_t)sizeof(struct listed);) {
		struct file file = {at + sizeof(struct listed)};

		memcpy(&file.listed, at, sizeof(file.listed));
		vec_push(scan->arena, &files, file);
		at = file.name + strlen(file.name) + 1;
	}
	return files;
}

static void forget(struct index *ix, int64_t row)
{
	sql_run(ix, "DELETE FROM file WHERE row=?", "l", row);
	for (const char *const *removal = ix->collection->removals; *removal; removal++)
		sql_run(ix, *removal, "l", row);
}

/*
 * The stamp was taken first, so a change during the read shows as another change. False if another
 * command has moved the file since.
 */
static bool learn(const struct scan *scan, struct file *file)
{
	auto_arena struct arena scratch = {0};
	auto_close int fd = openat(scan->fd, file->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct workspace ws = scan->ix->ws;
	struct index_entry entry = {&ws, scan->shelf};
	struct err problem;
	struct str text;
	struct doc d;

	if (fd < 0 && errno == ENOENT)
		return false;
	ws.arena = &scratch;
	entry.name = path_stem(&scratch, file->name);
	if (!fd_read_file(&scratch, fd, file->name, DOC_MAX_BYTES, &text, &problem))
		file->listed.stamp =
			STAMP_UNTRUSTED; /* another user, or another moment, may succeed */
	else if ((scan->shelf->wraps ? doc_parse_wrapped : doc_parse)(&scratch, file->name, text,
								      &d, &problem))
		entry.doc = &d;
	sql_run(scan->ix, "INSERT INTO file(shelf,name,stamp) VALUES(?,?,?)", "ltl", scan->known.id,
		entry.name, (int64_t)file->listed.stamp);
	entry.row = file->listed.row = scan->ix->db ? sqlite3_last_insert_rowid(scan->ix->db) : 0;
	scan->ix->collection->add(scan->ix, &entry);
	return true;
}

static void write_listing(const struct scan *scan, uint64_t stamp, const file_list *files)
{
	struct buf blob = {scan->arena};

	vec_each (file, files) {
		buf_add(&blob, (struct str){(const char *)&file->listed, sizeof(file->listed)});
		buf_add(&blob, (struct str){file->name, strlen(file->name) + 1});
	}
	sql_run(scan->ix, "UPDATE shelf SET stamp=?, listing=? WHERE id=?", "lbl", (int64_t)stamp,
		buf_str(&blob), scan->known.id);
}

/* Walks the old and the new names together. Returns whether any row changed. */
static bool reconcile(const struct scan *scan, const file_list *before, const strv *names,
		      const uint64_t *stamps, file_list *after)
{
	bool changed = false;
	size_t old = 0;

	for (size_t new = 0;
	     (old < before->len || new < names->len) && index_note_status(scan->ix, SQLITE_OK);) {
		int order = old == before->len ? 1
			    : new == names->len
				    ? -1
				    : strcmp(before->items[old].name, names->items[new]);

		if (order == 0 && stamp_proves_same(before->items[old].listed.stamp, stamps[new])) {
			vec_push(scan->arena, after, before->items[old++]);
			new ++;
			continue;
		}
		if (order <= 0) {
			changed = true;
			forget(scan->ix, before->items[old++].listed.row);
			continue;
		}

		struct file file = {names->items[new], {.stamp = stamps[new]}};
		new ++;
		if (file.listed.stamp != STAMP_MISSING && learn(scan, &file)) {
			changed = true;
			vec_push(scan->arena, after, file);
		}
	}
	return changed;
}

static bool are_unchanged(const file_list *files, const uint64_t *stamps)
{
	for (size_t i = 0; i < files->len; i++)
		if (!stamp_proves_same(files->items[i].listed.stamp, stamps[i]))
			return false;
	return true;
}

static void scan_files(struct scan *scan, uint64_t stamp)
{
	bool same_names = stamp_proves_same(scan->known.stamp, stamp);
	auto_close int fd = open(scan->dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
	file_list before = read_listing(scan);
	file_list after = {0};
	strv names = {0};
	struct err e;

	scan->fd = fd;
	if (same_names) {
		vec_each (file, &before)
			strv_push(scan->arena, &names, file->name);
	} else if (!fs_list(scan->arena, scan->dir, ".md", &names, &e)) {
		index_fail(scan->ix, &e);
		return;
	}

	const uint64_t *stamps = stamps_of(scan->arena, fd, &names, scan->began);
	if (same_names && are_unchanged(&before, stamps))
		return;

	bool changed = reconcile(scan, &before, &names, stamps, &after);
	/* A dangling link's target can come back without changing this folder. */
	if (after.len < names.len)
		stamp = STAMP_UNTRUSTED;
	if (changed || stamp != scan->known.stamp)
		write_listing(scan, stamp, &after);
}

static bool must_sweep(struct index *ix, const struct shelf *shelf)
{
	if (!shelf->sees_edits || map_get(&ix->swept, shelf->path))
		return false;
	if (ix->ws.indexes->looks_once)
		map_put(&ix->swept, str_dup(&ix->connection, str_of(shelf->path)), ix);
	return true;
}

static void refresh_shelf(struct index *ix, const struct shelf *shelf,
			  const struct known_shelf *known, int64_t began)
{
	auto_arena struct arena scratch = {0};
	struct scan scan = {ix, &scratch, shelf, path_join(&scratch, ix->ws.dir, shelf->path),
			    .began = began};
	uint64_t stamp = stamp_of(AT_FDCWD, scan.dir, began);

	scan.known = known ? *known : (struct known_shelf){.stamp = STAMP_MISSING};
	if ((stamp == STAMP_MISSING || !must_sweep(ix, shelf)) &&
	    stamp_proves_same(scan.known.stamp, stamp))
		return;
	if (!known) {
		sql_run(ix, "INSERT INTO shelf(path) VALUES(?)", "t", shelf->path);
		scan.known.id = ix->db ? sqlite3_last_insert_rowid(ix->db) : 0;
	}
	scan_files(&scan, stamp);
}

static void drop_shelf(struct index *ix, struct arena *a, const struct known_shelf *known)
{
	file_list files = read_listing(&(struct scan){ix, a, .known = *known});

	vec_each (file, &files)
		forget(ix, file->listed.row);
	sql_run(ix, "DELETE FROM shelf WHERE id=?", "l", known->id);
}

void index_refresh(struct index *ix, const char *scope, const shelf_list *shelves)
{
	auto_arena struct arena scratch = {0};
	struct map known = {&scratch};
	int64_t began = stamp_clock();

	for (struct query q =
		     sql_query(ix, "SELECT path, id, stamp FROM shelf WHERE path>=? AND path<?",
			       "tt", scope, str_format(&scratch, "%s\xff", scope));
	     sql_next(&q);) {
		struct known_shelf *shelf = arena_new(&scratch, struct known_shelf);

		*shelf = (struct known_shelf){sql_int(&q, 1), (uint64_t)sql_int(&q, 2)};
		map_put(&known, str_dup(&scratch, sql_bytes(&q, 0)), shelf);
	}
	vec_each (shelf, shelves) {
		struct known_shelf *same = map_get(&known, shelf->path);

		if (same)
			same->wanted = true;
		if (index_note_status(ix, SQLITE_OK))
			refresh_shelf(ix, shelf, same, began);
	}
	for (size_t i = 0; i < known.cap; i++) {
		const struct known_shelf *shelf = known.entries[i].value;

		if (shelf && !shelf->wanted)
			drop_shelf(ix, &scratch, shelf);
	}
}

bool index_row_is_current(struct index *ix, int64_t row)
{
	auto_arena struct arena scratch = {0};
	struct query q = sql_query(
		ix,
		"SELECT path, name, file.stamp FROM file JOIN shelf ON shelf.id=shelf WHERE row=?",
		"l", row);

	if (!sql_next(&q))
		return false;

	const char *path = str_format(&scratch, "%s/%s/%s.md", ix->ws.dir,
				      sql_text(&q, 0, &scratch), sql_text(&q, 1, &scratch));
	return stamp_proves_same((uint64_t)sql_int(&q, 2), stamp_of(AT_FDCWD, path, stamp_clock()));
}
