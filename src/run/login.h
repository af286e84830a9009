/*
 * Of a vendor's configuration, a run gets a copy of the login and the provider settings. A provider
 * may accept each refresh token only once, so the copy and the user's login are kept in step: a
 * refresh by anyone reaches the user's file, and from there every live run. Nothing else travels
 * back.
 */
#pragma once

#include "run/adapter.h"
#include "run/login_file.h"

struct login {
	const struct workspace *ws;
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
		   struct login *login, struct err *e);
/* Whether the user's login has expired, or is about to. */
bool login_needs_refresh(const struct adapter *adapter);
/* For a process that may be killed in the middle of a refresh: a copy that cannot be refreshed. */
bool login_lend(const struct adapter *adapter, const char *home, struct err *e);
/* Brings the older of the two up to date. */
void login_keep(struct login *login);
/* Lets waiting launches go on. For when the model has answered, so no refresh is to come. */
void login_end_turn(struct login *login);
void login_close(struct login *login);
