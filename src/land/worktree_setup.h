/* Giving a person's new worktree what an agent's checkout gets. */
#pragma once

#include "git/repo.h"
#include "store/task.h"

/*
 * The setup command runs only `at_trunk`, since what an agent's scripts left here would later run
 * unconfined. The worktree is of use without any of this, so a failure is a warning.
 */
void worktree_set_up(struct workspace *ws, const struct repo *repo, const struct task *t,
		     const char *path, bool at_trunk);
