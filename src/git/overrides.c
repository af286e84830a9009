#include "git/overrides.h"

#include "base/text.h"

/* It runs nothing from the tree, and must see the very file that it is given. */
static bool is_git_lfs(const char *command)
{
	return str_after(command, "git-lfs ") || str_after(command, "git lfs ");
}

/*
 * Git runs a filter outside the sandbox, from the top of the tree that it is working on. In an
 * agent's tree, ./clean.sh or `python -m strip` would be the agent's own code.
 */
static const char *rehomed(const struct repo *repo, const char *key, const char *command)
{
	bool has_placeholders = !str_ends(key, ".process"); /* such as %f, and %% for a % */
	struct buf root = {repo->arena};

	if (!*command || is_git_lfs(command))
		return command;
	for (const char *p = text_shell_word(repo->arena, repo->root); *p; p++)
		buf_add(&root, *p == '%' && has_placeholders ? str_of("%%") : (struct str){p, 1});
	return str_format(repo->arena,
			  "unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; cd %s || exit; %s", root.ptr,
			  command);
}

/* A key with no value at all is true. */
static bool is_false(const char *value)
{
	for (const char *const *no = ARGV("false", "no", "off", "0", ""); value && *no; no++)
		if (str_is_nocase(str_of(value), *no))
			return true;
	return false;
}

static const char *override_of(const struct repo *repo, const char *key, const char *value)
{
	struct arena *a = repo->arena;

	/* A script that was checked out with CRLF would not run. */
	if (str_equal(key, "core.autocrlf"))
		return is_false(value) ? "core.autocrlf=false" : "core.autocrlf=input";
	if (str_equal(key, "core.eol"))
		return "core.eol=lf";
	/* Git 2.54 can turn a hook off only by its name. */
	if (str_after(key, "hook."))
		return str_format(a, "%.*s.enabled=false", (int)(strrchr(key, '.') - key), key);
	return str_format(a, "%s=%s", key, rehomed(repo, key, str_or(value, "")));
}

static bool list_overrides(const struct repo *repo, strv *overrides, struct err *e)
{
	static const char KEYS[] =
		"^(filter\\..*\\.(clean|smudge|process)|hook\\..*\\.event|core\\.(autocrlf|eol))$";
	const struct git_call call = {ARGV("config", "-z", "--get-regexp", KEYS),
				      .may_say_no = true};
	strv entries;

	if (!git_fields(repo, &call, &entries, e))
		return false;
	vec_each (entry, &entries) { /* the key, a line break, the value */
		const char *key = str_dup(repo->arena, (struct str){*entry, strcspn(*entry, "\n")});
		const char *value = str_after(*entry + strlen(key), "\n");

		strv_extend(repo->arena, overrides, ARGV("-c", override_of(repo, key, value)));
	}
	return true;
}

bool overrides_add(struct repo *repo, strv *args, struct err *e)
{
	if (!repo->overrides) {
		strv *overrides = arena_new(repo->arena, strv);

		if (!list_overrides(repo, overrides, e))
			return false;
		repo->overrides = overrides;
	}
	strv_extend(repo->arena, args, repo->overrides->items);
	return true;
}

static bool list_filters(struct repo *repo, strv *options, struct err *e)
{
	strv all = {0};

	*options = (strv){0};
	if (!overrides_add(repo, &all, e))
		return false;
	vec_each (option, &all)
		if (str_after(*option, "filter."))
			strv_extend(repo->arena, options, ARGV("-c", *option));
	return true;
}

bool overrides_for_worktree(const struct repo *repo, struct repo *guarded, struct err *e)
{
	*guarded = *repo;
	return list_filters(guarded, &guarded->options, e);
}

bool overrides_have_filters(struct repo *repo, bool *have, struct err *e)
{
	strv filters;
	bool ok = list_filters(repo, &filters, e);

	*have = filters.len;
	return ok;
}
