/* Which tasks and notes a push sends, and how each reads on GitHub. */
#pragma once

#include "github/issues.h"
#include "store/note_query.h"
#include "store/task_query.h"

enum posting_kind {
	POSTING_TASK,
	POSTING_DECISION,
	POSTING_FINDING,
	POSTING_COMMENT, /* a finding, on its task's issue */
};

extern const char *const posting_kind_names[];

struct posting {
	enum posting_kind kind;
	const char *name;		 /* a task's ref, or a note's id */
	const struct task *task;	 /* itself, or that which a comment is about */
	const struct note_summary *note; /* NULL for a task */
	struct issue_draft draft;
	strv former_markers; /* without its project, and of the notes that were merged into it */
	bool is_finished;    /* so its issue is closed */
	int mapped;	     /* the issue that its file names, or 0 */

	/* What the push made of it. */
	const char *sealed_marker; /* NULL until it is needed */
	struct issue *issue;
	const char *action; /* NULL if there was nothing to do */
};

typedef VEC(struct posting) posting_list;

struct push_choice {
	strv refs;   /* empty for the whole project */
	int since_s; /* or 0 */
	bool findings_as_issues, with_tasks;
};

struct postings {
	posting_list list; /* tasks first */
	int withheld_contexts, withheld_findings, withheld_decisions;
};

/* Leaves out, and counts, what the outlet does not show. */
bool postings_gather(const struct outlet *o, const struct push_choice *choice,
		     struct postings *postings, struct err *e);
/* Stores each issue that is not yet in its task's or note's file, in one transaction. */
bool postings_save_mappings(struct workspace *ws, const struct link *link, const posting_list *list,
			    struct err *e);

#define STATUS_LABEL "status:"
#define DONE_LABEL STATUS_LABEL "done"
/* Whether dacli keeps such labels up to date. All others are people's. */
bool label_is_managed(const char *label);
