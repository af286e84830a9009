#include "base/base64.h"

struct str base64_decode(struct arena *a, const char *text)
{
	static const char DIGITS[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_";
	struct buf decoded = {a};
	unsigned bits = 0;
	unsigned held = 0;

	for (const char *digit; *text && (digit = strchr(DIGITS, *text)); text++) {
		unsigned value = (unsigned)(digit - DIGITS);

		bits = bits << 6 | (value < 64 ? value : value - 2);
		held += 6;
		if (held >= 8) {
			held -= 8;
			buf_putc(&decoded, (char)(bits >> held & 0xff));
		}
	}
	return buf_str(&decoded);
}
