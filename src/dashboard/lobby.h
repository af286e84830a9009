/* Connections that have shown no secret yet. Idle ones must not take the places of the user's. */
#pragma once

#include <microhttpd.h>

enum {
	LOBBY_PLACES = 64
};

struct lobby {
	struct MHD_Connection *strangers[LOBBY_PLACES]; /* the oldest first */
	size_t count;
};

/* For MHD_OPTION_NOTIFY_CONNECTION. Once the lobby is full, a newcomer turns out the oldest. */
void lobby_notice(void *context, struct MHD_Connection *connection, void **unused,
		  enum MHD_ConnectionNotificationCode code);
void lobby_leave(struct lobby *lobby, const struct MHD_Connection *connection);
