#include "cli/reply.h"

/* A record is a letter for its part, its text and a NUL. */
#define FIRST_LETTER 'a'

void reply_put(FILE *reply, enum reply_part part, const char *text)
{
	fputc(FIRST_LETTER + (int)part, reply);
	fwrite(text, 1, strlen(text) + 1, reply);
}

void reply_read(struct str records, const char *parts[REPLY_PARTS])
{
	for (struct str record; str_next(&records, '\0', &record);)
		if (record.ptr[0] >= FIRST_LETTER && record.ptr[0] < FIRST_LETTER + REPLY_PARTS)
			parts[record.ptr[0] - FIRST_LETTER] = record.ptr + 1;
}
