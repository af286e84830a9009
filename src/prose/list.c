#include "prose/list.h"

#include <ctype.h>
#include <stdint.h>

/* 0 if the line is no item. */
static size_t marker_length(struct str line)
{
	size_t digits = 0;

	while (digits < line.len && isdigit((unsigned char)line.ptr[digits]))
		digits++;
	return digits + 1 < line.len && strchr(digits ? ".)" : "-*+", line.ptr[digits]) &&
			       isblank((unsigned char)line.ptr[digits + 1])
		       ? digits + 1
		       : 0;
}

strv list_items(struct arena *a, struct str text)
{
	size_t nested_from = SIZE_MAX;
	bool fenced = false;
	strv items = {0};

	for (struct str line; str_next(&text, '\n', &line);) {
		struct str content = str_trim(line);
		size_t indent = (size_t)(content.ptr - line.ptr);
		size_t marker = marker_length(content);

		fenced ^= str_starts(content, "```") || str_starts(content, "~~~");
		if (fenced || !marker || indent >= nested_from)
			continue;
		nested_from = indent + 2;
		strv_push(a, &items, str_dup(a, str_trim(str_slice(content, marker, content.len))));
	}
	return items;
}
