#include "base/arena.h"

#include <malloc.h>
#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
	CHUNK_BYTES = 64 * 1024,
	PAGE_BYTES = 4096,
	DEEP_STACK_BYTES = 256 * 1024,
	ALIGNMENT = 8, /* no type in this program needs more */
#ifdef __SANITIZE_ADDRESS__
	RED_ZONE = ALIGNMENT, /* stays poisoned, so that every overrun is seen */
#else
	RED_ZONE = 0,
#endif
};

struct arena_chunk {
	struct arena_chunk *older;
	size_t used, size;
	alignas(ALIGNMENT) char bytes[];
};

static _Noreturn void out_of_memory(void)
{
	fputs("dacli: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

/* One call maps a chunk's pages several times faster than a fault for each. It is only a hint. */
static void prefault(char *bytes, size_t size)
{
	size_t skipped = -(uintptr_t)bytes % PAGE_BYTES;

	madvise(bytes + skipped, (size - skipped) / PAGE_BYTES * PAGE_BYTES, MADV_POPULATE_WRITE);
}

static struct arena_chunk *add_chunk(struct arena *a, size_t needed)
{
	size_t size = needed > CHUNK_BYTES ? needed : CHUNK_BYTES;
	struct arena_chunk *chunk = malloc(sizeof(*chunk) + size);

	if (!chunk)
		out_of_memory();
	if (a->newest || size > CHUNK_BYTES) /* most arenas never fill their first */
		prefault(chunk->bytes, size);
	*chunk = (struct arena_chunk){.older = a->newest, .size = size};
	ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
	a->newest = chunk;
	return chunk;
}

void *arena_alloc(struct arena *a, size_t count, size_t size)
{
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
		out_of_memory();

	size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + RED_ZONE;
	struct arena_chunk *chunk = a->newest;
	if (!chunk || chunk->size - chunk->used < padded)
		chunk = add_chunk(a, padded);

	void *memory = chunk->bytes + chunk->used;
	chunk->used += padded;
	ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
	return memset(memory, 0, bytes);
}

/* The array lies where deeper calls had their buffers. */
__attribute__((noinline)) static void shed_stack(void)
{
	alignas(PAGE_BYTES) char vacated[DEEP_STACK_BYTES];

	madvise(vacated, sizeof(vacated), MADV_DONTNEED);
}

void arenas_shed(void)
{
	malloc_trim(0);
	shed_stack();

	/* The next malloc writes to each free block, which after a fork would copy its page. */
	void *volatile next = malloc(PAGE_BYTES);
	free(next);
}

void arena_free(struct arena *a)
{
	while (a->newest) {
		struct arena_chunk *chunk = a->newest;

		a->newest = chunk->older;
		free(chunk);
	}
}
