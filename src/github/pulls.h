/* Pull requests, by the name of their branch. All that they hold is copied into the arena. */
#pragma once

#include "github/outlet.h"

/* Of several checks, the highest speaks for all. */
enum check_state {
	CHECK_ABSENT,
	CHECK_PASSED,
	CHECK_STOPPED, /* cancelled, or waiting for a person: no fault of the change */
	CHECK_PENDING,
	CHECK_FAILED,
};

extern const char *const check_state_names[];

/* A check run or a commit status. */
struct pull_check {
	const char *name;
	const char *description; /* of a status, or NULL */
	long long id, app;	 /* 0 for a status */
	enum check_state state;
	bool is_job; /* of GitHub Actions, so it has a log */
};

enum pull_state {
	PULL_OPEN,
	PULL_CLOSED,
	PULL_MERGED,
};

extern const char *const pull_state_names[];

struct pull {
	int number;
	enum pull_state state;
	const char *node_id, *url, *body;
	const char *head, *base;
	const char *head_commit;
	const char *merge_commit; /* NULL until it is merged */
	bool is_draft, auto_merges;
	const char *merge_state;       /* GitHub's word, such as CLEAN, BLOCKED, BEHIND or DIRTY */
	const char *review;	       /* APPROVED, CHANGES_REQUESTED, REVIEW_REQUIRED or NULL */
	VEC(struct pull_check) checks; /* of head_commit: the latest run of each */
	const char *running;	       /* a workflow that has not ended, or NULL */
	bool presumes_retry; /* a job that did not pass is left out, for a later one of its name */
};

/*
 * Maps each branch to its open pull request, or else its newest, or nothing. Those from forks do
 * not count. One request serves 25 branches, however many pull requests the repository has.
 */
bool pulls_find(struct gh *gh, const struct link *link, const strv *branches, struct map *pulls,
		struct err *e);
/* *pull is NULL if there is none. */
bool pull_find(struct gh *gh, const struct link *link, const char *branch, const struct pull **pull,
	       struct err *e);

/* Whether any open one has `branch` as its base. Deleting the branch would close it. */
bool pulls_exist_into(struct gh *gh, const struct link *link, const char *branch, bool *exist,
		      struct err *e);

/* GitHub works out whether an open one may be merged only after it has been asked. */
bool pull_is_unsettled(const struct pull *pull);
/* For a merge: replaces *pull with what it is now, once that is settled. */
bool pull_reread(struct gh *gh, const struct link *link, const struct pull **pull, struct err *e);

struct pull_draft {
	const char *head, *base, *head_commit;
	const char *title, *body;
	const char *about; /* an id, for the marker */
	int closes;	   /* an issue, or 0 */
	bool is_draft, internal;
};

enum merge_method {
	MERGE_SQUASH,
	MERGE_COMMIT,
};

struct pull_merge {
	const char *head_commit; /* GitHub refuses if that is no longer the head */
	enum merge_method method;
	const char *title, *message; /* NULL for GitHub's own */
};

/* After a lost reply, these two look at what happened. In a dry run they leave *pull alone. */
bool pull_create(struct outlet *o, const struct pull_draft *draft, const struct pull **pull,
		 struct err *e);
/* ERR_REFUSED if GitHub will not. */
bool pull_merge(struct outlet *o, const struct pull_merge *merge, const struct pull **pull,
		struct err *e);
bool pull_enable_auto_merge(struct outlet *o, const struct pull_merge *merge,
			    const struct pull *pull, struct err *e);
/* Whether that was refused because GitHub defers no merge that its rules would allow now. */
bool pull_was_not_held(const struct err *refusal);
/* Renews a description that dacli wrote, unless anyone has edited it. */
bool pull_refresh(struct outlet *o, const struct pull_draft *draft, const struct pull *pull,
		  struct err *e);

struct pull_review {
	const char *event; /* APPROVE, REQUEST_CHANGES or COMMENT */
	const char *body;
	bool internal;
};

/* The same words on the same head are posted once, unless a verdict no longer stands. */
bool pull_review(struct outlet *o, const struct pull_review *review, const struct pull *pull,
		 bool *is_new, struct err *e);
