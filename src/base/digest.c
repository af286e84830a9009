#include "base/digest.h"

void digest_start(struct digest *d)
{
	SHA256Init(&d->state);
}

void digest_add(struct digest *d, struct str bytes)
{
	if (bytes.len)
		SHA256Update(&d->state, (const uint8_t *)bytes.ptr, bytes.len);
}

const char *digest_finish(struct arena *a, struct digest *d)
{
	char hex[SHA256_DIGEST_STRING_LENGTH];

	return str_format(a, "sha256:%s", SHA256End(&d->state, hex));
}

const char *digest_of(struct arena *a, struct str bytes)
{
	struct digest d;

	digest_start(&d);
	digest_add(&d, bytes);
	return digest_finish(a, &d);
}

const char *digest_short(struct arena *a, struct str bytes, size_t digits)
{
	return str_dup(a, (struct str){str_after(digest_of(a, bytes), "sha256:"), digits});
}
