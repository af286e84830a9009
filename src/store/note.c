#include "store/note.h"

#include "base/clock.h"
#include "base/id.h"
#include "base/text.h"

enum {
	CLASH_SUFFIX_LENGTH = 6
};

const char *const note_kind_names[] = {"decision", "finding", "metric", "ref", NULL};
const char *const note_severity_names[] = {"major", "moderate", "minor", NULL};
const char *const note_scope_names[] = {"project", "workspace", NULL};

const char *const note_trust_names[] = {"confirmed", "unverified", "refuted", NULL};

const char *note_folder(struct arena *a, const char *project, const char *kind)
{
	return str_format(a, "projects/%s/notes/%ss", project, kind);
}

static void write_body(struct doc *d, const struct note_draft *draft)
{
	struct arena *a = d->arena;

	doc_append(d, str_format(a, "# %s", text_inert(a, str_of(draft->title), TEXT_ONE_LINE)));
	if (str_equal(draft->kind, "decision"))
		doc_add_prose(d, "Chose", str_or(draft->body, draft->title));
	else if (draft->body)
		doc_append(d, text_inert(a, str_trim(str_of(draft->body)), TEXT_MANY_LINES));
	doc_add_prose(d, "Rejected", draft->rejected);
	doc_add_prose(d, "Because", draft->because);
}

const char *note_create(struct txn *txn, const struct note_draft *draft)
{
	struct arena *a = txn->ws->arena;
	const char *folder = note_folder(a, draft->project, draft->kind);
	const char *slug = text_slug(a, draft->title);
	const char *name = slug;

	while (txn_exists(txn, str_format(a, "%s/%s.md", folder, name)))
		name = str_format(a, "%s-%s", slug, id_random(a, CLASH_SUFFIX_LENGTH));

	const char *id = str_format(a, "%c-%s", draft->kind[0], name);
	struct doc d = doc_new(a);
	doc_set(&d, "id", id);
	doc_set(&d, "kind", "note");
	doc_set(&d, "note_kind", draft->kind);
	doc_set(&d, "created", clock_stamp(a));
	doc_set(&d, "created_by", draft->author);
	doc_set_link(&d, "about", draft->about);
	doc_set(&d, "severity", draft->severity);
	doc_set(&d, "scope", draft->scope);
	doc_set(&d, "origin", draft->origin);
	doc_set(&d, "against", draft->against);
	doc_set(&d, "source_event", draft->source_event);
	lineage_store(draft->lineage, &d);
	write_body(&d, draft);
	txn_put(txn, str_format(a, "%s/%s.md", folder, name), d.text);
	return id;
}

enum trust note_trust(const struct doc *d)
{
	int trust = str_index(note_trust_names, doc_choice(d, "trust", note_trust_names));

	return trust < 0 ? TRUST_UNVERIFIED : (enum trust)trust;
}

int note_rank(const struct doc *d)
{
	const char *severity = doc_choice(d, "severity", note_severity_names);
	int rank = 0;

	while (note_severity_names[rank] && !str_equal(severity, note_severity_names[rank]))
		rank++;
	return rank * TRUST_LEVELS + (int)note_trust(d);
}
