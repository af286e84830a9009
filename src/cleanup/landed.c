#include "cleanup/landed.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "plan/task_work.h"
#include "run/attribution.h"
#include "run/keep.h"

static bool read_history(struct landed *landed, struct err *e)
{
	struct arena *a = landed->ws->arena;
	const char *format =
		str_format(a, "--format=%%H %%(trailers:key=%s,valueonly,separator=%%x20)",
			   trailer_key(landed->ws, "Run"));
	const struct git_call call = {
		ARGV("rev-list", "--no-commit-header", format, landed->trunk->commit, "--")};
	struct map runs = {a};
	struct proc_result r;

	if (!git_run(landed->repo, &call, &r, e))
		return false;
	landed->commits = (struct map){a};
	for (struct str line, commit;
	     str_next(&r.out, '\n', &line) && str_next(&line, ' ', &commit);) {
		map_put(&landed->commits, str_dup(a, commit), landed);
		if (line.len)
			map_put(&runs, str_dup(a, line), landed);
	}
	vec_each (ref, landed->refs)
		if (map_get(&runs, str_after(ref->name, RUN_REFS "/")))
			map_put(&landed->commits, ref->commit, landed);
	return true;
}

bool landed_knows(struct landed *landed, const char *commit, bool *has, struct err *e)
{
	if (!landed->commits.arena && !read_history(landed, e))
		return false;
	*has = map_get(&landed->commits, commit);
	return true;
}

/* The repository, but with its new objects going to `scratch`. */
static struct repo diverted(const struct repo *repo, const char *scratch)
{
	struct repo copy = *repo;

	copy.env = (strv){0};
	strv_extend(repo->arena, &copy.env, repo->env.items);
	env_set(repo->arena, &copy.env, "GIT_OBJECT_DIRECTORY", scratch);
	return copy;
}

static bool make_scratch(struct landed *landed, struct err *e)
{
	struct arena *a = landed->ws->arena;

	return fs_make_temporary_dir(a, "dacli-objects", &landed->scratch, e) &&
	       fs_write(path_join(a, landed->scratch, "info/alternates"),
			str_of(str_format(a, "%s/objects\n", landed->repo->git_dir)), 0666, e);
}

bool landed_has_branch(struct landed *landed, const struct ref *branch, bool *has, struct err *e)
{
	if (!landed_knows(landed, branch->commit, has, e))
		return false;
	if (*has)
		return true;
	if (!landed->scratch && !make_scratch(landed, e))
		return false;

	const struct repo trial = diverted(landed->repo, landed->scratch);
	if (!trunk_has(&trial, landed->trunk,
		       &(struct branch){ref_branch_name(branch), branch->commit}, has, e))
		return false;
	if (*has)
		map_put(&landed->commits, branch->commit, landed);
	return true;
}

void landed_end(struct landed *landed)
{
	struct err left;

	if (landed->scratch && !fs_remove_tree(landed->scratch, &left))
		report_warning(landed->ws->report, "%s", left.text);
}
