/* Compiling skills into the form that a runtime reads, for a run or for `skill compile`. */
#pragma once

#include "run/launch.h"
#include "team/skill.h"
#include "team/skill_files.h"

struct compiled_skill {
	const char *name;
	bool omitted;
	const char *notice; /* why it is omitted or incomplete; or NULL */
};

struct skill_bundle {
	enum delivery delivery;
	const char *native_dir; /* relative to HOME; NULL unless the delivery is native */
	VEC(struct compiled_skill) skills;
	skill_file_list files; /* native: a folder for each skill. Otherwise one file */
	const char *text;      /* for a prompt: the skills or, if native, where they are; or "" */
};

/* Replaces *dir, under build/skills, with a role's skills; with all of them if `role` is NULL. */
bool skills_compile(const struct workspace *ws, const char *runtime, const char *role,
		    struct skill_bundle *bundle, const char **dir, struct err *e);

/* What the prompt of a launch says about its role's skills; "" if it has none. */
const char *skills_prompt(const struct workspace *ws, const struct launch *launch);
/* The native ones, by their paths in a run's HOME. Reports those that it goes without. */
skill_file_list skills_for_home(const struct workspace *ws, const struct launch *launch);
