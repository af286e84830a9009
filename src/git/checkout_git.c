/* Git's two views of a checkout: dacli's own from outside, and the throwaway .git inside. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/checkout_parts.h"
#include "git/overrides.h"
#include "git/pack.h"
#include "git/submodules.h"

enum {
	MAX_OBJECT_DIRS = 16,
	GIT_FILE_MAX_BYTES = 1024 * 1024 * 1024,
	COMPARED_MAX_BYTES =
		16 * 1024 * 1024, /* a larger index that was rewritten counts as changed */
};

#define OWN_INDEX ".git/index"
#define GIVEN_INDEX ".git/given-index"

/* The operator's settings that would hide a change, leave files out, or tie up the index. */
static const char *const SETTINGS[] = {
	"core.sparseCheckout=false", "index.sparse=false",    "core.splitIndex=false",
	"core.untrackedCache=false", "core.ignoreStat=false", "core.trustctime=true",
	"core.checkStat=default",    "core.safecrlf=false",
};

const char *checkout_file(const struct checkout *c, const char *name)
{
	return path_join(c->repo->arena, c->dir, name);
}

bool checkout_note(const struct checkout *c, const char *name, const strv *items, struct err *e)
{
	auto_arena struct arena scratch = {0};

	return items->len ? fs_write(checkout_file(c, name), strv_pack(&scratch, items), 0666, e)
			  : fs_remove_tree(checkout_file(c, name), e);
}

bool checkout_recall(const struct checkout *c, const char *name, strv *items, struct err *e)
{
	struct str packed;

	if (!fs_read_optional(c->repo->arena, checkout_file(c, name), GIT_FILE_MAX_BYTES, &packed,
			      e))
		return false;
	*items = strv_unpack(c->repo->arena, packed);
	return true;
}

bool checkout_git(const struct checkout *c, struct arena *a, struct git_call call,
		  struct proc_result *r, struct err *e)
{
	strv args = {0};
	strv env = {0};

	if (!overrides_add(c->repo, &args, e))
		return false;
	for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
		strv_extend(c->repo->arena, &args, ARGV("-c", SETTINGS[i]));
	strv_extend(c->repo->arena, &args, call.args);
	call.args = args.items;
	call.cwd = c->tree;
	strv_extend(c->repo->arena, &env,
		    ARGV("GIT_DIR", c->repo->git_dir, "GIT_WORK_TREE", c->tree, "GIT_INDEX_FILE",
			 c->index));
	strv_extend(c->repo->arena, &env, call.env);
	call.env = env.items;

	struct repo repo = *c->repo;
	repo.arena = a;
	return git_run(&repo, &call, r, e);
}

bool checkout_git_fields(const struct checkout *c, struct arena *a, const char *const *args,
			 strv *fields, struct err *e)
{
	struct proc_result r;

	if (!checkout_git(c, a, (struct git_call){args}, &r, e))
		return false;
	*fields = strv_unpack(a, r.out);
	return true;
}

static bool write_git_file(const struct checkout *c, const char *name, const char *text,
			   struct err *e)
{
	return fs_write(str_format(c->repo->arena, "%s/.git/%s", c->tree, name), str_of(text), 0666,
			e);
}

static bool copy_git_file(const struct checkout *c, const char *from_dir, const char *name,
			  struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct str content;

	return fs_read_optional(&scratch, path_join(&scratch, from_dir, name), GIT_FILE_MAX_BYTES,
				&content, e) &&
	       (!content.ptr ||
		fs_write(str_format(&scratch, "%s/.git/%s", c->tree, name), content, 0666, e));
}

/* Tags come too, because builds take their version from `git describe`. */
static bool list_refs(const struct checkout *c, const struct checkout_state *state,
		      struct buf *refs, struct err *e)
{
	const struct branch *trunk = state->trunk;
	const char *tags;

	if (!git_tags(c->repo, &tags, e))
		return false;
	if (state->commit && state->branch)
		buf_printf(refs, "%s refs/heads/%s\n", state->commit, state->branch);
	if (trunk && trunk->commit && !str_equal(trunk->name, state->branch))
		buf_printf(refs, "%s refs/heads/%s\n", trunk->commit, trunk->name);
	buf_add(refs, git_tags_file(refs->arena, tags));
	return true;
}

/* Written by hand: `git init` and its follow-ups would cost more than all the rest. */
static bool write_git_dir(const struct checkout *c, const struct checkout_state *state,
			  struct err *e)
{
	struct arena *a = c->repo->arena;
	const char *git_dir = c->repo->git_dir;
	bool sha256 = state->commit && strlen(state->commit) > SHA1_HEX_LENGTH;
	const char *head =
		state->branch ? str_format(a, "ref: refs/heads/%s", state->branch) : state->commit;
	struct buf config = {a};
	struct buf refs = {a};

