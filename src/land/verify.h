/* Running the checks on what trunk would become. Nothing lands that has not passed here. */
#pragma once

#include "base/map.h"
#include "land/check.h"
#include "land/screen.h"

/* Entrants that each stand on the one before, so that the last one's commit holds them all. */
struct chain {
	struct entrant *entrants;
	size_t count;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is the name being declared
#define chain_each(item, chain)                                                                    \
	for (struct entrant *item = (chain).entrants; item <= chain_last(chain); item++)
// NOLINTEND(bugprone-macro-parentheses)

struct entrant *chain_last(struct chain chain);
/* Those of its tasks, for a message. */
const char *chain_names(struct arena *a, struct chain chain);

/* For a change that passes its own check, and fails the project's just as trunk does. */
extern const char broken_trunk_advice[];

/* Remembers each result, so that no command runs twice on one commit. */
struct verifier {
	const struct runner *runner;
	struct map results;
};

struct verifier verifier_for(const struct runner *runner);
/* NULL unless it has run. */
const struct check_result *verifier_result(const struct verifier *v, const char *commit,
					   const char *setup, const char *command);

/*
 * Runs every entrant's checks on the last commit. In a chain of several, all must be clear, and a
 * verdict other than VERDICT_PASSED does not say which of them is at fault.
 */
bool verify_chain(struct verifier *v, struct chain chain, struct verdict *verdict, struct err *e);
/* Runs each task's own check on the commit below the chain: one that passes there proves little. */
bool verify_without_chain(struct verifier *v, struct chain chain, struct err *e);
/* After a review. Leaves the verdict as it is if every criterion is now attested. */
bool verify_criteria(const struct verifier *v, struct entrant *entrant, struct verdict *verdict,
		     struct err *e);
/* For a chain that has landed: spares the next command that second run of the same checks. */
void verifier_remember(const struct verifier *v, struct chain chain);
/* For a task that was only read: its checks must pass on trunk, and its criteria be attested. */
bool verify_reading(struct verifier *v, struct entrant *entrant, struct verdict *verdict,
		    struct err *e);
/* Where there is no commit to check out: see check_here. The results are those of a NULL commit. */
bool verify_here(struct verifier *v, const struct standard *standard, struct verdict *verdict,
		 struct err *e);
