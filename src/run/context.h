/*
 * What a CLI loads besides its prompt. The private HOME keeps the user's own instructions, skills
 * and settings out, unless the launch allows them.
 */
#pragma once

#include "run/launch.h"
#include "sandbox/plan.h"

/* Those of the runtime's `context_sources` that the user has, each as class=path. */
strv context_sources(const struct adapter *adapter);
/* How this launch treats each class of source, as class=treatment. */
strv context_provenance(const struct launch *launch);
/* The classes that the runtime's own `context_provenance`, if it has one, fails to declare. */
strv context_undeclared(const struct adapter *adapter);

/* Both do nothing without --allow-user-config. The second comes last in furnishing `home`. */
void context_show(const struct workspace *ws, const struct launch *launch,
		  struct launch_plan *plan);
bool context_install(const struct launch *launch, const char *home, struct err *e);

/* The instruction files in the checkout `tree` that the CLI loads. */
strv context_instructions(const struct adapter *adapter, const char *tree);
/* If that is one of its `instruction_fallbacks`, links to it from where the CLI looks. Call it
 * last. */
bool context_link_fallback(const struct adapter *adapter, const char *tree, const char *home,
			   struct err *e);
