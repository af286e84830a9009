#include "team/skill.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "store/note_query.h"
#include "team/definition.h"

const char *const delivery_names[] = {"native", "context", "inline", NULL};

const char *skill_manifest_in(struct arena *a, const char *dir)
{
	struct err unreadable;
	strv names;

	fs_list(a, dir, "", &names, &unreadable);
	vec_each (name, &names)
		if (str_is_nocase(str_of(*name), "skill.md"))
			return *name;
	return NULL;
}

bool skill_folders_in(struct arena *a, const char *dir, strv *names, struct err *e)
{
	strv all;

	*names = (strv){0};
	if (!fs_list(a, dir, "", &all, e))
		return false;
	vec_each (name, &all)
		if (skill_manifest_in(a, path_join(a, dir, *name)))
			strv_push(a, names, *name);
	return true;
}

bool skill_read(struct arena *a, const char *dir, const char *name, struct skill *skill,
		struct err *e)
{
	const char *manifest = str_or(skill_manifest_in(a, dir), "skill.md");
	const char *path = path_join(a, dir, manifest);
	struct doc d;

	if (!doc_load_wrapped(a, path, &d, e))
		return false;

	int least = str_index(delivery_names,
			      str_or(doc_choice(&d, "min_delivery", delivery_names), "inline"));
	if (least < 0)
		return err_set(e, ERR_FAILED,
			       "%s: min_delivery must be one of %s; correct it there", path,
			       str_join(a, delivery_names, ", "));
	*skill = (struct skill){
		.name = name,
		.dir = dir,
		.manifest = manifest,
		.version = definition_version(&d),
		.description = doc_get(&d, "description"),
		.body = doc_excerpt(&d, d.body, d.text.len),
		.min_delivery = (enum delivery)least,
		.doc = d,
	};
	/* A first line that only repeats the name says nothing. */
	skill->body = str_or(str_after(skill->body, str_format(a, "# %s\n", name)), skill->body);
	if (str_equal(str_after(skill->body, "# "), name))
		skill->body = NULL;
	return true;
}

bool skill_names(const struct workspace *ws, strv *names, struct err *e)
{
	return skill_folders_in(ws->arena, workspace_path(ws, "skills"), names, e);
}

static bool read_from_library(const struct workspace *ws, const char *name, struct skill *skill,
			      struct err *e)
{
	return skill_read(ws->arena, workspace_path(ws, "skills/%s", name), name, skill, e);
}

bool skill_load(const struct workspace *ws, const char *name, struct skill *skill, struct err *e)
{
	strv known;

	if (path_is_name(name) &&
	    skill_manifest_in(ws->arena, workspace_path(ws, "skills/%s", name)))
		return read_from_library(ws, name, skill, e);
	if (skill_names(ws, &known, e))
		err_unknown(e, "skill", name, &known, "see `dacli skill list`");
	return false;
}

bool skill_load_all(const struct workspace *ws, bool strict, skill_list *skills, struct err *e)
{
	struct skill skill;
	strv names;

	*skills = (skill_list){0};
	if (!skill_names(ws, &names, e))
		return false;
	vec_each (name, &names) {
		if (read_from_library(ws, *name, &skill, e))
			vec_push(ws->arena, skills, skill);
		else if (strict)
			return false;
		else
			report_warning(ws->report, "skipped %s", e->text);
	}
	return true;
}

static bool holds_only_folders(struct arena *a, const char *top)
{
	struct err unreadable;
	strv pending = {0};

	strv_push(a, &pending, top);
	while (pending.len) {
		const char *dir = pending.items[--pending.len];
		strv names;

		if (fs_readlink(a, dir) || !fs_is_dir(dir) ||
		    !fs_list(a, dir, "", &names, &unreadable))
			return false;
		vec_each (name, &names)
			strv_push(a, &pending, path_join(a, dir, *name));
	}
	return true;
}

