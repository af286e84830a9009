/* What a workspace's own files add to the sandbox. A clone's need consent: see store/consent.h. */
#pragma once

#include "git/repo.h"
#include "run/adapter.h"

bool widening_permit_settings(const struct workspace *ws, struct err *e);
bool widening_permit_includes(const struct workspace *ws, const struct repo *repo, struct err *e);
/* The settings too. A stranger's that passes is held to what was judged. */
bool widening_permit_runtime(const struct workspace *ws, struct adapter *adapter, struct err *e);
/* All that may be on its command line. A run is shown each file that one of them names in full. */
strv widening_words(const struct workspace *ws, const struct adapter *adapter);
