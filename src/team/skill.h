/* The library of skills: skills/<name>/skill.md, in any letter case, and the files beside it. */
#pragma once

#include "store/agent.h"
#include "store/lineage.h"

/* How a skill reaches an agent; the best first. */
enum delivery {
	DELIVERY_NATIVE,
	DELIVERY_CONTEXT,
	DELIVERY_INLINE,
};

extern const char *const delivery_names[];

struct skill {
	const char *name;
	const char *dir;      /* absolute */
	const char *manifest; /* the name of its skill.md */
	const char *version;
	const char *description, *body; /* either may be NULL */
	enum delivery min_delivery;
	struct doc doc;
};

typedef VEC(struct skill) skill_list;

/* The name of the skill.md in a folder, or NULL. */
const char *skill_manifest_in(struct arena *a, const char *dir);
/* The folders in `dir` that have one. */
bool skill_folders_in(struct arena *a, const char *dir, strv *names, struct err *e);
/* Reads a folder that has one, in the library or not. */
bool skill_read(struct arena *a, const char *dir, const char *name, struct skill *skill,
		struct err *e);

bool skill_names(const struct workspace *ws, strv *names, struct err *e);
bool skill_load(const struct workspace *ws, const char *name, struct skill *skill, struct err *e);
/* By name. One that is broken is reported and left out, unless `strict` makes that a failure. */
bool skill_load_all(const struct workspace *ws, bool strict, skill_list *skills, struct err *e);

/* All but the first two are optional. */
struct skill_draft {
	const char *name, *description;
	const char *body, *min_delivery, *promoted_from, *origin;
	const struct lineage *lineage;
};

/* Fails if the name is taken, or cannot be a skill's. */
bool skill_name_is_free(const struct txn *txn, const char *name, struct err *e);
bool skill_add(struct workspace *ws, const struct actor *actor, const struct skill_draft *draft,
	       struct err *e);
bool skill_bump(struct workspace *ws, const char *name, const char **version, struct err *e);
/* Makes a skill of the note with that id or title. Fills in `draft`, whose name may be set. */
bool skill_promote(struct workspace *ws, const struct actor *actor, const char *ref,
		   struct skill_draft *draft, struct err *e);
