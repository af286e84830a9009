/* Process templates: built in, or under templates/, where they win. */
#pragma once

#include "store/workspace.h"

/* The template_stage of a project that has left its last one. */
#define TEMPLATE_COMPLETE "complete"

struct template_stage {
	const char *name;
	const char *cone, *phase; /* each may be NULL */
	strv allows;		  /* kinds of role; none means any */
	strv gates;		  /* "predicate: argument" */
};

struct template
{
	const char *name;
	const char *summary, *cost; /* each may be NULL */
	bool built_in;
	VEC(struct template_stage) stages;
	struct doc doc;
};

typedef VEC(struct template) template_list;

/* An unknown template is an ERR_USAGE. */
bool template_load(const struct workspace *ws, const char *name, struct template *t, struct err *e);
/* By name. One that is broken is reported and left out. */
bool template_load_all(const struct workspace *ws, template_list *templates, struct err *e);
/* Copies a built-in one into the workspace. */
bool template_add(struct workspace *ws, const char *name, struct err *e);

/* Puts a project in the template's first stage. One with no stages changes nothing. */
bool template_start(const struct workspace *ws, const char *name, struct doc *project,
		    struct err *e);
/* A NULL stage completes the project's process. */
void template_enter(const struct template_stage *stage, struct doc *project);
