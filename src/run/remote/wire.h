/*
 * What a coordinator and its worker say to each other. Nothing here does input or output.
 *
 *     worker                             coordinator
 *     a line with its version
 *                                        ORDER ...
 *     HERE
 *     WANT, if it lacks a commit         PACK ...
 *     STARTED
 *     OUTPUT, MASK, USAGE, CALL_*        CALL_*, STOP
 *     ENDED, PACK ..., ASIDE ..., DONE
 *
 * A series ends with an empty piece. Both send BEAT throughout, and a worker NOTE or FAILED.
 */
#pragma once

#include "base/footprint.h"
#include "base/frame.h"
#include "run/keep.h"
#include "run/station.h"

/* Raise the number with any change to this file, or to the layout of an order. */
#define WIRE_VERSION DACLI_VERSION " protocol 2"
#define WIRE_GREETING_START "\ndacli-worker "
#define WIRE_GREETING WIRE_GREETING_START WIRE_VERSION "\n"

enum {
	WIRE_PIECE_BYTES = 64 * 1024,
	WIRE_MESSAGE_MAX_BYTES = 1024 * 1024,
	WIRE_BANNER_MAX_BYTES = 64 * 1024,
	WIRE_MAX_HAVES = 4096,
};

enum message_type {
	MESSAGE_ORDER = 1,  /* bytes */
	MESSAGE_HERE,	    /* text: the node's name; facts.sandbox */
	MESSAGE_WANT,	    /* list: the objects that it has, with all that they lead to */
	MESSAGE_PACK,	    /* bytes; flag: forget the pieces before */
	MESSAGE_STARTED,    /* facts, for an agent; text: the cache's repository */
	MESSAGE_OUTPUT,	    /* bytes, which are redacted; flag: on stderr */
	MESSAGE_MASK,	    /* number: see run/fragments.h */
	MESSAGE_USAGE,	    /* usage */
	MESSAGE_CALL_OPEN,  /* number: of a connection to the broker */
	MESSAGE_CALL_DATA,  /* number, bytes */
	MESSAGE_CALL_CLOSE, /* number */
	MESSAGE_STOP,	    /* number: the grace in ms, or 0 for the usual */
	MESSAGE_ENDED,	    /* exit; flag: it was the setup command; list: denials, in fours */
	MESSAGE_DONE,	/* harvest; text: the agent's blocked.txt; flag: the node cut it short */
	MESSAGE_BEAT,	/* used, from a worker; flag: its gpu_bytes is known */
	MESSAGE_NOTE,	/* text; flag: a warning */
	MESSAGE_FAILED, /* text; flag: a refusal */
	MESSAGE_ASIDE,	/* bytes: see aside_put_back */
	MESSAGE_TYPE_END,
};

struct wire_usage {
	int64_t input_tokens, output_tokens, turns; /* so far */
};

struct wire_message {
	enum message_type type;
	bool flag;
	struct str bytes;
	const char *text;
	strv list;
	int64_t number;
	struct wire_usage usage;
	struct station_facts facts;
	struct sandbox_result exit;
	struct footprint used;
	struct harvest harvest; /* without its changes */
};

/* Where messages go. */
struct wire_sink {
	void (*send)(void *context, const struct wire_message *m);
	void *context;
};

/* How often to beat, so that the other side hears several before it gives up. */
int wire_beat_ms(int64_t silence_ms);

void wire_encode(struct buf *out, const struct wire_message *m);
/* Sends `m` as often as it takes to carry its bytes in pieces: not at all, if it has none. */
void wire_send_pieces(struct wire_sink sink, struct wire_message m);

/*
 * Both take what they read off the front of `rest`, which may hold any bytes at all. They set `e`
 * with FRAME_BAD. The first skips whatever a login has printed.
 */
enum frame_status wire_take_greeting(struct str *rest, struct err *e);
enum frame_status wire_take(struct arena *a, struct str *rest, struct wire_message *m,
			    struct err *e);
