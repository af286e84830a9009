#include "dashboard/lobby.h"

#include "base/compiler.h"

void lobby_leave(struct lobby *lobby, const struct MHD_Connection *connection)
{
	size_t kept = 0;

	for (size_t i = 0; i < lobby->count; i++)
		if (lobby->strangers[i] != connection)
			lobby->strangers[kept++] = lobby->strangers[i];
	lobby->count = kept;
}

/* libmicrohttpd then sees its end, and closes it. */
static void turn_out(struct lobby *lobby, struct MHD_Connection *connection)
{
	shutdown(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
		 SHUT_RDWR);
	lobby_leave(lobby, connection);
}

void lobby_notice(void *context, struct MHD_Connection *connection, UNUSED void **unused,
		  enum MHD_ConnectionNotificationCode code)
{
	struct lobby *lobby = context;

	if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
		lobby_leave(lobby, connection);
		return;
	}
	if (lobby->count == LOBBY_PLACES)
		turn_out(lobby, lobby->strangers[0]);
	lobby->strangers[lobby->count++] = connection;
}
