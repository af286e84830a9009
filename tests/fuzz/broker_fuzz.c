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
	size_t received = 0;
	int type;

	assert(fd_write_all(client, input) && lseek(client, 0, SEEK_SET) == 0);
	for (struct str packed; frame_receive(a, client, &type, &packed); received += packed.len) {
		strv words = strv_unpack(a, packed);
		struct command_line line;
		struct err e;

		if (words.len)
			parse_command_line(a, words.items, &line, &e);
	}
	assert(received <= input.len);
}
