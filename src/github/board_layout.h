/* Finding or making a project's board (a GitHub Project), and the fields that dacli fills in. */
#pragma once

#include "github/outlet.h"

enum board_field {
	BOARD_STATUS,
	BOARD_SEVERITY,
	BOARD_AREA,
	BOARD_FIELD_COUNT,
};

extern const struct field_spec {
	const char *name;
	const char *const *options; /* NULL for a text. Those of Status are by enum task_status */
} BOARD_FIELDS[BOARD_FIELD_COUNT];

/* In a dry run, whatever is still to be made is NULL. */
struct board {
	const char *id, *title, *url;
	int number;
	bool created;
	const json_t *fields[BOARD_FIELD_COUNT];
};

/* The stored one, else an open one with its title, else a new one. */
bool board_prepare(struct outlet *o, const struct project *p, struct board *board, struct err *e);
/* In any letter case. NULL if the field has no such option. */
const char *board_option_id(const json_t *field, const char *name);
/* For a mutation whose reply is aliased as `result { made { id } }`. */
bool board_mutate(struct outlet *o, const char *mutation, const struct datum *variables,
		  const json_t **made, struct err *e);
