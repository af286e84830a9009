#include "git/objects.h"

#include "base/fs.h"
#include "git/history.h"

enum {
	GIT_EXIT_USAGE = 129
};

static bool knows_committer(const struct repo *repo)
{
	const struct git_call call = {
		ARGV("-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT")};
	struct err no;

	return git_run(repo, &call, NULL, &no);
}

bool git_commit(const struct repo *repo, const struct commit_draft *draft, const char **commit,
		struct err *e)
{
	const struct person *author = &draft->author;
	struct arena *a = repo->arena;
	strv args = {0};
	strv env = {0};

	strv_extend(a, &args, ARGV("-c", "user.useConfigOnly=true", "commit-tree", draft->tree));
	for (size_t i = 0; i < COUNT_OF(draft->parents) && draft->parents[i]; i++)
		strv_extend(a, &args, ARGV("-p", draft->parents[i]));
	strv_extend(a, &env,
		    ARGV("GIT_AUTHOR_NAME", author->name, "GIT_AUTHOR_EMAIL", author->email));
	if (draft->date)
		strv_extend(a, &env, ARGV("GIT_AUTHOR_DATE", str_format(a, "@%s", draft->date)));

	struct git_call call = {args.items, .env = env.items, .input = str_of(draft->message)};
	if (draft->by_operator && git_line(repo, &call, commit, e))
		return true;
	if (draft->by_operator && knows_committer(repo))
		return false;
	strv_extend(a, &env,
		    ARGV("GIT_COMMITTER_NAME", author->name, "GIT_COMMITTER_EMAIL", author->email));
	call.env = env.items;
	return git_line(repo, &call, commit, e);
}

bool git_merge_base(const struct repo *repo, const char *x, const char *y, const char **base,
		    struct err *e)
{
	const struct git_call call = {ARGV("merge-base", "--", x, y), .may_say_no = true};

	return git_line(repo, &call, base, e);
}

bool git_contains(const struct repo *repo, const char *commit, const char *part)
{
	struct err absent;
	bool has;

	return commit && part &&
	       (str_equal(commit, part) ||
		(git_is_ancestor(repo, part, commit, &has, &absent) && has));
}

bool git_fork_point(const struct repo *repo, const char *ref, const char *commit, const char **fork,
		    struct err *e)
{
	const struct git_call call = {ARGV("merge-base", "--fork-point", ref, commit),
				      .may_say_no = true};

	return git_line(repo, &call, fork, e);
}

static bool peel(const struct repo *repo, const char *revision, const char *type, const char **id,
		 struct err *e)
{
	const struct git_call call = {
		ARGV("rev-parse", "--verify", str_format(repo->arena, "%s^{%s}", revision, type))};

	return git_line(repo, &call, id, e);
}

bool git_commit_of(const struct repo *repo, const char *revision, const char **commit,
		   struct err *e)
{
	return peel(repo, revision, "commit", commit, e);
}

bool git_tree_of(const struct repo *repo, const char *commit, const char **tree, struct err *e)
{
	return peel(repo, commit, "tree", tree, e);
}

bool git_has_path(const struct repo *repo, const char *commit, const char *path, bool *has,
		  struct err *e)
{
	const char *name = str_format(repo->arena, "%s:%s", commit, path);

	return git_asks(repo, ARGV("rev-parse", "--quiet", "--verify", name), has, e);
}

/* A message is a count of paths, those paths, a type and a text. */
static void add_conflicts_of_messages(struct arena *a, const char *const *field,
				      const char *const *end, strv *conflicts)
{
	for (int count;
	     field < end && str_to_int(str_of(*field), &count) && count < end - field - 2;
	     field += count + 3)
		if (count && str_after(field[count + 1], "CONFLICT"))
			strv_push_unique(a, conflicts, field[1]);
}

bool git_merge(const struct repo *repo, const char *ours, const char *theirs, const char **tree,
	       strv *conflicts, struct err *e)
{
	const struct git_call call = {
		ARGV("merge-tree", "--write-tree", "-z", "--name-only", ours, theirs),
		.may_say_no = true};
	struct arena *a = repo->arena;
	struct proc_result r = {0};

	*conflicts = (strv){0};
	if (!git_run(repo, &call, &r, e))
		return r.code == GIT_EXIT_USAGE &&
		       err_wrap(e, "cannot merge, which needs git 2.38 or later");

	/* The tree; and after a conflict its files, an empty field and messages. */
	strv fields = strv_unpack(a, r.out);
	if (!fields.len)
		return err_set(e, ERR_FAILED, "git cannot merge %s with %s", ours, theirs);
	*tree = fields.items[0];
	for (size_t i = 1; i < fields.len && *fields.items[i]; i++)
		strv_push(a, conflicts, fields.items[i]);
	/* Some are in no file, as when one side adds to a folder that the other has split. */
	if (r.code && !conflicts->len && fields.len > 2)
		add_conflicts_of_messages(a, fields.items + 2, fields.items + fields.len,
					  conflicts);
	if (r.code && !conflicts->len)
		strv_push(a, conflicts, ".");
	return true;
}

/* Before git 2.40, a merge can be told its base only through history. */
bool git_merge_from(const struct repo *repo, const char *base, const char *ours, const char *theirs,
		    const char **tree, strv *conflicts, struct err *e)
{
	const struct commit_draft graft = {str_format(repo->arena, "%s^{tree}", ours),
					   {base},
					   "Graft\n",
					   {"dacli", "dacli@localhost"}};

	return git_commit(repo, &graft, &ours, e) &&
	       git_merge(repo, ours, theirs, tree, conflicts, e);
}

