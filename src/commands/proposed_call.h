/*
 * A call that an agent in a run may not make, kept for the operator as a pending event. The body
 * is the call and nothing else, so what is shown and what is applied cannot differ.
 */
#pragma once

#include "commands/dispatch.h"
#include "store/event.h"

/* Whether the command or one of the given options defines something, and nothing forbids it. */
bool call_is_proposable(const struct call *call);
bool call_names_no_path(struct arena *a, const struct call *call, struct err *e);
/* Stores the call, unless the same one is waiting already. */
bool proposal_store(struct workspace *ws, const struct actor *actor, const struct call *call,
		    const char **id, struct err *e);
/* Trusts nothing in the event, which is a file like any other. */
bool proposal_read(const struct event *event, struct call *call, struct err *e);
/* As it would be typed into a shell. */
const char *call_command_line(struct arena *a, const struct call *call);
/* Tells the operator, at the end of a run, if any are waiting. */
void proposals_mention(const struct ctx *c);
