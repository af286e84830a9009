#include "base/socket.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/fs.h"
#include "base/path.h"

/* Goes through the open folder, because a socket's address holds only about 100 bytes. */
static int open_socket(struct arena *a, const char *path, int type, bool serving)
{
	auto_close int dir = open(path_dir(a, path), O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	const struct sockaddr *generic = (const struct sockaddr *)&address;
	int fd = dir < 0 ? -1 : socket(AF_UNIX, type | SOCK_CLOEXEC, 0);

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/%s", dir,
		 path_base(path));
	if (fd >= 0 && (serving ? bind(fd, generic, sizeof(address))
				: connect(fd, generic, sizeof(address))) < 0)
		fd_close(&fd);
	return fd;
}

int socket_serve(struct arena *a, const char *path, int type)
{
	int fd = open_socket(a, path, type, true);

	if (fd >= 0 && type == SOCK_STREAM && listen(fd, SOMAXCONN) < 0)
		fd_close(&fd);
	return fd;
}

int socket_connect(struct arena *a, const char *path, int type)
{
	return open_socket(a, path, type, false);
}