bool git_parse_diff(struct arena *a, const strv *fields, file_change_list *changes, struct err *e)
{
	*changes = (file_change_list){0};
	for (size_t i = 0; i + 1 < fields->len; i += 2) {
		/* :<old mode> <new mode> <old id> <new id> <status> */
		strv words = strv_split(a, fields->items[i] + 1, ' ');

		if (words.len < 4)
			return err_set(e, ERR_FAILED, "git diff-tree printed '%s'",
				       fields->items[i]);
		vec_push(a, changes,
			 {fields->items[i + 1], (unsigned)strtoul(words.items[0], NULL, 8),
			  (unsigned)strtoul(words.items[1], NULL, 8), words.items[2],
			  words.items[3]});
	}
	return true;
}

bool git_is_object_id(const char *name)
{
	size_t digits = strspn(name, "0123456789abcdef");

	return !name[digits] && (digits == SHA1_HEX_LENGTH || digits == SHA256_HEX_LENGTH);
}

/* Saving a run's work and judging it ask the same question, one after the other. */
bool git_diff(const struct repo *repo, const char *from, const char *to, file_change_list *changes,
	      struct err *e)
{
	const struct git_call call = {ARGV("diff-tree", "-r", "-z", "--no-renames",
					   "--ignore-submodules=none", from, to)};
	struct last_answer *known = repo->diff;
	const char *question = known && git_is_object_id(from) && git_is_object_id(to)
				       ? str_format(known->arena, "%s %s", from, to)
				       : NULL;
	struct proc_result r;

	*changes = (file_change_list){0};
	if (question && str_equal(question, known->question))
		r.out = known->answer;
	else if (!git_run(repo, &call, &r, e))
		return false;
	else if (question && known->arena == repo->arena)
		*known = (struct last_answer){known->arena, question, r.out};

	strv fields = strv_unpack(repo->arena, r.out);
	return git_parse_diff(repo->arena, &fields, changes, e);
}

strv changed_paths(struct arena *a, const file_change_list *changes)
{
	strv paths = {0};

	vec_each (change, changes)
		strv_push(a, &paths, change->path);
	return paths;
}

struct str git_old_entries(struct arena *a, const file_change_list *changes)
{
	struct buf entries = {a};

	vec_each (change, changes) {
		buf_printf(&entries, "%o %s\t%s", change->old_mode, change->old_oid, change->path);
		buf_putc(&entries, '\0');
	}
	return buf_str(&entries);
}

bool git_tree_reverting(const struct repo *repo, const char *tree, const file_change_list *changes,
			const char *scratch_index, const char **reverted, struct err *e)
{
	const char *const *env = ARGV("GIT_INDEX_FILE", scratch_index);
	const struct git_call read = {ARGV("read-tree", tree), .env = env};
	const struct git_call update = {ARGV("update-index", "-z", "--index-info"), .env = env,
					.input = git_old_entries(repo->arena, changes)};
	const struct git_call write = {ARGV("write-tree"), .env = env};
	return fs_unlink(str_format(repo->arena, "%s.lock", scratch_index), e) &&
	       git_run(repo, &read, NULL, e) && git_run(repo, &update, NULL, e) &&
	       git_line(repo, &write, reverted, e);
}

/* An answer is "<name> missing", or a header that ends in a size, that many bytes and a newline. */
static struct blob next_blob(struct arena *a, struct str *output)
{
	struct str header = str_of("");
	int size = 0;

	str_next(output, '\n', &header);
	strv words = strv_split(a, str_dup(a, header), ' ');
	if (!words.len || !str_to_int(str_of(words.items[words.len - 1]), &size) ||
	    (size_t)size >= output->len)
		return (struct blob){0};

	struct str content = str_slice(*output, 0, (size_t)size);
	*output = str_slice(*output, content.len + 1, output->len);
	if (words.len != 3 || !str_equal(words.items[1], "blob"))
		return (struct blob){0};
	return (struct blob){words.items[0], str_dup(a, content)};
}

bool git_read_blobs(const struct repo *repo, const strv *names, struct blob **blobs, struct err *e)
{
	struct arena *a = repo->arena;
	struct buf requests = {a};
	struct proc_result r;

	*blobs = arena_alloc(a, names->len, sizeof(**blobs));
	if (!names->len)
		return true;
	vec_each (name, names)
		buf_printf(&requests, "%s\n", strchr(*name, '\n') ? ":" : *name);

	const struct git_call call = {ARGV("cat-file", "--batch", "--follow-symlinks"),
				      .input = buf_str(&requests)};
	if (!git_run(repo, &call, &r, e))
		return false;
	for (size_t i = 0; i < names->len; i++)
		(*blobs)[i] = next_blob(a, &r.out);
	return true;
}

bool git_read_files(const struct repo *repo, const char *commit, const char *const *paths,
		    struct blob **blobs, struct err *e)
{
	strv names = {0};

	for (; paths && *paths; paths++)
		strv_push(repo->arena, &names, str_format(repo->arena, "%s:%s", commit, *paths));
	return git_read_blobs(repo, &names, blobs, e);
}
