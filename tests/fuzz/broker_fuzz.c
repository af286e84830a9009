/* What a run can send to its broker: frames, each of which may hold a command line. */
#include <sys/mman.h>
#include <unistd.h>

#include "base/frame.h"
#include "base/fs.h"
#include "cli/parse.h"
#include "fuzz.h"

void fuzz(struct arena *a, struct str input)
{
	auto_close int client = memfd_create("client", 0);
	struct str packed, expected;
	enum frame_status status;
	int type, expected_type;

	assert(fd_write_all(client, input) && lseek(client, 0, SEEK_SET) == 0);
	while ((status = frame_take(&input, FRAME_MAX_BYTES, &expected_type, &expected)) ==
	       FRAME_WHOLE) {
		assert(frame_receive(a, client, &type, &packed));
		assert(type == expected_type && packed.len == expected.len &&
		       memcmp(packed.ptr, expected.ptr, packed.len) == 0);

		strv words = strv_unpack(a, packed);
		struct command_line line;
		struct err e;

		if (words.len)
			parse_command_line(a, words.items, &line, &e);
	}
	/* Room for a frame that claims megabytes would cost ASan a thousand runs' time. */
	if (status == FRAME_BAD || frame_take(&input, 65536, &type, &packed) == FRAME_PARTIAL)
		assert(!frame_receive(a, client, &type, &packed));
}
