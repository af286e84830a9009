/* Listing tasks, from the index. A NULL project means all of them. */
#pragma once

#include "store/task.h"

#define TASK_IN(status) (1U << (status))
enum {
	TASK_UNFINISHED = TASK_IN(TASK_OPEN) | TASK_IN(TASK_ACTIVE) | TASK_IN(TASK_BLOCKED),
	TASK_ANY = TASK_UNFINISHED | TASK_IN(TASK_DONE),
};

struct task_facts {
	struct estimate estimate;
	double hours_per_point; /* from its claim to its completion */
	int ticked, criteria;
	bool sized;
	bool timed;	  /* it has hours_per_point */
	bool needed_help; /* a person had to unblock, approve, take over or reopen it */
	bool broken;	  /* it cannot be parsed, or its name has no number */
	bool lacks_id, lacks_title;
	bool has_lineage;
};

/* What is known of a task without reading its file. The texts after `title` may be NULL. */
struct task_summary {
	struct task_file file;
	const char *id, *title;
	const char *owner, *priority;
	const char *kind;	/* task_kind */
	const char *parent;	/* a ref */
	const char *depends_on; /* one spelling to a line */
	const char *claimant;	/* the last in its log */
	const char *completed;	/* the time of its last completion */
	struct task_facts facts;
	struct str memo; /* only from task_summaries_with_memos */
	bool shadowed;	 /* a later folder holds the same id, and that file is the task */
};

typedef VEC(struct task_summary) task_summary_list;
typedef VEC(struct task) task_list;

struct task_summary task_summarize(const struct task *t);

/* Those whose TASK_IN bit is in `statuses`, by project and seq. Reports a broken one instead. */
bool task_summaries(const struct workspace *ws, const char *project, unsigned statuses,
		    task_summary_list *summaries, struct err *e);
/*
 * task_summaries, each with what `make` gives for its file. The index keeps that until the file
 * changes, and has room for one: every caller passes the same function.
 */
typedef struct str memo_maker(const struct task *t);
bool task_summaries_with_memos(const struct workspace *ws, const char *project, unsigned statuses,
			       memo_maker *make, task_summary_list *summaries, struct err *e);
/*
 * Those in which the engine has left a stage. It looks only at the active ones' files, so the rest
 * are as fresh as the last task_counts.
 */
bool task_summaries_staged(const struct workspace *ws, task_summary_list *summaries, struct err *e);
/* Every task file, the broken and the shadowed too, and with no warning. */
bool task_census(const struct workspace *ws, task_summary_list *summaries, struct err *e);
/* Whether task_summaries would give this one of the census. Reports it if it is broken. */
bool task_is_listed(const struct workspace *ws, const struct task_summary *summary);
/* Why a summary is broken: the file, the line and the remedy. */
const char *task_problem(const struct workspace *ws, const struct task_summary *summary);
/* task_summaries, with each file read. */
bool task_load_all(const struct workspace *ws, const char *project, unsigned statuses,
		   task_list *tasks, struct err *e);

bool task_counts(const struct workspace *ws, const char *project, int counts[TASK_STATUS_COUNT],
		 struct err *e);
/*
 * The hours_per_point of every done task that has one. Like the counts, it costs no look at each
 * done task, so an edit made in place shows once another query has seen it.
 */
bool task_paces(const struct workspace *ws, number_list *paces, struct err *e);
/* 0 when the status folders are empty. */
bool task_highest_seq(const struct workspace *ws, const char *project, int *seq, struct err *e);