	buf_printf(&config, "[core]\n\trepositoryformatversion = %d\n[submodule]\n\tactive = .\n",
		   sha256);
	if (sha256)
		buf_puts(&config, "[extensions]\n\tobjectformat = sha256\n");
	if (state->user.name)
		buf_printf(&config, "[user]\n\tname = %s\n\temail = %s\n", state->user.name,
			   state->user.email);
	return list_refs(c, state, &refs, e) && write_git_file(c, "config", buf_text(&config), e) &&
	       write_git_file(c, "HEAD", str_format(a, "%s\n", head), e) &&
	       write_git_file(c, "packed-refs", buf_text(&refs), e) &&
	       /* For put-back.sh, since `git gc` packs the agent's refs with these. */
	       write_git_file(c, "given-refs", buf_text(&refs), e) &&
	       write_git_file(c, "objects/info/alternates", str_format(a, "%s/objects\n", git_dir),
			      e) &&
	       fs_mkdirs(path_join(a, c->tree, ".git/refs"), e) &&
	       copy_git_file(c, c->dir, "index", e) && copy_git_file(c, git_dir, "shallow", e) &&
	       copy_git_file(c, git_dir, "info/exclude", e);
}

/* Git replaces its index by renaming. Where links fail, the index always counts as changed. */
static bool remember_index(const struct checkout *c, struct err *e)
{
	struct arena *a = c->repo->arena;
	const char *given = path_join(a, c->tree, GIVEN_INDEX);

	if (!fs_remove_tree(given, e))
		return false;
	UNUSED int linked = link(path_join(a, c->tree, OWN_INDEX), given);
	return true;
}

/* `git status` often writes the same bytes again. */
bool checkout_index_has_changed(const struct checkout *c)
{
	auto_arena struct arena scratch = {0};
	const char *own = path_join(&scratch, c->tree, OWN_INDEX);
	const char *given = path_join(&scratch, c->tree, GIVEN_INDEX);
	struct err unreadable;
	struct str now;
	struct str then;
	struct stat ours;
	struct stat st;

	if (lstat(own, &st) < 0 || !S_ISREG(st.st_mode))
		return false;
	if (lstat(given, &ours) < 0 || !S_ISREG(ours.st_mode))
		return true;
	if (st.st_ino == ours.st_ino)
		return false;
	return !fs_read(&scratch, own, COMPARED_MAX_BYTES, &now, &unreadable) ||
	       !fs_read(&scratch, given, now.len, &then, &unreadable) || !same_content(now, then);
}

bool checkout_shield(const struct checkout *c, const char *const *pathspecs, struct err *e)
{
	struct arena *a = c->repo->arena;
	struct proc_result files;
	strv listing = {0};
	strv update = {0};

	strv_extend(a, &listing, ARGV("ls-files", "-z", "--"));
	strv_extend(a, &listing, pathspecs);

	/* The repository's git lists them, since it has attributes that are not in the tree. */
	const struct git_call list = {listing.items, .env = ARGV("GIT_LITERAL_PATHSPECS", "0")};
	if (!checkout_git(c, a, list, &files, e) || !overrides_add(c->repo, &update, e))
		return false;
	strv_extend(a, &update, ARGV("update-index", "--skip-worktree", "-z", "--stdin"));

	const struct git_call mark = {update.items, c->tree,
				      ARGV("GIT_DIR", path_join(a, c->tree, ".git")), files.out};
	return !files.out.len || (git_run(c->repo, &mark, NULL, e) && remember_index(c, e));
}

/*
 * The checkout's own git has no filters. It would call a filtered file modified, and a stash or a
 * reset would put the stored form in its place, to be filtered a second time on the way back.
 */
static bool shield_filtered_files(const struct checkout *c, struct err *e)
{
	bool any;

	return overrides_have_filters(c->repo, &any, e) &&
	       (!any ||
		checkout_shield(c, ARGV(":(exclude,attr:!filter)", ":(exclude,attr:-filter)"), e));
}

bool checkout_make_git_dir(const struct checkout *c, const struct checkout_state *state,
			   struct err *e)
{
	return write_git_dir(c, state, e) && remember_index(c, e) && shield_filtered_files(c, e);
}

static void add_object_dirs(const struct repo *repo, strv *all)
{
	struct arena *a = repo->arena;
	strv dirs = {0};

	strv_push(a, &dirs, path_join(a, repo->git_dir, "objects"));
	for (size_t i = 0; i < dirs.len && i < MAX_OBJECT_DIRS; i++) {
		const char *dir = dirs.items[i];
		strv borrowed =
			strv_split(a, fs_peek(a, path_join(a, dir, "info/alternates")), '\n');

		vec_each (other, &borrowed)
			if (**other != '#' && str_ends(*other, "/objects"))
				strv_push(a, &dirs,
					  **other == '/' ? *other : path_join(a, dir, *other));
	}
	strv_extend(a, all, dirs.items);
}

strv checkout_object_dirs(const struct checkout *c)
{
	submodule_list submodules;
	struct err only_fewer;
	strv dirs = {0};

	add_object_dirs(c->repo, &dirs);
	submodules_recall(c, &submodules, &only_fewer);
	vec_each (s, &submodules)
		if (s->checkout.repo)
			add_object_dirs(s->checkout.repo, &dirs);
	return dirs;
}
