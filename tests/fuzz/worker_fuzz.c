/* What passes between a coordinator and its worker. The input also patches real messages. */
#include "fuzz.h"
#include "run/remote/mission.h"
#include "run/remote/wire.h"

static void read_all(struct arena *a, struct str bytes)
{
	struct wire_message m;
	struct mission mission;
	struct str rest = bytes;
	struct err e;

	wire_take_greeting(&rest, &e);
	mission_decode(a, bytes, &mission, &e);
	for (rest = bytes; wire_take(a, &rest, &m, &e) == FRAME_WHOLE;) {
		const char *tree = str_or(m.harvest.tree, "");

		assert(m.type > 0 && m.type < MESSAGE_TYPE_END);
		assert(!tree[strspn(tree, "0123456789abcdef")]);
	}
}

/* Each three bytes are a place and what to put there, so that no seed must follow the layout. */
static struct str patched(struct buf *encoded, struct str patch)
{
	const unsigned char *bytes = (const unsigned char *)patch.ptr;

	for (size_t i = 0; i + 2 < patch.len; i += 3)
		encoded->ptr[(bytes[i] << 8 | bytes[i + 1]) % encoded->len] = patch.ptr[i + 2];
	return buf_str(encoded);
}

void fuzz(struct arena *a, struct str input)
{
	const strv list = strv_split(a, "4b825dc642cb6eb9a060e54bf8d69288fbee4904", ',');
	struct buf message = {a};
	struct buf mission = {a};

	wire_encode(&message, &(struct wire_message){MESSAGE_DONE, .bytes = str_of("bytes"), "text",
						     list, .harvest.tree = list.items[0]});
	mission_encode(&mission, &(struct mission){.check = "true", .repository = "r", .tags = ""});
	read_all(a, input);
	read_all(a, patched(&message, input));
	read_all(a, patched(&mission, input));
}
