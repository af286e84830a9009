#include "git/submodules.h"

#include "base/digest.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "git/checkout_parts.h"

/* The fields of each submodule in the note. */
enum {
	PATH,
	COMMIT,
	GIT_DIR, /* empty if it was not filled */
	FIELD_COUNT
};

/* What this process knows of one of the operator's clones. */
struct clone {
	struct repo repo; /* git_dir is NULL until it has been opened */
	const char *has;  /* the commit that was last found in it */
	bool reported;
};

static struct submodule submodule_at(const struct checkout *parent, const char *path,
				     const char *commit, struct repo *repo)
{
	struct arena *a = parent->repo->arena;
	const char *dir = str_format(a, "%s/modules/%s", parent->dir, digest_of(a, str_of(path)));

	return (struct submodule){path,
				  commit,
				  {repo, dir, path_join(a, parent->tree, path),
				   path_join(a, dir, "index"),
				   parent->name ? path_join(a, parent->name, path) : path}};
}

static bool is_real_folder(struct arena *a, const char *top, const char *path)
{
	const char *real_top = fs_realpath(a, top);
	const char *folder = real_top ? path_join(a, real_top, path) : NULL;

	return folder && fs_is_dir(folder) && str_equal(fs_realpath(a, folder), folder);
}

/* A partial clone would otherwise fetch what it lacks. */
static void keep_offline(struct repo *repo)
{
	env_set(repo->arena, &repo->env, "GIT_ALLOW_PROTOCOL", "none");
}

static struct clone *clone_at(struct repo *parent, const char *path)
{
	struct arena *a = parent->arena;

	parent->clones.arena = a;
	if (!map_get(&parent->clones, path))
		map_put(&parent->clones, path, arena_new(a, struct clone));
	return map_get(&parent->clones, path);
}

/* Never through a link or inside the workspace, where an agent could have written the .git. */
static bool open_clone(const struct repo *parent, const char *path, struct repo *repo)
{
	struct arena *a = parent->arena;
	const char *root = path_join(a, parent->root, path);
	struct repo opened;
	struct err broken;

	if (path_matches_any(ARGV(WORKSPACE_DIR), path) || !is_real_folder(a, parent->root, path) ||
	    !fs_exists(path_join(a, root, ".git")) || !repo_open(a, root, &opened, &broken) ||
	    !str_equal(opened.root, root))
		return false;
	*repo = opened;
	keep_offline(repo);
	return true;
}

/* NULL if the clone has the commit. */
static const char *obstacle(const struct repo *parent, const char *path, const char *commit,
			    struct clone *clone)
{
	struct err missing;

	if (!clone->repo.git_dir && !open_clone(parent, path, &clone->repo))
		return "you have not initialised it";
	if (!str_equal(clone->has, commit) &&
	    !git_run(&clone->repo, &(struct git_call){ARGV("cat-file", "-e", commit)}, NULL,
		     &missing))
		return str_format(parent->arena, "your clone of it lacks commit %s",
				  git_short(parent->arena, commit));
	clone->has = commit;
	return NULL;
}

bool submodules_find(const struct checkout *c, struct reporter *report, submodule_list *found,
		     struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct arena *a = c->repo->arena;
	strv entries;

	*found = (submodule_list){0};
	if (!checkout_git_fields(c, &scratch, ARGV("ls-files", "-z", "--stage"), &entries, e))
		return false;
	vec_each (entry, &entries) { /* "<mode> <id> <stage>\t<path>" */
		const char *id = str_after(*entry, "160000 ");

		if (!id)
			continue;

		const char *commit = str_dup(a, (struct str){id, strcspn(id, " ")});
		const char *path = str_dup(a, str_of(id + strcspn(id, "\t") + 1));
		struct clone *clone = clone_at(c->repo, path);
		const char *why = obstacle(c->repo, path, commit, clone);
		struct submodule s = submodule_at(c, path, commit, why ? NULL : &clone->repo);

		if (why && !clone->reported && c->repo->is_cache)
			report_warning(report,
				       "the submodule %s is empty, since submodules do not travel; "
				       "if the work needs it, use --executor local",
				       s.checkout.name);
		else if (why && !clone->reported)
			report_warning(report,
				       "the submodule %s is empty, because %s; run `git submodule "
				       "update --init --recursive`",
				       s.checkout.name, why);
		clone->reported = why != NULL;
		vec_push(a, found, s);
	}
	return true;
}

bool submodules_fillable(struct repo *repo, const char *commit, strv *paths, struct err *e)
{
	const struct git_call call = {ARGV("ls-tree", "-z", "-r", "-d", commit)};
	struct arena *a = repo->arena;
	strv entries = {0};

	*paths = (strv){0};
	if (fs_exists(path_join(a, repo->root, ".gitmodules")) &&
	    !git_fields(repo, &call, &entries, e))
		return false;
	vec_each (entry, &entries) { /* "<mode> <type> <id>\t<path>" */
		const char *id = str_after(*entry, "160000 commit ");

		if (!id)
			continue;

		const struct str oid = {id, strcspn(id, "\t")};
		const char *path = id + oid.len + 1;
		if (!obstacle(repo, path, str_dup(a, oid), clone_at(repo, path)))
			strv_push(a, paths, path);
	}
	return true;
}

struct checkout_state submodule_state(const struct submodule *s,
				      const struct checkout_state *parent)
{
	return (struct checkout_state){s->commit, .user = parent->user, .report = parent->report};
}

bool submodules_fill(const struct checkout *c, const submodule_list *found,
		     const struct checkout_state *parent, struct err *e)
{
	strv note = {0};

	vec_each (s, found) {
		const struct checkout_state state = submodule_state(s, parent);
		const struct repo *clone = s->checkout.repo;

		if (clone &&
		    (!fs_mkdirs(s->checkout.dir, e) || !checkout_reset(&s->checkout, &state, e)))
			return err_wrap(e, "submodule %s", s->path);
		strv_extend(c->repo->arena, &note,
			    ARGV(s->path, s->commit, clone ? clone->git_dir : ""));
	}
	return checkout_note(c, NOTE_SUBMODULES, &note, e);
}

static struct repo *clone_as_recorded(const struct repo *parent, const char *const *row)
{
	struct arena *a = parent->arena;
	struct repo *repo = arena_new(a, struct repo);

	*repo = (struct repo){a, path_join(a, parent->root, row[PATH]), row[GIT_DIR],
			      parent->program};
	strv_extend(a, &repo->env, parent->env.items);
	keep_offline(repo);
	return repo;
}

static bool recall_below(const struct checkout *c, submodule_list *all, struct err *e)
{
	struct arena *a = c->repo->arena;
	strv note;

	if (!checkout_recall(c, NOTE_SUBMODULES, &note, e))
		return false;
	for (size_t i = 0; i + FIELD_COUNT <= note.len; i += FIELD_COUNT) {
		const char *const *row = note.items + i;
		struct repo *clone = *row[GIT_DIR] ? clone_as_recorded(c->repo, row) : NULL;
		struct submodule s = submodule_at(c, row[PATH], row[COMMIT], clone);

		if (!is_real_folder(a, c->tree, s.path))
			continue;
		vec_push(a, all, s);
		if (clone && !recall_below(&s.checkout, all, e))
			return false;
	}
	return true;
}

bool submodules_recall(const struct checkout *c, submodule_list *all, struct err *e)
{
	*all = (submodule_list){0};
	return recall_below(c, all, e);
}
