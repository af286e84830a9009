#include "team/expand.h"

#include "store/value.h"
#include "team/quoting.h"

enum {
	COMMAND_MAX_BYTES = 128 * 1024 - 1 /* the most that Linux passes to `sh -c` */
};

struct expansion {
	struct quoting out;
	const strv *values;
	const char *no_group_before; /* no second search, which keeps the scan linear */
	bool blank_is_due; /* held back, so that a run of them is one and none is left at the end */
};

struct placeholder {
	const char *name, *value;
};

/* Moves what is between the opening pair at the start of `rest` and `closing` to `inside`. */
static bool take_bracketed(struct str *rest, const char *closing, struct str *inside, struct err *e)
{
	const char *end = memmem(rest->ptr, rest->len, closing, 2);

	if (!end)
		return err_set(e, ERR_USAGE, "%.2s is never closed; add %s", rest->ptr, closing);
	*inside = str_slice(*rest, 2, (size_t)(end - rest->ptr));
	*rest = str_slice(*rest, inside->len + 4, rest->len);
	return true;
}

static bool take_placeholder(const struct expansion *x, struct str *rest, struct placeholder *p,
			     struct err *e)
{
	struct str name;

	if (!take_bracketed(rest, "}}", &name, e))
		return false;
	p->name = str_dup(x->out.text.arena, str_trim(name));
	p->value = value_map_get(x->values, p->name);
	return p->value ||
	       err_set(e, ERR_USAGE, "{{%s}} is not a parameter; declare it with --param", p->name);
}

/* Of three braces, as in ${{{name}}}, the first is the shell's. */
static bool starts_placeholder(struct str rest)
{
	return str_starts(rest, "{{") && !str_starts(rest, "{{{");
}

static void flush_blank(struct expansion *x)
{
	if (x->blank_is_due && x->out.text.len)
		quoting_add(&x->out, ' ');
	x->blank_is_due = false;
}

static bool add_placeholder(struct expansion *x, struct str *rest, struct err *e)
{
	struct placeholder p;

	if (!take_placeholder(x, rest, &p, e))
		return false;
	flush_blank(x);
	return quoting_add_value(&x->out, p.value) ||
	       err_set(e, ERR_USAGE,
		       "{{%s}} stands where quotes cannot protect it, so its value may hold only "
		       "letters, digits and _-./:=@,+; to pass more, start the command with "
		       "v={{%s}}; and use \"$v\"",
		       p.name, p.name);
}

static bool group_is_filled(const struct expansion *x, struct str group, bool *filled,
			    struct err *e)
{
	*filled = true;
	while (group.len) {
		struct placeholder p;

		if (str_starts(group, "[["))
			return err_set(e, ERR_USAGE, "groups do not nest; close the first with ]]");
		if (!starts_placeholder(group))
			group = str_slice(group, 1, group.len);
		else if (take_placeholder(x, &group, &p, e))
			*filled = *filled && *p.value;
		else
			return false;
	}
	return true;
}

/* In quotes, and for [[:alpha:]], it takes a placeholder to make a group: they may be patterns. */
static bool starts_group(struct expansion *x, struct str rest)
{
	if (!str_starts(rest, "[["))
		return false;
	if (quoting_is_bare(&x->out) && !str_starts(rest, "[[:"))
		return true;
	if (rest.ptr < x->no_group_before)
		return false;

	const char *end = memmem(rest.ptr, rest.len, "]]", 2);
	if (end && memmem(rest.ptr, (size_t)(end - rest.ptr), "{{", 2))
		return true;
	x->no_group_before = end ? end : rest.ptr + rest.len;
	return false;
}

static bool check_size(size_t bytes, struct err *e)
{
	return bytes <= COMMAND_MAX_BYTES || err_set(e, ERR_USAGE,
						     "the command reaches the limit of 128 KiB; "
						     "move it, or its long values, into a file");
}

static bool add_text(struct expansion *x, struct str rest, struct err *e);

/* Recurses once, since groups do not nest. */
static bool add_group(struct expansion *x, struct str *rest, struct err *e)
{
	struct str group;
	bool filled;

	if (!take_bracketed(rest, "]]", &group, e) || !group_is_filled(x, group, &filled, e))
		return false;
	if (!filled)
		return true;
	x->blank_is_due = quoting_is_bare(&x->out);
	if (!add_text(x, group, e))
		return false;
	x->blank_is_due = quoting_is_bare(&x->out);
	return true;
}

static void add_byte(struct expansion *x, struct str *rest)
{
	char c = rest->ptr[0];

	*rest = str_slice(*rest, 1, rest->len);
	if ((c == ' ' || c == '\t') && quoting_is_bare(&x->out)) {
		x->blank_is_due = true;
		return;
	}
	flush_blank(x);
	quoting_add(&x->out, c);
}

static bool add_text(struct expansion *x, struct str rest, struct err *e)
{
	bool ok = true;

	while (ok && rest.len) {
		if (starts_placeholder(rest))
			ok = add_placeholder(x, &rest, e);
		else if (starts_group(x, rest))
			ok = add_group(x, &rest, e);
		else
			add_byte(x, &rest);
		ok = ok && check_size(x->out.text.len, e);
	}
	return ok;
}

bool expand_command(struct arena *a, const char *template, const strv *values, const char **command,
		    struct err *e)
{
	struct expansion x = {quoting_start(a), values, template};

	if (!check_size(strlen(template), e) || !add_text(&x, str_trim(str_of(template)), e))
		return false;
	*command = buf_text(&x.out.text);
	return true;
}
