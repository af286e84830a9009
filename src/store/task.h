/* One task: projects/<project>/tasks/<status>/NNN-<slug>.md. */
#pragma once

#include "store/txn.h"

enum task_status {
	TASK_OPEN,
	TASK_ACTIVE,
	TASK_BLOCKED,
	TASK_DONE,
	TASK_STATUS_COUNT,
};

extern const char *const task_status_names[];
/* In order of urgency. */
extern const char *const task_priority_names[];

/* The keys in which the engine keeps its progress: see flow/stage.h. */
#define STAGE_KEY "work_stage"
#define TURNS_KEY "work_turns"
/* The commit of the task's branch that waits for approval, and the one that has it. */
#define HELD_KEY "held_commit"
#define APPROVED_KEY "approved_commit"
/* Where a held branch was to be merged, if that was by hand. */
#define HELD_INTO_KEY "held_into"
/* The commit of the task's branch that was accepted. No other may be merged. */
#define ACCEPTED_KEY "accepted_commit"
/* The commit that passed the checks, until it has landed. */
#define VERIFIED_KEY "verified_commit"
/* The runtime or role that must approve what lands, and its approval: see land/signoff.h. */
#define REVIEWER_KEY "required_review"
#define SIGNOFF_KEY "passed_review"
/* The id of a race of attempts that is not over, and the branch of the attempt that was chosen. */
#define RACE_KEY "race"
#define CHOSEN_KEY "chosen_attempt"
/* "pr" once it is bound for a pull request; that one's number; and the tip that it merged. */
#define LANDS_BY_KEY "lands_by"
#define PULL_KEY "pull_request"
#define PULL_MERGED_KEY "pull_request_merged"
/* A check that `work --verify` added to a task which has its own. */
#define EXTRA_CHECK_KEY "also_verify"
/* The claims of the latest `worktree reclaim`, which its branch has beside the task's own. */
#define RECLAIMED_KEY "reclaimed_claims"

/* What a task's path says about it. */
struct task_file {
	const char *project;
	enum task_status status;
	int seq;
	const char *name; /* NNN-slug */
	const char *slug;
};

struct task_file task_file_copy(struct arena *a, const struct task_file *file);

struct task {
	struct task_file file;
	const char *id;
	const char *title;
	struct doc doc;
	strv *held_log; /* while set, log entries gather here, so that many cost one edit */
};

/* Fills in seq, name and slug. False if `name` does not start with a number. */
bool task_file_parse(const char *name, struct task_file *file);
/* Relative to .dacli. */
const char *task_file_path(struct arena *a, const struct task_file *file);

/* Gives a task, whose `file` is set, its document. */
void task_adopt(struct task *t, struct doc d);
/* Follows a task that has moved to another status since `file` was seen. */
bool task_load(const struct workspace *ws, const struct task_file *file, struct task *t,
	       struct err *e);
/* Begins a transaction and reads the task again, as it is under the lock. */
bool task_begin(struct workspace *ws, struct txn *txn, struct task *t, struct err *e);
/* Stages the task in the folder of t->file.status, and its removal from any other. */
void task_save(struct txn *txn, const struct task *t);
/* Stages its removal, and the tombstone that keeps its number taken. */
void task_bury(struct txn *txn, const struct task *t);

/* <project>/<seq>: the shortest ref that no other project's task can share. */
const char *task_ref(const struct task *t);
const char *task_file_ref(struct arena *a, const struct task_file *file);
const char *task_owner(const struct task *t);
/* A milestone, whose children do the work: see plan/aggregate.h. */
bool task_is_milestone(const struct task *t);
/* One of task_priority_names, however it was typed; or any other value as it is; or NULL. */
const char *task_priority(const struct task *t);
/* Whether it starts the log or the evidence, which dacli writes. */
bool heading_is_record(const struct heading *heading);
bool heading_is_acceptance(const struct heading *heading);
/* What it says below its title, without the log and the evidence. */
const char *task_description(const struct task *t);
/* The boxes of every Acceptance section, in order. */
checkbox_list task_criteria(const struct task *t);
size_t criteria_ticked(const checkbox_list *criteria);

struct estimate {
	double optimistic, probable, pessimistic;
};

/* False when the task has none, or not three numbers in order. */
bool task_estimate(const struct task *t, struct estimate *estimate);
double estimate_expected(const struct estimate *estimate);

/* Makes the boxes of `criteria` as they are marked. The list must come from the current text. */
void task_tick(struct task *t, const checkbox_list *criteria);
void task_append_criteria(struct task *t, const char *const *texts);
/* Also clears its box: what was true of the old words may not be of the new. */
void task_reword_criterion(struct task *t, const struct checkbox *criterion, const char *text);
/* Removes its own line, and leaves whatever is nested below it. */
void task_drop_criterion(struct task *t, const struct checkbox *criterion);

/* What follows the bullet and the time; or all of a line that has less. */
const char *log_line_split(const char *line, struct str *time);
/* The lines of the log, oldest first, without their bullets and times. */
strv task_log_entries(const struct task *t);
/* Adds one line to the log, whatever the arguments hold. */
void task_log(struct task *t, const char *format, ...) PRINTF(2, 3);
/* Adds a line for each entry, in one edit. */
void task_log_lines(struct task *t, const strv *entries);
