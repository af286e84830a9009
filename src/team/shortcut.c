#include "team/shortcut.h"

#include "base/path.h"
#include "base/text.h"
#include "store/value.h"
#include "team/definition.h"
#include "team/expand.h"
#include "team/named.h"

const char *const shortcut_effect_names[] = {"read", "write", "destructive", NULL};

static const struct named_kind SHORTCUTS = {"shortcut", "shortcuts", "see `dacli run --list`"};
/* The flags that `run` takes for itself. */
static const char *const RESERVED[] = {"cmd", "confirm", "dry-run", "help", "json", "list", NULL};

static struct shortcut shortcut_of(const char *name, const struct doc *d)
{
	return (struct shortcut){
		.name = name,
		.command = doc_get(d, "command"),
		.effect = doc_get(d, "effect"),
		.summary = doc_get(d, "summary"),
		.dir = doc_get(d, "dir"),
		.why = doc_prose(d),
		.params = doc_list(d, "params"),
		.roles = doc_list(d, "roles"),
		.literal = doc_is_true(d, "literal"),
	};
}

static bool check_fields(struct arena *a, const struct shortcut *s, struct err *e)
{
	const char *dir = path_clean(a, str_or(s->dir, "."));

	if (!s->command)
		return err_set(e, ERR_USAGE, "its command is empty");
	if (!s->effect || str_index(shortcut_effect_names, s->effect) < 0)
		return err_set(e, ERR_USAGE, "its effect must be read, write or destructive");
	return (dir && *dir != '/') ||
	       err_set(e, ERR_USAGE, "its dir must be a relative path below the root, not '%s'",
		       s->dir);
}

static bool read_shortcut(const char *name, const struct doc *d, struct shortcut *s, struct err *e)
{
	*s = shortcut_of(name, d);
	return check_fields(d->arena, s, e) ||
	       err_set(e, ERR_FAILED, "shortcut %s: %s; edit " WORKSPACE_DIR "/%s", name, e->text,
		       named_path(d->arena, &SHORTCUTS, name));
}

bool shortcut_load(const struct workspace *ws, const char *name, struct shortcut *s, struct err *e)
{
	struct doc d;

	return named_load(ws, &SHORTCUTS, name, &d, e) && read_shortcut(name, &d, s, e);
}

bool shortcut_load_all(const struct workspace *ws, shortcut_list *shortcuts, struct err *e)
{
	named_doc_list docs;

	*shortcuts = (shortcut_list){0};
	if (!workspace_docs(ws, SHORTCUTS.folder, &docs, e))
		return false;
	vec_each (file, &docs) {
		struct shortcut s;
		struct err broken;

		if (read_shortcut(file->name, &file->doc, &s, &broken))
			vec_push(ws->arena, shortcuts, s);
		else
			report_warning(ws->report, "skipped %s", broken.text);
	}
	return true;
}

static strv param_names(struct arena *a, const struct shortcut *s)
{
	strv names = {0};

	vec_each (param, &s->params)
		strv_push(a, &names, str_dup(a, (struct str){*param, strcspn(*param, "=")}));
	return names;
}

static bool check_params(struct arena *a, const struct shortcut *s, struct err *e)
{
	strv names = param_names(a, s);
	strv seen = {0};

	vec_each (name, &names) {
		if (!definition_check_name("parameter", *name, e))
			return false;
		if (str_index(RESERVED, *name) >= 0)
			return err_set(e, ERR_USAGE,
				       "--%s is a flag of `dacli run`; rename the parameter",
				       *name);
		if (strv_has(&seen, *name))
			return err_set(e, ERR_USAGE, "the parameter '%s' is declared twice", *name);
		strv_push(a, &seen, *name);
	}
	return true;
}

/* Trying it with every parameter set finds the faults inside optional groups too. */
static bool check_template(struct arena *a, const struct shortcut *s, struct err *e)
{
	strv names = param_names(a, s);
	strv arguments = {0};
	const char *command;

	vec_each (name, &names)
		strv_extend(a, &arguments, ARGV(*name, "x"));
	return shortcut_expand(a, s, &arguments, &command, e);
}

bool shortcut_add(struct workspace *ws, const struct actor *actor, const struct shortcut *s,
		  struct err *e)
{
	struct arena *a = ws->arena;
	struct doc d = doc_new_object(a, str_format(a, "sc-%s", s->name), "shortcut", actor->id);

