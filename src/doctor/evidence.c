#include "doctor/evidence.h"

#include "base/path.h"
#include "git/history.h"
#include "git/objects.h"
#include "plan/edge.h"
#include "store/config.h"

strv paths_in_any_status(struct arena *a, const struct task_file *file)
{
	struct task_file moved = *file;
	strv paths = {0};

	for (moved.status = TASK_OPEN; moved.status < TASK_STATUS_COUNT; moved.status++)
		strv_push(a, &paths, task_file_path(a, &moved));
	return paths;
}

strv refs_under(const struct doc *d, const char *key)
{
	strv refs = {0};

	if (!str_equal(key, "depends_on")) {
		strv_extend(d->arena, &refs, ARGV(doc_link(d, key)));
		return refs;
	}
	refs = doc_list(d, key);
	vec_each (ref, &refs) {
		enum edge_type type;
		struct err malformed;
		const char *bare;

		if (edge_parse(d->arena, *ref, &bare, &type, &malformed))
			*ref = bare;
	}
	return refs;
}

/* A record branch has the workspace at its top, wherever that is in the checkout. */
static strv in_repository(const struct ward *ward, const strv *paths)
{
	struct arena *a = ward->ws->arena;
	const char *below = str_after(ward->ws->dir, str_format(a, "%s/", ward->repo->root));
	const char *dir =
		below && !config_text(ward->ws, CONFIG_RECORD_BRANCH) ? below : WORKSPACE_DIR;
	strv full = {0};

	vec_each (path, paths)
		strv_push(a, &full, path_join(a, dir, *path));
	return full;
}

/* The document with the id of `now`, as a commit had it. Its arena is NULL if it was not there. */
static bool version_at(const struct ward *ward, const char *commit, const strv *paths,
		       const struct doc *now, struct doc *then, struct err *e)
{
	strv full = in_repository(ward, paths);
	struct err broken;
	struct blob *blobs;

	if (!git_read_files(ward->repo, commit, full.items, &blobs, e))
		return false;
	for (size_t i = 0; i < full.len; i++)
		if (blobs[i].text &&
		    doc_parse(ward->ws->arena, full.items[i], str_of(blobs[i].text), then,
			      &broken) &&
		    str_equal(doc_get(then, "id"), doc_get(now, "id")))
			return true;
	*then = (struct doc){0};
	return true;
}

/* The first commit on any branch, or in a merge under way, that has the reference. Or NULL. */
static bool find_origin(const struct ward *ward, const struct reference *reference,
			const char **origin, struct err *e)
{
	strv paths = in_repository(ward, &reference->paths);
	strv commits;

	if (!git_commits_touching(ward->repo, &paths, &commits, e))
		return false;
	*origin = NULL;
	for (size_t i = 0; i < commits.len && !*origin; i++) {
		struct doc then;

		if (!version_at(ward, commits.items[i], &reference->paths, reference->doc, &then,
				e))
			return false;

		strv refs = then.arena ? refs_under(&then, reference->key) : (strv){0};
		if (strv_has(&refs, reference->ref))
			*origin = commits.items[i];
	}
	return true;
}

/* Keeps those that the commit has, or those that it lacks. */
static bool keep_by_commit(const struct ward *ward, const char *commit, bool present,
			   patient_list *candidates, struct err *e)
{
	patient_list kept = {0};

	for (size_t i = 0; i < candidates->len; i++) {
		struct patient *p = candidates->items[i];
		strv paths = paths_in_any_status(ward->ws->arena, &p->found);
		struct doc then;

		if (!version_at(ward, commit, &paths, &p->task.doc, &then, e))
			return false;
		if ((then.arena != NULL) == present)
			vec_push(ward->ws->arena, &kept, p);
	}
	*candidates = kept;
	return true;
}

/* Its writer saw only their own clone's task. After a rebase, that is the one added with it. */
static bool by_history(const struct ward *ward, const struct reference *reference,
		       patient_list candidates, struct patient **meant, struct err *e)
{
	const char *origin;

	if (!find_origin(ward, reference, &origin, e))
		return false;
	if (!origin)
		return true;
	if (!keep_by_commit(ward, origin, true, &candidates, e) ||
	    (candidates.len > 1 && !keep_by_commit(ward, str_format(ward->ws->arena, "%s^", origin),
						   false, &candidates, e)))
		return false;
	*meant = candidates.len == 1 ? candidates.items[0] : NULL;
	return true;
}

/* Nothing is filed with a reference to a task that does not exist yet. */
static struct patient *by_age(const struct reference *reference, const patient_list *candidates)
{
	const char *written = doc_get(reference->doc, "created");
	struct patient *meant = NULL;

	if (!written || str_equal(reference->key, "blocked_by"))
		return NULL; /* that key is set long after filing */
	for (size_t i = 0; i < candidates->len; i++) {
		struct patient *p = candidates->items[i];

		if (strcmp(str_or(doc_get(&p->task.doc, "created"), ""), written) > 0)
			continue;
		if (meant)
			return NULL;
		meant = p;
	}
	return meant;
}

bool evidence_weigh(const struct ward *ward, const struct reference *reference,
		    const patient_list *candidates, struct patient **meant, struct err *e)
{
	patient_list others = {0};

	for (size_t i = 0; i < candidates->len; i++)
		if (candidates->items[i] != reference->holder)
			vec_push(ward->ws->arena, &others, candidates->items[i]);
	*meant = others.len == 1 ? others.items[0] : NULL;
	if (!*meant && ward->repo && !by_history(ward, reference, others, meant, e))
		return false;
	if (!*meant)
		*meant = by_age(reference, &others);
	return true;
}
