#include "plan/record_branch.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "git/branch.h"
#include "git/files.h"
#include "git/objects.h"
#include "store/consent.h"

bool record_branch_find(const struct repo *repo, const char *name, struct record_branch *record,
			struct err *e)
{
	struct branch newest;

	if (!branch_newest_copy(repo, name, &newest, e))
		return false;
	*record = (struct record_branch){newest.name, newest.commit};
	return true;
}

/* A tree can be built to hold any name. Case is ignored, as some file systems do. */
bool record_is_restorable(struct arena *a, const char *path)
{
	if (!path || !str_equal(path_clean(a, path), path) || path[0] == '/' ||
	    !text_is_line(str_of(path)))
		return false;

	struct str rest = str_of(path);
	for (struct str part; str_next(&rest, '/', &part);) {
		if (str_is_nocase(part, ".git") || str_is_nocase(part, WORKSPACE_DIR) ||
		    str_is(part, "."))
			return false;
		if (part.ptr == path && workspace_keeps_local(part))
			return false;
	}
	return true;
}

static bool check_config(struct arena *a, const struct record_branch *record, struct err *e)
{
	vec_each (file, &record->files) {
		if (!str_equal(file->path, "config.yml"))
			continue;

		strv lines = strv_split(a, file->content.ptr, '\n');
		vec_each (line, &lines) {
			const char *format = str_after(*line, "format:");

			if (format && !str_is(str_trim(str_of(format)), "0"))
				return err_set(
					e, ERR_FAILED,
					"the workspace on %s has format%s and this dacli reads "
					"format 0; upgrade dacli",
					record->name, format);
		}
		return true;
	}
	return err_set(e, ERR_FAILED,
		       "%s has no " WORKSPACE_DIR
		       "/config.yml; pass --restore=false to start afresh",
		       record->name);
}

bool record_branch_read(const struct workspace *ws, const struct repo *repo,
			struct record_branch *record, struct err *e)
{
	struct arena *a = ws->arena;
	tree_file_list files;
	struct blob *blobs;
	strv skipped = {0};
	strv oids = {0};

	if (!git_tree_files(repo, record->commit, &files, e))
		return false;
	vec_each (file, &files) {
		const char *path = str_after(file->path, WORKSPACE_DIR "/");

		if (!file->is_regular || file->size > DOC_MAX_BYTES ||
		    !record_is_restorable(a, path)) {
			strv_push(a, &skipped, file->path);
			continue;
		}
		strv_push(a, &oids, file->oid);
		vec_push(a, &record->files, {path, {NULL, file->size}, file->is_executable});
	}
	if (!git_read_blobs(repo, &oids, &blobs, e))
		return false;
	for (size_t i = 0; i < record->files.len; i++) {
		record->files.items[i].content.ptr = blobs[i].text;
		if (!blobs[i].text)
			return err_set(e, ERR_FAILED, "%s is incomplete; fetch it again",
				       record->name);
	}
	if (skipped.len)
		report_warning(ws->report, "not restored from %s: %s", record->name,
			       strv_summary(a, &skipped));
	return check_config(a, record, e);
}

/* The checkout may have brought a link that leads out of the workspace. */
static bool check_place(const struct workspace *ws, const struct recorded_file *file,
			struct map *checked, struct err *e)
{
	const char *path = workspace_path(ws, "%s", file->path);
	struct str existing;

	for (const char *part = path; path_within(part, ws->dir) && !map_get(checked, part);
	     part = path_dir(ws->arena, part)) {
		if (fs_readlink(ws->arena, part))
			return err_set(e, ERR_REFUSED, "%s is a link; remove it", part);
		map_put(checked, part, checked);
	}
	return fs_read_optional(ws->arena, path, DOC_MAX_BYTES, &existing, e) &&
	       (!existing.ptr || same_content(existing, file->content) ||
		err_set(e, ERR_REFUSED, "%s differs from the recorded file; move it away", path));
}

bool record_branch_restore(struct workspace *ws, const struct record_branch *record, struct err *e)
{
	struct map checked = {ws->arena};
	auto_txn struct txn txn = {0};

	vec_each (file, &record->files)
		if (!check_place(ws, file, &checked, e))
			return false;
	if (!txn_begin(ws, &txn, e))
		return false;
	vec_each (file, &record->files)
		(file->executable ? txn_put_executable : txn_put)(&txn, file->path, file->content);
	txn_put(&txn, RESTORED_MARK, str_of(record->name));
	return txn_commit(&txn, e);
}
