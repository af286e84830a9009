/* loop/<project>-journal.txt, which a format 0 loop may have left. Tasks now hold its entries. */
#pragma once

#include "flow/loop.h"

/* Its window_tokens stands where the command line is silent. Writes nothing. */
bool loop_journal_read(const struct workspace *ws, struct loop_settings *settings, struct err *e);
/* Puts in review each task that it has waiting for a pull request, and drops those entries. */
bool loop_journal_take_over(const struct runner *runner, const struct project *project,
			    struct err *e);