bool skill_name_is_free(const struct txn *txn, const char *name, struct err *e)
{
	const char *folder = str_format(txn->ws->arena, "skills/%s", name);
	const char *dir = workspace_path(txn->ws, "%s", folder);

	/* An import that was rolled back leaves its folders, which are no skill. */
	return definition_check_name("skill", name, e) &&
	       (!txn_exists(txn, folder) || holds_only_folders(txn->ws->arena, dir) ||
		err_set(e, ERR_FAILED,
			"skill %s already exists; edit or delete " WORKSPACE_DIR "/%s", name,
			folder));
}

bool skill_add(struct workspace *ws, const struct actor *actor, const struct skill_draft *draft,
	       struct err *e)
{
	struct arena *a = ws->arena;
	struct doc d = doc_new(a);
	auto_txn struct txn txn = {0};

	if (!txn_begin(ws, &txn, e) || !skill_name_is_free(&txn, draft->name, e))
		return false;
	doc_set(&d, "name", draft->name);
	doc_set(&d, "version", "v1");
	doc_set(&d, "description", draft->description);
	doc_set(&d, "min_delivery", draft->min_delivery);
	doc_set(&d, "created_by", actor->id);
	doc_set(&d, "promoted_from", draft->promoted_from);
	doc_set(&d, "origin", draft->origin);
	lineage_store(draft->lineage, &d);
	doc_append(&d, str_format(a, "# %s\n%s", draft->name,
				  text_inert(a, str_trim(str_of(draft->body)), TEXT_MANY_LINES)));
	txn_put(&txn, str_format(a, "skills/%s/skill.md", draft->name), d.text);
	return txn_commit(&txn, e);
}

bool skill_bump(struct workspace *ws, const char *name, const char **version, struct err *e)
{
	struct skill skill;

	return skill_load(ws, name, &skill, e) &&
	       definition_bump(ws, str_format(ws->arena, "skills/%s/%s", name, skill.manifest),
			       doc_load_wrapped, NULL, version, e);
}

static bool find_lesson(const struct workspace *ws, const char *ref, struct note_summary *lesson,
			struct err *e)
{
	note_summary_list notes;
	strv matches = {0};
	bool named_one = false;

	if (!notes_find(ws, &(struct note_filter){0}, &notes, e))
		return false;
	vec_each (note, &notes) {
		const char *full = str_format(ws->arena, "%s/%s", note->project, note->id);

		if (!str_equal(note->id, ref) && !str_equal(full, ref) &&
		    !str_is_nocase(str_of(note->title), ref))
			continue;
		named_one = true;
		if (str_equal(note->scope, "workspace")) {
			strv_push(ws->arena, &matches, full);
			*lesson = *note;
		}
	}
	if (!named_one)
		return err_set(e, ERR_NOT_FOUND,
			       "no note has the id or title '%s'; look for it with `dacli search`",
			       ref);
	if (!matches.len)
		return err_set(e, ERR_REFUSED,
			       "'%s' is a note for one project; give it `scope: workspace` if it "
			       "holds for all",
			       ref);
	return matches.len == 1 ||
	       err_set(e, ERR_FAILED, "'%s' names several notes; give one of %s", ref,
		       strv_summary(ws->arena, &matches));
}

bool skill_promote(struct workspace *ws, const struct actor *actor, const char *ref,
		   struct skill_draft *draft, struct err *e)
{
	struct note_summary lesson = {0};
	struct doc d;

	if (!actor_is_root(actor))
		return err_set(e, ERR_REFUSED,
			       "only the operator turns a note into standing instructions; ask "
			       "them to promote it");
	if (!find_lesson(ws, ref, &lesson, e) || !note_load(ws, &lesson, &d, e))
		return false;
	if (note_trust(&d) == TRUST_REFUTED)
		return err_set(e, ERR_REFUSED,
			       "%s has been refuted; write what is true with `dacli skill add`",
			       lesson.id);
	draft->description = str_or(lesson.title, lesson.name);
	draft->name = str_or(draft->name, str_format(ws->arena, "%.*s", DEFINITION_NAME_MAX,
						     text_slug(ws->arena, draft->description)));
	draft->body = doc_prose(&d);
	draft->promoted_from = lesson.id;
	draft->origin = doc_get(&d, "origin");
	draft->lineage = lineage_of(ws, (struct object){note_path(ws->arena, &lesson), &d});
	return skill_add(ws, actor, draft, e);
}
