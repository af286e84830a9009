/*
 * The one renderer of results as text. Whatever a value holds, it cannot act on a terminal.
 *
 *   {key}         a value on one line, or texts with commas; {.} is the current item
 *   {key:format}  text (many lines), quote, words (a shell command), short (an id), 03, .0 to .2
 *   {#key}...{/}  for each item of an array, inside an object, or if the value is set
 *   {^key}...{/}  if it is missing, empty or false
 *   \t            a column, aligned with those of the neighbouring lines
 */
#pragma once

#include "base/datum.h"

const char *view_render(struct arena *a, const char *view, const struct datum *data);
/* Whether every tag is closed, and every format is known. */
bool view_is_valid(const char *view);
