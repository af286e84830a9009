#include "land/makefile.h"

#include <sys/param.h>

#define PREFIXES "@-+ \t"

/* Bounds a variable that refers to itself. */
enum {
	MAX_EXPANSIONS = 64
};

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
	size_t prefixes = strspn(line, PREFIXES);

	strv_push(a, &rule->recipe,
		  str_format(a, "%s%s", memchr(line, '-', prefixes) ? "-" : "", line + prefixes));
}

struct make_rule makefile_rule(struct arena *a, const char *text, const char *target)
{
	auto_arena struct arena scratch = {0};
	struct str rest = str_of(text);
	struct make_rule rule = {0};
	bool in_rule = false;

	for (char *line; (line = next_line(&scratch, &rest));) {
		char *colon = line + strcspn(line, ":=#");

		if (line[0] == '\t' && in_rule)
			add_recipe_line(a, &rule, line);
		if (line[0] == '\t' || *colon != ':' || colon[strspn(colon, ":")] == '=')
			continue;
		*colon = '\0';

		strv targets = words_of(&scratch, line);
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

/* `kind` is what the operator starts with. A value is a buffer, so that `+=` copies little. */
static void assign(struct map *values, const char *name, char kind, struct str text)
{
	struct buf *value = map_get(values, name);

	if (value && kind == '?')
		return;
	if (value && kind == '+') {
		buf_putc(value, ' ');
	} else {
		value = arena_new(values->arena, struct buf);
		value->arena = values->arena;
		map_put(values, name, value);
	}
	buf_add(value, text);
}

struct map makefile_variables(struct arena *a, const char *text)
{
	struct map values = {a};
	struct str rest = str_of(text);

	assign(&values, "MAKE", '=', str_of("make"));
	assign(&values, "SHELL", '=', str_of("sh"));
	for (char *line; (line = next_line(a, &rest));) {
		char *sign = line + strcspn(line, ":?+=#");
		const char *value = str_after(sign + strspn(sign, ":?+"), "=");
		char kind = *sign;

		if (line[0] == '\t' || !value)
			continue;
		*sign = '\0';

		strv words = words_of(a, line); /* `export` or `override` may come first */
		assign(&values, words.len ? words.items[words.len - 1] : "", kind,
		       str_trim((struct str){value, strcspn(value, "#")}));
	}
	return values;
}

/* The value of the reference that starts at the "$", and how long that reference is. */
static const char *resolve(struct arena *a, const struct map *values, const struct make_rule *rule,
			   const char *at, size_t *len)
{
	*len = 2;
	if (at[1] == '<' && rule->prerequisites.len)
		return rule->prerequisites.items[0];
	if (at[1] == '^')
		return str_join(a, rule->prerequisites.items, " ");
	if (at[1] != '(' && at[1] != '{')
		return NULL;

	struct str name = {at + 2, strcspn(at + 2, ")}$")};
	if (name.ptr[name.len] != ')' && name.ptr[name.len] != '}')
		return NULL;
	*len = name.len + 3;

	const struct buf *value = map_get(values, str_dup(a, name));
	return value ? buf_text(value) : NULL;
}

struct expansion {
	const struct map *variables;
	const struct make_rule *rule;
	size_t allowance;
	int references_left;
	struct buf text;
};

static void expand(struct expansion *x, const char *line)
{
	while (*line) {
		size_t len = 0;
		const char *value =
			*line == '$' && x->references_left && x->allowance
				? resolve(x->text.arena, x->variables, x->rule, line, &len)
				: NULL;

		if (value) {
			x->references_left--;
			x->allowance -= MIN(x->allowance, strlen(value));
			expand(x, value);
			line += len;
		} else {
			buf_putc(&x->text, *line);
			line += str_after(line, "$$") ? 2 : 1;
		}
	}
}

const char *makefile_expand(struct arena *a, const struct map *variables,
			    const struct make_rule *rule, const char *line, size_t *allowance)
{
	struct expansion x = {variables, rule, *allowance, MAX_EXPANSIONS, {a}};

	expand(&x, line);
	*allowance = x.allowance;
	/* A variable such as $(Q) may have held make's prefixes. */
	line = buf_text(&x.text);
	return line + strspn(line, PREFIXES);
}
