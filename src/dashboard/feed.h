/* The newest live picture, as the JSON of /api/state. One serves all the pages that are open. */
#pragma once

#include "flow/picture.h"

struct feed {
	struct camera camera;
	struct arena arena;
	const char *json; /* NULL if the picture could not be taken */
	struct err error;
	int number;   /* grows with each picture that is worth sending */
	int revision; /* grows when the workspace has changed, so that a page asks for more again */
	int changes;  /* a watch of its own, since much can change that no picture shows */
};

/* Takes the first picture. The caller closes the feed even if this fails. */
bool feed_open(struct feed *feed, const struct workspace *ws, const struct actor *actor,
	       struct err *e);
/* Each returns whether `number` grew. The first does nothing until a picture is due. */
bool feed_advance(struct feed *feed);
bool feed_retake(struct feed *feed);
void feed_close(struct feed *feed);
#define auto_feed CLEANUP(feed_close)
