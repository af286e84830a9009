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

size_t frame_begin(struct buf *out, int type)
{
	const struct frame_header header = {(char)type};

	buf_add(out, (struct str){(const char *)&header, sizeof(header)});
	return out->len;
}

void frame_end(struct buf *out, size_t start)
{
	const uint32_t length = htonl((uint32_t)(out->len - start));

	memcpy(out->ptr + start - sizeof(length), &length, sizeof(length));
}

void frame_add(struct buf *out, int type, struct str bytes)
{
	size_t start = frame_begin(out, type);

	buf_add(out, bytes);
	frame_end(out, start);
}

enum frame_status frame_take(struct str *rest, size_t limit, int *type, struct str *bytes)
{
	struct frame_header header;

	if (rest->len < sizeof(header))
		return FRAME_PARTIAL;
	memcpy(&header, rest->ptr, sizeof(header));

	size_t len = ntohl(header.length);
	if (len > limit)
		return FRAME_BAD;
	if (len > rest->len - sizeof(header))
		return FRAME_PARTIAL;
	*type = (unsigned char)header.type;
	*bytes = str_slice(*rest, sizeof(header), sizeof(header) + len);
	*rest = str_slice(*rest, sizeof(header) + len, rest->len);
	return FRAME_WHOLE;
}
