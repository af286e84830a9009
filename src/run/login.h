/*
 * Of a vendor's configuration, a run gets a copy of the login and the provider settings. A provider
 * may accept each refresh token only once, so the copy and the user's login are kept in step: a
 * refresh by anyone reaches the user's file, and from there every live run. Nothing else travels
 * back.
 */
#pragma once

#include "run/adapter.h"
#include "run/login_file.h"
#include "run/vault.h"

struct login {
	const struct workspace *ws;
	struct vault *vault; /* learns every secret that the run is given, or gets by a refresh */
	struct login_shape shape;
	const char *real_path; /* NULL when there is no login to keep */
	const char *name;      /* of the copy, in `private_dir` */
	struct arena memory;   /* holds `agreed` */
	struct str agreed;     /* what both last held */
	int64_t pulled_ms;     /* when the user's last replaced the copy, or 0 */
	int private_dir;
	int watch; /* readable when either may have changed */
	int turn;  /* locked while other launches wait for this run to refresh an expired login */
};

bool login_install(const struct workspace *ws, const struct adapter *adapter, const char *home,
		   struct vault *vault, struct login *login, struct err *e);
/* Whether the user's login has expired, or is about to. */
bool login_needs_refresh(const struct adapter *adapter);
/* What to tell a user whose login may be of a kind that runs are not given; or NULL. */
const char *login_left_behind(const struct adapter *adapter);
/* For a process that may be killed in the middle of a refresh: a copy that cannot be refreshed. */
bool login_lend(const struct adapter *adapter, const char *home, struct secrets *secrets,
		struct err *e);
/* Brings the older of the two up to date. */
void login_keep(struct login *login);
/* login_keep if either has changed: a run can print a new token before the watch is served. */
void login_catch_up(struct login *login);
/* For a process forked during the run: its secrets as they are now. */
bool login_secrets(const struct login *login, struct secrets **secrets, struct err *e);
/* Lets waiting launches go on. For when the model has answered, so no refresh is to come. */
void login_end_turn(struct login *login);
void login_close(struct login *login);
