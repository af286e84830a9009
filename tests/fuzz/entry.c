#include <stdint.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t len);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t len)
{
	auto_arena struct arena a = {0};

	fuzz(&a, (struct str){str_dup(&a, (struct str){(const char *)bytes, len}), len});
	return 0;
}
