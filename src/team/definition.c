#include "team/definition.h"

#include <ctype.h>

bool definition_check_name(const char *noun, const char *name, struct err *e)
{
	bool valid = isalnum((unsigned char)name[0]) && strlen(name) <= DEFINITION_NAME_MAX;

	for (const char *c = name; valid && *c; c++)
		valid = isalnum((unsigned char)*c) || strchr("._-", *c);
	return valid || err_set(e, ERR_USAGE,
				"'%s' cannot name a %s; use up to %d letters, digits, '-', '_' and "
				"'.', starting with a letter or digit",
				name, noun, DEFINITION_NAME_MAX);
}

const char *definition_version(const struct doc *d)
{
	return str_or(doc_get(d, "version"), "v1");
}

const char *version_after(struct arena *a, const char *version)
{
	size_t stem = strlen(version);
	int number;

	while (stem && isdigit((unsigned char)version[stem - 1]))
		stem--;
	if (!str_to_int(str_of(version + stem), &number))
		return NULL;
	return str_format(a, "%.*s%lld", (int)stem, version, number + 1LL);
}

bool definition_bump(struct workspace *ws, const char *path, doc_loader *load,
		     const char *const *changes, const char **version, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct doc d;

	if (!txn_begin(ws, &txn, e) || !load(ws->arena, workspace_path(ws, "%s", path), &d, e))
		return false;
	*version = version_after(ws->arena, definition_version(&d));
	if (!*version)
		return err_set(e, ERR_FAILED,
			       "version '%s' does not end in a number; edit it in " WORKSPACE_DIR
			       "/%s",
			       definition_version(&d), path);
	doc_set(&d, "version", *version);
	for (; changes && *changes; changes += 2)
		doc_set(&d, changes[0], changes[1]);
	txn_put(&txn, path, d.text);
	return txn_commit(&txn, e);
}
