/* Giving back the space of the engine's reusable checkouts. */
#pragma once

#include "cleanup/inventory.h"

/* Keeps one that has been taken since the inventory. */
bool slot_remove(const struct workspace *ws, struct remnant *slot, struct err *e);
/* Deletes the files of those that were removed, now or by a dacli that was killed. */
bool slots_empty_bin(const struct workspace *ws, struct err *e);
