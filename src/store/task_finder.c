#include "store/task_finder.h"

#include "store/task_index.h"
#include "store/task_ref.h"

struct found {
	struct task_file file; /* first, so that one leads to the other */
	struct task task;
};

typedef VEC(const struct task_file *) match_list;

struct task_finder task_finder_for(const struct workspace *ws)
{
	return (struct task_finder){ws, {ws->arena}};
}

static const struct task_file *intern(struct task_finder *finder, const struct query *q)
{
	struct arena *a = finder->ws->arena;
	struct task_file file = {str_dup(a, sql_bytes(q, 1)),
				 (enum task_status)(sql_int(q, 2) & 3)};

	task_file_parse(str_dup(a, sql_bytes(q, 3)), &file);

	const char *path = task_file_path(a, &file);
	struct found *found = map_get(&finder->found, path);
	if (!found) {
		found = arena_new(a, struct found);
		found->file = file;
		map_put(&finder->found, path, found);
	}
	return &found->file;
}

#define SELECT_MATCHES "SELECT row,project,status,name," SHADOWED " FROM task WHERE +seq>=0 AND "

/* Returns whether the answer rests on something that an edit in place could have changed. */
static bool select_matches(struct task_finder *finder, struct index *ix, const char *key,
			   match_list *matches)
{
	struct task_file named;
	struct query q;
	bool by_id = false;
	bool doubtful = false;

	*matches = (match_list){0};
	if (key[0] == '#' && task_file_parse(key + 1, &named) && !*named.slug) {
		q = sql_query(ix, SELECT_MATCHES "seq=?", "i", named.seq);
	} else if (task_file_parse(key, &named)) {
		q = sql_query(ix, SELECT_MATCHES "(seq=?1 AND name=?2 OR slug=?2)", "it", named.seq,
			      key);
	} else {
		by_id = str_after(key, "t-");
		q = sql_query(ix, SELECT_MATCHES "(id=?1 OR slug=?1)", "t", key);
	}
	while (sql_next(&q)) {
		doubtful |=
			!finder->saw_edits &&
			(sql_int(&q, 4) || (by_id && !index_row_is_current(ix, sql_int(&q, 0))));
		if (!sql_int(&q, 4))
			vec_push(finder->ws->arena, matches, intern(finder, &q));
	}
	return !finder->saw_edits && (doubtful || (by_id && !matches->len));
}

static match_list only_in(struct arena *a, const match_list *matches, const char *project)
{
	match_list kept = {0};

	for (size_t i = 0; i < matches->len; i++)
		if (str_equal(matches->items[i]->project, project))
			vec_push(a, &kept, matches->items[i]);
	return kept;
}

static match_list matches_of(struct task_finder *finder, struct index *ix, const char *ref,
			     const char *home)
{
	struct arena *a = finder->ws->arena;
	struct task_key key = task_key_of(a, ref);
	match_list matches;

	if (finder->checked != index_epoch(ix)) {
		task_shelves_refresh(ix, finder->ws, NULL, 0);
		finder->checked = index_epoch(ix);
		finder->saw_edits = false;
	}
	if (select_matches(finder, ix, key.text, &matches)) {
		task_shelves_refresh(ix, finder->ws, NULL, TASK_ANY);
		finder->saw_edits = true;
		select_matches(finder, ix, key.text, &matches);
	}

	match_list near = only_in(a, &matches, str_or(key.project, home));
	return key.project || near.len ? near : matches;
}

bool task_finder_find_all(struct task_finder *finder, struct task_lookup *lookups, size_t count,
			  struct err *e)
{
	struct index *ix = task_index(finder->ws);

	while (count && index_attempt(ix)) {
		auto_arena struct arena scratch = {0};
		struct map latest = {&scratch}; /* the last lookup of each ref */

		for (struct task_lookup *lookup = lookups; lookup < lookups + count; lookup++) {
			const struct task_lookup *same = map_get(&latest, lookup->ref);

			if (same && str_equal(same->home, lookup->home)) {
				lookup->file = same->file;
				continue;
			}

			match_list matches = matches_of(finder, ix, lookup->ref, lookup->home);

			lookup->file = matches.len == 1 ? matches.items[0] : NULL;
			map_put(&latest, lookup->ref, lookup);
		}
	}
	return !count || index_result(ix, e);
}

/* Only those that start alike, which bounds the cost of a miss. A number is never a slug. */
static strv similar_slugs(struct index *ix, struct arena *a, const char *ref)
{
	const char *start = str_format(a, "%.2s", ref);
	strv slugs = {0};

	for (struct query q = sql_query(ix,
					"SELECT slug FROM task WHERE slug>=?1 AND slug<?1||'~' "
					"AND slug<>?2 ORDER BY slug LIMIT 500",
					"tt", start, ref);
	     sql_next(&q);)
		strv_push(a, &slugs, str_dup(a, sql_bytes(&q, 0)));
	return slugs;
}

bool task_finder_find(struct task_finder *finder, const char *ref, const char *home,
		      const struct task_file **file, struct err *e)
{
	struct index *ix = task_index(finder->ws);
	struct arena *a = finder->ws->arena;
	match_list matches = {0};
	strv names = {0};

	while (index_attempt(ix)) {
		matches = matches_of(finder, ix, ref, home);
		names = matches.len ? (strv){0} : similar_slugs(ix, a, ref);
	}
	if (!index_result(ix, e))
		return false;
	if (matches.len == 1) {
		*file = matches.items[0];
		return true;
	}
	if (!matches.len) {
		err_unknown(e, "task", ref, &names, "see `dacli task list`");
		return false;
	}
	for (size_t i = 0; i < matches.len; i++)
		strv_push(
			a, &names,
			str_format(a, "%s/%s", matches.items[i]->project, matches.items[i]->name));
	strv_sort(&names);
	return err_set(e, ERR_FAILED, "'%s' names several tasks; give one of %s", ref,
		       strv_summary(a, &names));
}

bool task_finder_load(struct task_finder *finder, const struct task_file *file, struct task **t,
		      struct err *e)
{
	*t = &((struct found *)file)->task;
	return (*t)->id || task_load(finder->ws, file, *t, e);
}

struct task *task_finder_get(struct task_finder *finder, const char *ref)
{
	struct task_lookup lookup = {ref};
	struct err unusable;
	struct task *t = NULL;

	return ref && task_finder_find_all(finder, &lookup, 1, &unusable) && lookup.file &&
			       task_finder_load(finder, lookup.file, &t, &unusable)
		       ? t
		       : NULL;
}

bool task_find(const struct workspace *ws, const char *ref, const char *home, struct task *t,
	       struct err *e)
{
	struct task_finder finder = task_finder_for(ws);
	const struct task_file *file = NULL;

	return task_finder_find(&finder, ref, home, &file, e) && task_load(ws, file, t, e);
}
