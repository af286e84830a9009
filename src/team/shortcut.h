/* Shortcuts: named shell commands, in shortcuts/<name>.md. */
#pragma once

#include "store/agent.h"

/* What the run events of unnamed commands are about, before their digest. */
#define AD_HOC_PREFIX "adhoc:"

extern const char *const shortcut_effect_names[];

struct shortcut {
	const char *name, *command, *effect;
	const char *summary, *dir, *why; /* each may be NULL */
	strv params;			 /* name or name=default */
	strv roles;			 /* none means any */
	bool literal;			 /* the command is not a template */
};

typedef VEC(struct shortcut) shortcut_list;

bool shortcut_load(const struct workspace *ws, const char *name, struct shortcut *s, struct err *e);
/* One that is broken is reported and left out. */
bool shortcut_load_all(const struct workspace *ws, shortcut_list *shortcuts, struct err *e);

bool shortcut_add(struct workspace *ws, const struct actor *actor, const struct shortcut *s,
		  struct err *e);
/* Refuses while a role lists it. */
bool shortcut_remove(struct workspace *ws, const char *name, struct err *e);

/* `arguments` holds names and values in turn. */
bool shortcut_expand(struct arena *a, const struct shortcut *s, const strv *arguments,
		     const char **command, struct err *e);
/* Refuses a caller whose role or grant does not allow it, and a destructive one unconfirmed. */
bool shortcut_permit(struct arena *a, const struct shortcut *s, const struct actor *actor,
		     bool confirmed, struct err *e);
