#include "store/relevance.h"

#include <sys/param.h>

#include "base/path.h"
#include "store/note_index.h"
#include "store/task_ref.h"

/* Points. A full-text rank earns its own value, which is about 2 to 10 for each rare word. */
enum {
	FOR_SUBJECT = 1000,
	FOR_SAME_PATH = 120,
	FOR_SAME_NAME = 60, /* pager.c, where the other says src/pager.c */
	FOR_SAME_FOLDER = 30,
	FOR_RELATED_SUBJECT = 25,
	MOST_FOR_WORDS = 50,
	LEAST_THAT_COUNTS = 2,
};

/* These keep the cost of a brief the same however many notes match. */
enum {
	MAX_MATCHES = 200, /* of one path; a word in more notes than this says nothing */
	MAX_RAREST = 12,   /* many weak matches would add up to outweigh a telling one */
};

/* The columns after NOTE_COLUMNS that every query here yields. */
#define CANDIDATE_COLUMNS NOTE_COLUMNS ",note.rank"
#define BY_SEVERITY " ORDER BY note.rank,note.created DESC,note.name"

struct candidate {
	struct note_summary note;
	int rank;
	double points;
	bool is_answer; /* to a question about the task; without it an agent asks again */
};

struct contest {
	struct index *ix;
	struct arena *arena;
	const char *project;
	struct map by_row;
	VEC(struct candidate *) candidates;
};

static void award(struct contest *c, const struct query *q, double points)
{
	const char *row = str_dup(c->arena, sql_bytes(q, 0));
	struct candidate *candidate = map_get(&c->by_row, row);

	if (!candidate) {
		candidate = arena_new(c->arena, struct candidate);
		*candidate = (struct candidate){note_summary_of(q, c->arena), (int)sql_int(q, 4)};
		map_put(&c->by_row, row, candidate);
		vec_push(c->arena, &c->candidates, candidate);
	}
	candidate->points += points;
}

static void award_all(struct contest *c, struct query q, double points)
{
	while (sql_next(&q))
		award(c, &q, points);
}

static void award_subject(struct contest *c, const struct task *t, double points)
{
	const char *keys[TASK_KEY_COUNT];

	task_keys(c->arena, &t->file, t->id, keys);
	award_all(c,
		  sql_query(c->ix,
			    "SELECT " CANDIDATE_COLUMNS
			    " FROM note INDEXED BY by_subject WHERE subject IN(?,?,?,?) "
			    "AND coalesce(subject_project,?5)=?5",
			    "ttttt", keys[0], keys[1], keys[2], keys[3], t->file.project),
		  points);
}

/* A file that many notes name says less about each of them. */
static void award_mentions(struct contest *c, const char *condition, const char *path,
			   double points)
{
	const char *rows =
		str_format(c->arena, "SELECT DISTINCT row FROM mention WHERE %s", condition);
	int64_t count = sql_run(
		c->ix,
		str_format(c->arena, "SELECT count(*) FROM (%s LIMIT %d)", rows, MAX_MATCHES), "tt",
		path, path_base(path));
	const char *sql = str_format(c->arena,
				     "SELECT " CANDIDATE_COLUMNS
				     " FROM note WHERE row IN(%s)" BY_SEVERITY " LIMIT %d",
				     rows, MAX_MATCHES);

	if (count)
		award_all(c, sql_query(c->ix, sql, "tt", path, path_base(path)),
			  points * 20 / (double)(19 + count));
}

static void award_path(struct contest *c, const char *path)
{
	award_mentions(c, "path=?1", path, FOR_SAME_PATH);
	award_mentions(c, "base=?2 AND path<>?1 AND (path=base OR ?1=?2)", path, FOR_SAME_NAME);
	award_mentions(c, "path>?1||'/' AND path<?1||'0'", path,
		       FOR_SAME_FOLDER); /* '0' follows '/' */
}

struct word {
	const char *text;
	int64_t notes;
};

static int compare_rarity(const void *x, const void *y)
{
	const struct word *first = x;
	const struct word *second = y;

	return first->notes == second->notes
		       ? strcmp(first->text, second->text)
		       : (first->notes > second->notes) - (first->notes < second->notes);
}

static void award_words(struct contest *c, const strv *words)
{
	VEC(struct word) counted = {0};
	strv rare = {0};

	vec_each (word, words) {
		const char *query = full_text_query(c->arena, &(strv){word, 1}, "");
		int64_t notes =
			sql_run(c->ix, "SELECT count(*) FROM (SELECT 1 FROM text(?) LIMIT ?)", "ti",
				query, MAX_MATCHES);

		if (notes && notes < MAX_MATCHES)
			vec_push(c->arena, &counted, {*word, notes});
	}
	vec_sort(&counted, compare_rarity);
	for (size_t i = 0; i < counted.len && i < MAX_RAREST; i++)
		strv_push(c->arena, &rare, counted.items[i].text);
	if (!rare.len)
		return;
	for (struct query q = sql_query(
		     c->ix,
		     "SELECT " CANDIDATE_COLUMNS
		     ",-bm25(text,2,1) FROM text(?) CROSS JOIN note ON note.row=text.rowid",
		     "t", full_text_query(c->arena, &rare, " OR "));
	     sql_next(&q);)
		if (sql_real(&q, 5) >= LEAST_THAT_COUNTS)
			award(c, &q, MIN(sql_real(&q, 5), MOST_FOR_WORDS));
}

