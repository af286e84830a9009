/* The groups of checks that make up a checkup. */
#pragma once

#include "doctor/checkup.h"
#include "store/lease.h"
#include "store/task_query.h"

struct exam {
	const struct workspace *ws;
	problem_list *problems;
	task_summary_list tasks; /* every file, by project and number */
	lease_list live;
};

#define complain(exam, ...) problem_add((exam)->ws->arena, (exam)->problems, __VA_ARGS__)

/* <project>/NNN-slug */
const char *exam_task_name(const struct exam *exam, const struct task_summary *t);

/* Whether it belongs to an agent that is not running. */
bool exam_is_orphaned(const struct exam *exam, const struct task_summary *t);

/* The part of check_files that is about exam->tasks. */
bool check_task_files(const struct exam *exam, struct err *e);
bool check_files(const struct exam *exam, struct err *e);
bool check_panels(const struct exam *exam, struct err *e);
bool check_process(const struct exam *exam, struct err *e);
bool check_roles(const struct exam *exam, struct err *e);
