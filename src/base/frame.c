#include "base/frame.h"

#include <arpa/inet.h>

#include "base/fs.h"

struct frame_header {
	char type;
	uint32_t length;
} __attribute__((packed));

bool frame_send(int fd, int type, struct str bytes)
{
	const struct frame_header header = {(char)type, htonl((uint32_t)bytes.len)};

	return fd_write_all(fd, (struct str){(const char *)&header, sizeof(header)}) &&
	       fd_write_all(fd, bytes);
}

bool frame_receive(struct arena *a, int fd, int *type, struct str *bytes)
{
	struct frame_header header;

	if (!fd_read_exact(fd, &header, sizeof(header)) || ntohl(header.length) > FRAME_MAX_BYTES)
		return false;

	size_t len = ntohl(header.length);
	char *content = arena_alloc(a, len + 1, 1);
	*type = (unsigned char)header.type;
	*bytes = (struct str){content, len};
	return fd_read_exact(fd, content, len);
}
