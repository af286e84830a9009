#include "team/skill_import.h"

#include "base/fs.h"
#include "base/id.h"
#include "base/path.h"
#include "git/clone.h"
#include "team/definition.h"
#include "team/skill.h"
#include "team/skill_files.h"

enum {
	IMPORT_MAX_SKILLS = 100
};

struct source {
	const char *dir;
	const char *label;  /* what the user called it */
	const char *origin; /* recorded in each skill; or NULL */
};

static bool import_one(const struct workspace *shared, const char *dir, const char *origin,
		       struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct workspace ws = *shared;
	auto_txn struct txn txn = {0};
	const char *name = path_base(dir);
	skill_file_list files;
	struct skill skill;

	ws.arena = &scratch;
	if (!skill_files_read(&scratch, dir, &files, e) ||
	    !skill_read(&scratch, dir, name, &skill, e))
		return err_wrap(e, "skill %s", name);
	if (!txn_begin(&ws, &txn, e) || !skill_name_is_free(&txn, name, e))
		return false;
	if (origin)
		doc_set(&skill.doc, "origin", origin);
	vec_each (file, &files) {
		const char *path = str_format(&scratch, "skills/%s/%s", name, file->path);
		struct str content =
			str_equal(file->path, skill.manifest) ? skill.doc.text : file->content;

		(file->executable ? txn_put_executable : txn_put)(&txn, path, content);
	}
	return txn_commit(&txn, e);
}

static bool find_skills(struct arena *a, const struct source *source, strv *dirs, struct err *e)
{
	const char *parent = source->dir;
	const char *nested = path_join(a, parent, "skills");

	if (skill_manifest_in(a, parent)) {
		strv_push(a, dirs, parent);
		return true;
	}
	if (!skill_folders_in(a, parent, dirs, e))
		return false;
	if (!dirs->len && !fs_readlink(a, nested)) {
		parent = nested;
		if (!skill_folders_in(a, parent, dirs, e))
			return false;
	}
	vec_each (name, dirs)
		*name = path_join(a, parent, *name);
	if (dirs->len > IMPORT_MAX_SKILLS)
		return err_set(e, ERR_REFUSED,
			       "%s has %zu skills, over the limit of %d; import those that you "
			       "need, each by its folder",
			       source->label, dirs->len, IMPORT_MAX_SKILLS);
	return dirs->len || err_set(e, ERR_NOT_FOUND,
				    "%s has no SKILL.md at its top, in its folders or in those of "
				    "skills/; import the folder that has one",
				    source->label);
}

static bool import_all(struct workspace *ws, const struct source *source, strv *imported,
		       struct err *e)
{
	strv dirs = {0};
	strv skipped = {0};

	if (!find_skills(ws->arena, source, &dirs, e))
		return false;
	vec_each (dir, &dirs) {
		struct err problem;

		if (import_one(ws, *dir, source->origin, &problem)) {
			strv_push(ws->arena, imported, path_base(*dir));
			continue;
		}
		*e = problem;
		strv_push(ws->arena, &skipped, path_base(*dir));
		if (dirs.len == 1)
			return false;
		report_warning(ws->report, "%s", problem.text);
	}
	return !skipped.len ||
	       err_set(e, e->kind,
		       "%zu of %zu skills were not imported (%s); see the warnings above",
		       skipped.len, dirs.len, strv_summary(ws->arena, &skipped));
}

bool skill_import(struct workspace *ws, const char *dir, strv *imported, struct err *e)
{
	const struct source source = {fs_realpath(ws->arena, dir), dir};

	if (!source.dir || !fs_is_dir(source.dir))
		return err_set(e, ERR_NOT_FOUND,
			       "there is no folder %s; give one that holds skills", dir);
	return import_all(ws, &source, imported, e);
}

static bool is_repository_name(struct arena *a, const char *source)
{
	const char *slash = strchr(source, '/');
	struct err invalid;

	return slash &&
	       definition_check_name("owner",
				     str_dup(a, (struct str){source, (size_t)(slash - source)}),
				     &invalid) &&
	       definition_check_name("repository", slash + 1, &invalid);
}

static bool clone(const struct workspace *ws, const char *url, struct source *source, struct err *e)
{
	const char *commit;

	if (!clone_files(ws->arena, url, source->dir, &commit, e))
		return err_wrap(e, "cannot fetch %s; check its name and your access",
				source->label);
	source->origin = str_format(ws->arena, "github:%s@%s", source->label, str_or(commit, ""));
	return true;
}

bool skill_fetch(struct workspace *ws, const char *source, strv *imported, struct err *e)
{
	struct arena *a = ws->arena;
	struct err ignored;

	if (!is_repository_name(a, source))
		return err_set(e, ERR_USAGE,
			       "'%s' is not owner/repo; for a folder, use `dacli skill import`",
			       source);
	if (str_ends(source, ".git"))
		source = str_dup(a, (struct str){source, strlen(source) - strlen(".git")});

	const char *url = str_format(a, "https://github.com/%s.git", source);
	report_step(ws->report, "%s %s", ws->dry_run ? "would clone" : "cloning", url);
	if (ws->dry_run)
		return true;

	const char *scratch = workspace_path(ws, "build/fetch-%s", id_ulid(a));
	struct source fetched = {path_join(a, scratch, path_base(source)), source};
	bool ok = clone(ws, url, &fetched, e) && import_all(ws, &fetched, imported, e);
	fs_remove_tree(scratch, &ignored);
	return ok;
}
