#include "git/filters.h"

#include "base/text.h"

/* It runs nothing from the tree, and must see the very file that it is given. */
static bool is_git_lfs(const char *command)
{
	return str_after(command, "git-lfs ") || str_after(command, "git lfs ");
}

static bool list_overrides(const struct repo *repo, strv *overrides, struct err *e)
{
	const struct git_call call = {
		ARGV("config", "-z", "--get-regexp", "^filter\\..*\\.(clean|smudge|process)$"),
		.may_say_no = true};
	struct arena *a = repo->arena;
	/* Git would replace a %f in the path, and reads %% as one. */
	struct buf root = {a};
	strv entries;

	for (const char *p = text_shell_word(a, repo->root); *p; p++)
		buf_add(&root, *p == '%' ? str_of("%%") : (struct str){p, 1});
	if (!git_fields(repo, &call, &entries, e))
		return false;
	vec_each (entry, &entries) { /* the key, a line break, the command */
		struct str key = {*entry, strcspn(*entry, "\n")};
		const char *command = key.ptr + key.len + (key.ptr[key.len] != '\0');
		const char *home = str_ends(str_dup(a, key), ".process")
					   ? text_shell_word(a, repo->root)
					   : root.ptr;

		if (*command && !is_git_lfs(command))
			command = str_format(
				a, "unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; cd %s || exit; %s",
				home, command);
		strv_extend(a, overrides,
			    ARGV("-c", str_format(a, "%.*s=%s", STR_ARG(key), command)));
	}
	return true;
}

bool filters_rehomed(struct repo *repo, strv *args, struct err *e)
{
	if (!repo->filter_overrides) {
		strv *overrides = arena_new(repo->arena, strv);

		if (!list_overrides(repo, overrides, e))
			return false;
		repo->filter_overrides = overrides;
	}
	strv_extend(repo->arena, args, repo->filter_overrides->items);
	return true;
}
