/*
 * Of a vendor's configuration, a run gets a copy of the login and the provider settings. Only a
 * refreshed login ever travels back.
 */
#pragma once

#include "run/adapter.h"

struct login {
	const struct workspace *ws;
	const char *real_path; /* NULL when there is no login to keep */
	struct str known;      /* what both copies last held */
	int private_dir;
	int watch; /* readable when the run may have changed its copy */
};

bool login_install(const struct workspace *ws, const struct adapter *adapter, const char *home,
		   struct login *login, struct err *e);
/* Saves the run's login over the real one, if only the run has changed it and it is still one. */
void login_keep(struct login *login);
void login_close(struct login *login);
