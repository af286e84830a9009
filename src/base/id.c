#include "base/id.h"

#include <sys/random.h>

#include "base/clock.h"

enum {
	TIME_CHARACTERS = 10
};

static const char CROCKFORD[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/* The alphabet's size must divide 256, or some characters would be likelier than others. */
static char *random_text(struct arena *a, size_t length, const char *alphabet)
{
	char *text = arena_alloc(a, length + 1, 1);

	if (getrandom(text, length, 0) != (ssize_t)length)
		abort();
	for (size_t i = 0; i < length; i++)
		text[i] = alphabet[(unsigned char)text[i] % strlen(alphabet)];
	return text;
}

const char *id_ulid(struct arena *a)
{
	static int64_t latest_ms;
	int64_t now_ms = clock_wall_ms();
	char *ulid = random_text(a, ULID_LENGTH, CROCKFORD);

	latest_ms = now_ms > latest_ms ? now_ms : latest_ms + 1;
	for (int i = 0; i < TIME_CHARACTERS; i++)
		ulid[i] = CROCKFORD[latest_ms >> 5 * (TIME_CHARACTERS - 1 - i) & 31];
	return ulid;
}

int64_t id_ulid_ms(const char *ulid)
{
	int64_t ms = 0;

	for (int i = 0; i < TIME_CHARACTERS && ulid[i]; i++)
		ms = ms << 5 | (strchrnul(CROCKFORD, ulid[i]) - CROCKFORD);
	return ms;
}

bool id_is_ulid(struct str text)
{
	for (size_t i = 0; i < text.len; i++)
		if (!memchr(CROCKFORD, text.ptr[i], sizeof(CROCKFORD) - 1))
			return false;
	return text.len == ULID_LENGTH;
}

const char *id_random(struct arena *a, size_t length)
{
	return random_text(a, length, "0123456789abcdefghjkmnpqrstvwxyz");
}

const char *id_random_hex(struct arena *a, size_t length)
{
	return random_text(a, length, "0123456789abcdef");
}
