#include "dashboard/guard.h"

#include "base/id.h"
#include "base/str.h"

enum {
	SECRET_LENGTH = 32 /* 128 bits */
};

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

/* What follows /<secret>/ in a URL's path, or NULL if it does not start so. */
static const char *path_under(const char *url, const char *secret)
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

const char *guard_ticket(struct guard *guard)
{
	if (!guard->passes.len || guard->passes.items[guard->passes.len - 1].is_spent)
		vec_push(guard->arena, &guard->passes,
			 {id_random_hex(guard->arena, SECRET_LENGTH)});
	return guard->passes.items[guard->passes.len - 1].ticket;
}

static enum admission redeem(struct arena *a, struct pass *pass, const char **path)
{
	if (pass->is_spent) {
		pass->key = NULL;
		return ADMIT_SPENT;
	}
	pass->is_spent = true;
	pass->key = id_random_hex(a, SECRET_LENGTH);
	*path = str_format(a, "/%s/", pass->key);
	return ADMIT_TICKET;
}

enum admission guard_admit(struct guard *guard, const char *url, const char **path)
{
	vec_each (pass, &guard->passes) {
		if (path_under(url, pass->ticket))
			return redeem(guard->arena, pass, path);
		*path = pass->key ? path_under(url, pass->key) : NULL;
		if (*path)
			return ADMIT_KEY;
	}
	return ADMIT_NOBODY;
}
