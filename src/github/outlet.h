/*
 * The disclosure gate, and the only way to write to GitHub. It asks for the repository's
 * visibility before each write that depends on it, and every text of a request passes through it.
 */
#pragma once

#include "github/link.h"
#include "github/scrub.h"

struct outlet {
	struct gh *gh;
	struct link link;
	bool include_internal; /* this call asks to use the link's consent to internal records */

	const json_t *repository; /* as GitHub last described it */
	const char *visibility;	  /* private, internal, public or unknown */
	/* Whether findings, decisions, verdicts, transcripts and checks' output may be sent. */
	bool shows_internal;
	struct datum *preview; /* if set, an array that gets each request of a dry run */

	bool is_observed, effect_noted;
	struct scrubber scrubber;
};

/* Refuses a repository that is not known to be private, unless the link consents. */
bool outlet_open(struct gh *gh, const struct link *link, bool include_internal, struct outlet *o,
		 struct err *e);
/* The first half of that, for those who only describe. A failure leaves the visibility unknown. */
bool outlet_observe(struct gh *gh, const struct link *link, bool include_internal, struct outlet *o,
		    struct err *e);
bool outlet_is_private(const struct outlet *o);
bool outlet_is_permitted(const struct outlet *o, struct err *e);
bool outlet_require_internal(const struct outlet *o, struct err *e);
/* False if GitHub says that this login may not. */
bool outlet_may_push(const struct outlet *o);
/* private, public-safe or public-internal. */
const char *outlet_policy(const struct outlet *o);
/* Why internal records stay here, and what would change that. NULL if they may be sent. */
const char *outlet_why_withheld(const struct outlet *o);

struct outward {
	const char *method, *path; /* or else: */
	const char *mutation;	   /* GraphQL, whose variables are the fields */
	/*
	 * May be NULL. At any depth, `body`, `title`, `description`, `commit_title` and
	 * `commit_message` are prose, and pass outlet_text. Any other text is a name, which is sent
	 * as it is, or refused if it holds a secret or a path of this machine.
	 */
	const struct datum *fields;
	/* These start `body`. They are the only way to send a marker or to close an issue. */
	const char *marker;
	int closes;
	bool internal; /* it holds what needs `shows_internal` */
};

/*
 * Not to be called inside a transaction. `reply` may be NULL; of a mutation it gets `data`. A dry
 * run makes every check, sends nothing, and succeeds with a NULL reply.
 */
bool outlet_send(struct outlet *o, const struct outward *request, const json_t **reply,
		 struct err *e);
/* What would be sent for `text`. Also for what leaves by git, after outlet_confirm. */
const char *outlet_text(struct outlet *o, const char *text, enum prose form);
/* What would be sent as the `body` of a request. */
const char *outlet_body(struct outlet *o, const struct outward *request, const char *text);
/* The checks that precede each write. For one that git makes, call it just before. */
bool outlet_confirm(struct outlet *o, bool internal, struct err *e);
