/* Issues become tasks. Nothing here writes to GitHub, and all that it copies is tainted. */
#pragma once

#include "github/issues.h"
#include "store/agent.h"
#include "store/task.h"

enum adoption {
	ADOPTION_KNOWN,	 /* the task had this issue already */
	ADOPTION_LINKED, /* an unfinished task said the same, and no text was copied */
	ADOPTION_CREATED,
	ADOPTION_DOUBTFUL, /* the task may be the same work, so nothing was done */
};

struct adopted {
	const struct issue *issue;
	struct task *task;
	enum adoption how;
};

typedef VEC(struct adopted) adopted_list;

/* Fills in the task of each issue in the list, in one transaction. `force` has no doubts. */
bool issues_adopt(struct workspace *ws, const struct actor *actor, const struct link *link,
		  bool force, adopted_list *list, struct err *e);
/* The refusal for the doubtful ones, if there are any. */
bool adoptions_require_certain(struct arena *a, const struct link *link, const adopted_list *list,
			       struct err *e);
/* One issue that the user named. Refuses a doubt, and what no task can come of. */
bool issue_adopt(struct workspace *ws, const struct actor *actor, const struct link *link,
		 const struct issue *issue, struct task *t, enum adoption *how, struct err *e);
/* Why `github pull` passes over it, or NULL. */
const char *issue_why_not_work(const struct issue *issue);

/* The boxes under that heading, or with NULL an acceptance heading. Each is one inert line. */
strv issue_criteria(struct arena *a, const char *body, const char *section);
/* Whether issue_criteria reads below it. */
bool heading_holds_criteria(const struct heading *heading, const char *section);
