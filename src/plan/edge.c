#include "plan/edge.h"

const char *const edge_type_names[] = {"FS", "SS", "FF", "SF", NULL};

bool edge_parse(struct arena *a, const char *spelling, const char **ref, enum edge_type *type,
		struct err *e)
{
	const char *colon = strrchr(spelling, ':');

	*ref = spelling;
	*type = EDGE_FS;
	if (!colon)
		return true;
	*ref = str_dup(a, (struct str){spelling, (size_t)(colon - spelling)});
	for (; edge_type_names[*type]; ++*type)
		if (str_is_nocase(str_trim(str_of(colon + 1)), edge_type_names[*type]))
			return true;
	return err_set(e, ERR_USAGE, "the dependency '%s' must end in :FS, :SS, :FF or :SF",
		       spelling);
}

bool edge_hinders(enum edge_type type, const struct task_file *on)
{
	return !on || (type != EDGE_SS && on->status != TASK_DONE);
}