#define IS_OF_KIND " FROM note WHERE project=?1 AND kind=?2"
#define IS_LESSON                                                                                  \
	" FROM note INDEXED BY lessons WHERE scope='workspace' AND project<>?1 AND kind<>?2"

/* The worst and newest enter with no points, to fill whatever room the relevant leave. */
static void enter_defaults(struct contest *c, struct note_choice *choice)
{
	int kind = str_index(note_kind_names, str_or(choice->kind, "metric"));

	choice->available = (size_t)sql_run(
		c->ix, choice->kind ? "SELECT count(*)" IS_OF_KIND : "SELECT count(*)" IS_LESSON,
		"ti", c->project, kind);
	award_all(c,
		  sql_query(c->ix,
			    choice->kind
				    ? "SELECT " CANDIDATE_COLUMNS IS_OF_KIND BY_SEVERITY " LIMIT ?3"
				    : "SELECT " CANDIDATE_COLUMNS IS_LESSON BY_SEVERITY " LIMIT ?3",
			    "til", c->project, kind, (int64_t)choice->limit),
		  0);
}

static bool belongs(const struct contest *c, const struct note_choice *choice,
		    const struct note_summary *note)
{
	bool is_own = str_equal(note->project, c->project);

	if (choice->kind)
		return is_own && str_equal(note->kind, choice->kind);
	return !is_own && str_equal(note->scope, "workspace") && !str_equal(note->kind, "metric");
}

static int compare_candidates(const void *x, const void *y)
{
	const struct candidate *first = *(const struct candidate *const *)x;
	const struct candidate *second = *(const struct candidate *const *)y;
	int by_age = strcmp(str_or(second->note.created, ""), str_or(first->note.created, ""));

	if (first->is_answer != second->is_answer)
		return first->is_answer ? -1 : 1;
	if (first->is_answer && by_age)
		return by_age;
	/* Whole points only, so that a hair's difference in rank does not outweigh severity. */
	if ((long)first->points != (long)second->points)
		return first->points > second->points ? -1 : 1;
	if (first->rank != second->rank)
		return first->rank - second->rank;
	return by_age ? by_age : strcmp(first->note.name, second->note.name);
}

static void hold_contest(struct contest *c, const struct interest *interest,
			 struct note_choice *choices, size_t count)
{
	award_subject(c, interest->task, FOR_SUBJECT);
	vec_each (own, &c->candidates)
		(*own)->is_answer = str_after(str_or((*own)->note.title, ""), NOTE_ANSWER) != NULL;
	vec_each (t, interest->related)
		award_subject(c, t, FOR_RELATED_SUBJECT);
	vec_each (path, &interest->paths)
		award_path(c, *path);
	award_words(c, &interest->words);
	for (size_t i = 0; i < count; i++)
		enter_defaults(c, &choices[i]);

	vec_sort(&c->candidates, compare_candidates);
	for (struct note_choice *choice = choices; choice < choices + count; choice++) {
		choice->chosen = (note_summary_list){0};
		choice->answers = 0;
		for (size_t i = 0; i < c->candidates.len && choice->chosen.len < choice->limit;
		     i++) {
			const struct candidate *candidate = c->candidates.items[i];

			if (belongs(c, choice, &candidate->note)) {
				vec_push(c->arena, &choice->chosen, candidate->note);
				choice->answers += candidate->is_answer;
			}
		}
	}
}

bool notes_choose(const struct workspace *ws, const struct interest *interest,
		  struct note_choice *choices, size_t count, note_summary_list *marked,
		  struct err *e)
{
	struct index *ix = note_index(ws);

	while (index_attempt(ix)) {
		note_shelves_refresh(ix, ws, NULL);
		note_report_broken(ix, ws, NULL);
		hold_contest(
			&(struct contest){ix, ws->arena, interest->task->file.project, {ws->arena}},
			interest, choices, count);
		*marked = (note_summary_list){0};
		for (struct query q = sql_query(
			     ix,
			     "SELECT " NOTE_COLUMNS " FROM marked CROSS JOIN note USING(row) "
			     "WHERE project=? OR scope='workspace' ORDER BY 2,3,name",
			     "t", interest->task->file.project);
		     sql_next(&q);)
			vec_push(ws->arena, marked, note_summary_of(&q, ws->arena));
	}
	return index_result(ix, e);
}
