/* When the open and active tasks can start and finish, counted in points of Te. */
#pragma once

#include "plan/graph.h"
#include "plan/network.h"

struct schedule {
	struct graph graph;
	struct network network; /* parallel to the graph */
	strv unsized, cycle;	/* full names; with either, the times mean nothing */
};

struct scheduled_task {
	const struct node *node;
	double points, early_start, early_finish, slack;
	bool critical;
	int urgency,
		seq; /* set in an agenda, whose sort would otherwise visit each task many times */
};

typedef VEC(struct scheduled_task) scheduled_list;

/* Of `project`, or of all. A cycle or an unsized task is recorded, and is no failure here. */
bool schedule_build(const struct workspace *ws, const char *project, struct schedule *schedule,
		    struct err *e);
/* These two fail naming the tasks at fault. */
bool schedule_check_acyclic(const struct schedule *schedule, struct err *e);
bool schedule_check_sized(const struct schedule *schedule, struct err *e);
bool schedule_is_timed(const struct schedule *schedule);
double schedule_duration(const struct schedule *schedule);
/* Its times are 0 unless the schedule is timed. */
struct scheduled_task schedule_entry(const struct schedule *schedule, const struct node *node);

/* For sorting scheduled tasks. */
int schedule_compare_starts(const void *x, const void *y);

struct timetable {
	double duration;
	scheduled_list tasks; /* by early start */
};

/* Fails unless the schedule is timed. */
bool timetable_build(const struct workspace *ws, const char *project, struct timetable *timetable,
		     struct err *e);
