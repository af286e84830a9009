/* When a run's events should end it: tokens used up, a hopeless provider, a result that is in. */
#pragma once

#include "run/ledger.h"
#include "run/supervisor.h"

struct watchdog {
	const struct run_request *request;
	struct supervisor *supervisor;
	const struct stream *stream;
	const char *run;
	const char *loop; /* the project whose token window pays for it, or NULL */
	struct ledger ledger;
	struct balance empty; /* the account that ran out, if one has */
	long long charged;
	/* What the run was stopped for. A dying CLI may report something else. */
	enum provider_failure failure;
	const char *said;
	unsigned retries_seen;
	int64_t grace_ms, patience_ms;
	int64_t finished_at, failing_since; /* by clock_steady_ms; 0 while it is not so */
};

/* The caller sets the first three members. watchdog_close follows, even after a failure. */
bool watchdog_open(struct watchdog *w, const struct lease *lease, struct err *e);
/* Call after every event. Returns when the run must end, unless a later event changes that. */
int64_t watchdog_check(struct watchdog *w);
/* Charges what only the closing event or an estimate revealed. */
void watchdog_close(struct watchdog *w);

/* The longest silence allowed, in seconds; 0 for any. */
int watchdog_idle_s(const struct workspace *ws, const struct adapter *adapter);
/* By the run's own limits, a budget above it or its loop's window. */
bool watchdog_limits_tokens(const struct run_request *request, const struct lease *lease);
