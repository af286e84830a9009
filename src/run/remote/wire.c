#include "run/remote/wire.h"

#include <sys/param.h>

#include "base/text.h"
#include "run/aside.h"
#include "run/remote/fields.h"

enum {
	VERSION_COLUMNS = 60,
	EXIT_CODE_MAX = 255,
	BEATS_IN_A_SILENCE = 4,
	SLOWEST_BEAT_MS = 5000,
};

#define AT(member) offsetof(struct wire_message, member)

static const struct member MEMBERS[] = {
	{MEMBER_BYTES, AT(bytes)},
	{MEMBER_TEXT, AT(text)},
	{MEMBER_LIST, AT(list)},
	{MEMBER_LONG, AT(number)},
	{MEMBER_FLAG, AT(flag)},
	{MEMBER_LONG, AT(usage.input_tokens)},
	{MEMBER_LONG, AT(usage.output_tokens)},
	{MEMBER_TEXT, AT(facts.checkout)},
	{MEMBER_TEXT, AT(facts.program)},
	{MEMBER_TEXT, AT(facts.sandbox)},
	{MEMBER_LIST, AT(facts.variables)},
	{MEMBER_LIST, AT(facts.instructions)},
	{MEMBER_LIST, AT(facts.provenance)},
	{MEMBER_LIST, AT(facts.user_sources)},
	{MEMBER_TEXT, AT(facts.plan)},
	{MEMBER_INT, AT(exit.ending), ENDED_BY_INTERRUPT},
	{MEMBER_INT, AT(exit.code), EXIT_CODE_MAX},
	{MEMBER_LONG, AT(exit.elapsed_ms)},
	{MEMBER_INT, AT(used.processes)},
	{MEMBER_LONG, AT(used.rss_bytes)},
	{MEMBER_LONG, AT(used.cpu_ms)},
	{MEMBER_LONG, AT(used.gpu_bytes)},
	{MEMBER_TEXT, AT(harvest.tree)},
	{MEMBER_TEXT, AT(harvest.purged)},
	{MEMBER_LIST, AT(harvest.left_out)},
	{MEMBER_LONG, AT(usage.turns)},
	{MEMBER_INT, AT(harvest.aside), ASIDE_ANY},
};

static const struct layout LAYOUT = {MEMBERS, COUNT_OF(MEMBERS)};

int wire_beat_ms(int64_t silence_ms)
{
	return (int)MIN(silence_ms / BEATS_IN_A_SILENCE, SLOWEST_BEAT_MS);
}

void wire_encode(struct buf *out, const struct wire_message *m)
{
	size_t start = frame_begin(out, m->type);

	fields_encode(out, LAYOUT, m);
	frame_end(out, start);
}

void wire_send_pieces(struct wire_sink sink, struct wire_message m)
{
	const struct str all = m.bytes;

	for (size_t at = 0; at < all.len; at += WIRE_PIECE_BYTES) {
		m.bytes = str_slice(all, at, MIN(all.len, at + WIRE_PIECE_BYTES));
		sink.send(sink.context, &m);
	}
}

static bool is_our_version(struct str version, struct err *e)
{
	auto_arena struct arena scratch = {0};

	if (str_is(version, WIRE_VERSION "\r"))
		return err_set(e, ERR_REFUSED,
			       "a terminal changes what the worker sends; start it without one, as "
			       "`ssh -T` does");
	return str_is(version, WIRE_VERSION) ||
	       err_set(e, ERR_REFUSED,
		       "it has dacli %s, and this is dacli " WIRE_VERSION
		       "; install the same version on both machines",
		       text_excerpt(&scratch, version, VERSION_COLUMNS));
}

enum frame_status wire_take_greeting(struct str *rest, struct err *e)
{
	const struct str start = str_of(WIRE_GREETING_START);
	const size_t len = MIN(rest->len, WIRE_BANNER_MAX_BYTES);
	const char *found = len ? memmem(rest->ptr, len, start.ptr, start.len) : NULL;
	size_t from = found ? (size_t)(found - rest->ptr) + start.len : 0;
	const char *end = found ? memchr(rest->ptr + from, '\n', len - from) : NULL;

	if (!end && len < WIRE_BANNER_MAX_BYTES)
		return FRAME_PARTIAL;
	if (!end) {
		err_format(e, ERR_FAILED,
			   "its command printed %d KiB, and no worker's greeting; make sure that "
			   "it starts `dacli worker`",
			   WIRE_BANNER_MAX_BYTES / 1024);
		return FRAME_BAD;
	}

	struct str version = str_slice(*rest, from, (size_t)(end - rest->ptr));
	*rest = str_slice(*rest, from + version.len + 1, rest->len);
	return is_our_version(version, e) ? FRAME_WHOLE : FRAME_BAD;
}

static bool names_only_objects(const struct wire_message *m)
{
	if (m->type == MESSAGE_WANT)
		vec_each (have, &m->list)
			if (!git_is_object_id(*have))
				return false;
	return !m->harvest.tree || git_is_object_id(m->harvest.tree);
}

enum frame_status wire_take(struct arena *a, struct str *rest, struct wire_message *m,
			    struct err *e)
{
	int type = rest->len ? (unsigned char)rest->ptr[0] : MESSAGE_BEAT;
	struct str body;
	enum frame_status status = type < MESSAGE_ORDER || type >= MESSAGE_TYPE_END
					   ? FRAME_BAD
					   : frame_take(rest, WIRE_MESSAGE_MAX_BYTES, &type, &body);

	*m = (struct wire_message){0};
	if (status == FRAME_PARTIAL)
		return status;
	if (status == FRAME_WHOLE) {
		m->type = (enum message_type)type;
		if (fields_decode(a, LAYOUT, body, m) && names_only_objects(m))
			return status;
	}
	err_format(e, ERR_FAILED,
		   "it sent bytes that are no message of dacli's; see that nothing else there "
		   "writes to the worker's output");
	return FRAME_BAD;
}
