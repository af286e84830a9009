#include "dashboard/guard.h"

#include "base/str.h"

bool guard_is_loopback(const char *host)
{
	struct str name = str_of(host);
	const char *colon = strrchr(name.ptr, ':');
	int port;

	if (colon && str_to_int(str_of(colon + 1), &port))
		name.len = (size_t)(colon - name.ptr);
	return str_is(name, "127.0.0.1") || str_is_nocase(name, "localhost") ||
	       str_is(name, "[::1]");
}

const char *guard_path(const char *url, const char *secret)
{
	size_t len = strlen(secret);
	/* So that the time taken does not tell how much of a guess was right. */
	volatile unsigned char difference = 0;

	if (strlen(url) < len + 2 || url[0] != '/' || url[len + 1] != '/')
		return NULL;
	for (size_t i = 0; i < len; i++)
		difference |= (unsigned char)(url[i + 1] ^ secret[i]);
	return difference ? NULL : url + len + 2;
}
