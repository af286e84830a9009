/* The scheduler's choices: who gets a seat, and which task or errand gets a lane. */
#pragma once

#include "flow/roster.h"

/* Starts all that may start now. After a failure, nothing new does. */
bool intake_advance(struct roster *roster, struct err *e);
