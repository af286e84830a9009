/* The steps of a repair. Each edits the loaded tasks; nothing is staged for them until the end. */
#pragma once

#include "doctor/repair.h"
#include "git/repo.h"
#include "store/task.h"

struct patient {
	struct task task;
	struct task_file found; /* where it was */
	bool changed, dropped;
	strv events; /* those that mean it by a name that is no longer its alone */
};

typedef VEC(struct patient *) patient_list;

struct branch_move {
	const char *from, *to;
};

struct ward {
	struct workspace *ws;
	const struct actor *actor;
	struct txn *txn;
	struct repo *repo;     /* NULL outside a repository */
	patient_list patients; /* by project and number as found, then the oldest first */
	VEC(struct branch_move) moves;
	problem_list *fixed, *undecided;
};

bool patients_admit(struct ward *ward, struct err *e);
bool patient_is_renumbered(const struct patient *p);
/* <project>/NNN-slug, as it is now. */
const char *patient_name(const struct patient *p);
void patient_give_id(struct patient *p);

void copies_resolve(struct ward *ward);
bool references_follow(struct ward *ward, struct err *e);
bool branches_plan(struct ward *ward, struct err *e);
