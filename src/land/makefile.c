#include "land/makefile.h"

const char *const makefile_names[] = {"GNUmakefile", "makefile", "Makefile", NULL};

/* With continued lines joined. */
static char *next_line(struct arena *a, struct str *rest)
{
	struct buf joined = {a};
	bool continued = true;

	if (!rest->len)
		return NULL;
	for (struct str line; continued && str_next(rest, '\n', &line);) {
		line.len -= line.len && line.ptr[line.len - 1] == '\r';
		continued = line.len && line.ptr[line.len - 1] == '\\';
		buf_add(&joined, str_slice(line, 0, line.len - continued));
	}
	return str_dup(a, buf_str(&joined));
}

static strv words_of(struct arena *a, char *text)
{
	for (char *tab = text; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	return strv_split(a, text, ' ');
}

static void add_recipe_line(struct arena *a, struct make_rule *rule, const char *line)
{
	strv_push(a, &rule->recipe, line + strspn(line, "@-+ \t"));
}

struct make_rule makefile_rule(struct arena *a, const char *text, const char *target)
{
	struct str rest = str_of(text);
	struct make_rule rule = {0};
	bool in_rule = false;

	for (char *line; (line = next_line(a, &rest));) {
		char *colon = line + strcspn(line, ":=#");

		if (line[0] == '\t' && in_rule)
			add_recipe_line(a, &rule, line);
		if (line[0] == '\t' || *colon != ':' || colon[strspn(colon, ":")] == '=')
			continue;
		*colon = '\0';

		strv targets = words_of(a, line);
		if (!target && targets.len && targets.items[0][0] != '.')
			target = targets.items[0];
		in_rule = target && strv_has(&targets, target);
		if (!in_rule)
			continue;

		char *needs = colon + 1 + (colon[1] == ':');
		char *end = needs + strcspn(needs, ";#");
		if (*end == ';')
			add_recipe_line(a, &rule, end + 1);
		*end = '\0';
		strv_extend(a, &rule.prerequisites, words_of(a, needs).items);
		rule.exists = true;
	}
	return rule;
}
