/* Projects: projects/<slug>/project.md. */
#pragma once

#include "store/txn.h"

#define NOTIFY_KEY "notify"
#define SETUP_KEY "setup"
/* Names of checks on GitHub that a pull request must pass, beside those that GitHub requires. */
#define REQUIRED_CHECKS_KEY "required_checks"

struct project {
	const char *slug;
	const char *title;
	struct doc doc;
};

typedef VEC(struct project) project_list;

bool project_slugs(const struct workspace *ws, strv *slugs, struct err *e);
bool project_exists(const struct workspace *ws, const char *slug);
bool project_load(const struct workspace *ws, const char *slug, struct project *p, struct err *e);
/* One that is broken is reported and left out. */
bool project_load_all(const struct workspace *ws, project_list *projects, struct err *e);
/* The project named, or the only one when `slug` is NULL. */
bool project_choose(const struct workspace *ws, const char *slug, struct project *p, struct err *e);

const char *project_path(struct arena *a, const char *slug);
void project_save(struct txn *txn, const struct project *p);