	if (!check_fields(a, s, e) || !check_params(a, s, e))
		return err_wrap(e, "shortcut %s", s->name);
	if (!check_template(a, s, e))
		return false;
	doc_set(&d, "name", s->name);
	doc_set(&d, "summary", s->summary);
	doc_set(&d, "command", s->command);
	doc_set(&d, "effect", s->effect);
	doc_set_list(&d, "params", s->params.items);
	doc_set_list(&d, "roles", s->roles.items);
	doc_set(&d, "dir", s->dir);
	doc_set(&d, "literal", s->literal ? "true" : NULL);
	doc_append(&d, str_format(a, "# %s", s->name));
	if (s->why)
		doc_append(&d, markdown_as_prose(a, s->why));
	return named_create(ws, &SHORTCUTS, s->name, d.text, e);
}

bool shortcut_remove(struct workspace *ws, const char *name, struct err *e)
{
	auto_txn struct txn txn = {0};
	named_doc_list roles;

	if (!txn_begin(ws, &txn, e) || !named_remove(&txn, &SHORTCUTS, name, e) ||
	    !workspace_docs(ws, "roles", &roles, e))
		return false;
	vec_each (role, &roles) {
		strv listed = doc_list(&role->doc, "shortcuts");

		if (strv_has(&listed, name))
			return err_set(e, ERR_REFUSED,
				       "role %s lists shortcut %s; change " WORKSPACE_DIR
				       "/roles/%s.md first",
				       role->name, name, role->name);
	}
	return txn_commit(&txn, e);
}

static bool explain_unknown_argument(struct arena *a, const struct shortcut *s, const char *name,
				     struct err *e)
{
	strv names = param_names(a, s);
	strv flags = {0};

	strv_extend(a, &flags, names.items);
	strv_extend(a, &flags, RESERVED);

	const char *closest = text_closest(name, flags.items);
	if (closest)
		return err_set(e, ERR_USAGE, "unknown flag --%s; did you mean --%s?", name,
			       closest);
	return err_set(e, ERR_USAGE, "unknown flag --%s; shortcut %s takes %s%s", name, s->name,
		       names.len ? "--" : "no parameters", str_join(a, names.items, ", --"));
}

bool shortcut_expand(struct arena *a, const struct shortcut *s, const strv *arguments,
		     const char **command, struct err *e)
{
	strv names = param_names(a, s);
	struct map given = {a};
	strv values = {0};

	for (size_t i = 0; i < arguments->len; i += 2) {
		const char *value = arguments->items[i + 1];

		if (!strv_has(&names, arguments->items[i]))
			return explain_unknown_argument(a, s, arguments->items[i], e);
		map_put(&given, arguments->items[i], *value ? (void *)value : NULL);
	}
	for (size_t i = 0; i < names.len; i++) {
		const char *equals = strchr(s->params.items[i], '=');

		strv_push(a, &values, names.items[i]);
		strv_push(a, &values,
			  str_or(map_get(&given, names.items[i]), equals ? equals + 1 : ""));
	}
	*command = s->command;
	return s->literal || expand_command(a, s->command, &values, command, e) ||
	       err_wrap(e, "shortcut %s", s->name);
}

bool shortcut_permit(struct arena *a, const struct shortcut *s, const struct actor *actor,
		     bool confirmed, struct err *e)
{
	if (s->roles.len && !(actor->role && strv_has(&s->roles, actor->role)))
		return err_set(
			e, ERR_REFUSED,
			"shortcut %s is only for the role %s, and the role of %s is %s; ask an "
			"agent in that role",
			s->name, str_join(a, s->roles.items, " or "), actor->id,
			str_or(actor->role, "none"));
	if (actor->grant == GRANT_RO && !str_equal(s->effect, "read"))
		return err_set(e, ERR_REFUSED,
			       "shortcut %s needs the rw grant and %s is read-only; ask a writer",
			       s->name, actor->id);
	return confirmed || !str_equal(s->effect, "destructive") ||
	       err_set(e, ERR_REFUSED,
		       "shortcut %s is destructive; read it with --dry-run, then add --confirm",
		       s->name);
}
