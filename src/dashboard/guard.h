/* Who may look. Agents share this machine's network, and any web page can send a request to it. */
#pragma once

#include <stdbool.h>

/* Whether a Host header, which may be NULL, names this machine. Any port may: a tunnel has its own.
 */
bool guard_is_loopback(const char *host);
/* What follows /<secret>/ in a URL's path, or NULL if it does not start so. */
const char *guard_path(const char *url, const char *secret);
