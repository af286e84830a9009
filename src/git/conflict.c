#include "git/conflict.h"

enum part {
	SHARED,
	OURS,
	BASE,
	THEIRS,
};

bool conflict_split(struct arena *a, struct str text, struct str sides[2])
{
	struct buf ours = {a};
	struct buf theirs = {a};
	enum part part = SHARED;
	bool any = false;

	for (struct str line; str_next(&text, '\n', &line);) {
		if (str_starts(line, "<<<<<<< ")) {
			if (part != SHARED)
				return false;
			part = OURS;
			any = true;
		} else if (part == OURS && str_starts(line, "|||||||")) {
			part = BASE;
		} else if ((part == OURS || part == BASE) && str_is(str_trim(line), "=======")) {
			part = THEIRS;
		} else if (part == THEIRS && str_starts(line, ">>>>>>> ")) {
			part = SHARED;
		} else {
			if (part == SHARED || part == OURS)
				buf_printf(&ours, "%.*s\n", STR_ARG(line));
			if (part == SHARED || part == THEIRS)
				buf_printf(&theirs, "%.*s\n", STR_ARG(line));
		}
	}
	sides[0] = buf_str(&ours);
	sides[1] = buf_str(&theirs);
	return any && part == SHARED;
}
