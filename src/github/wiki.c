#include "github/wiki.h"

#include "base/env.h"
#include "base/fs.h"

/* As gh's own commands do, so that its login serves where git has none. */
#define WITH_GH_LOGIN "-c", "credential.helper=!gh auth git-credential"

static bool clone(const struct outlet *o, const char *folder, struct repo *wiki, struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	const char *home = str_or(js_get(o->repository, "html_url"), "");
	const struct git_call call = {ARGV(WITH_GH_LOGIN, "clone", "--quiet", "--bare", "--depth=1",
					   "--origin=origin", "--",
					   str_format(a, "%s.wiki.git", home), folder)};

	if (!json_is_true(json_object_get(o->repository, "has_wiki")))
		return err_set(e, ERR_REFUSED, "%s has no wiki; turn it on in its settings",
			       o->link.repo);
	if (!repo_open(a, o->gh->ws->root, wiki, e))
		return false;
	if (!git_run(wiki, &call, NULL, e))
		return err_wrap(
			e, "a wiki exists only once it has a page; if need be, add one at %s/wiki",
			home);
	wiki->root = wiki->git_dir = folder;
	env_set(a, &wiki->env, "GIT_DIR", folder);
	return true;
}

static bool commit_page(const struct repo *wiki, const char *file, const char *text,
			struct person author, const char **commit, struct err *e)
{
	struct commit_draft draft = {
		.parents = {"HEAD"},
		.message = str_format(wiki->arena, "Update %s", file),
		.author = author,
	};
	const char *blob;

	return git_line(wiki,
			&(struct git_call){ARGV("hash-object", "-w", "--stdin"),
					   .input = str_of(text)},
			&blob, e) &&
	       git_run(wiki, &(struct git_call){ARGV("read-tree", "HEAD")}, NULL, e) &&
	       git_run(wiki,
		       &(struct git_call){
			       ARGV("update-index", "--add", "--cacheinfo", "100644", blob, file)},
		       NULL, e) &&
	       git_line(wiki, &(struct git_call){ARGV("write-tree")}, &draft.tree, e) &&
	       git_commit(wiki, &draft, commit, e);
}

static bool push(const struct repo *wiki, const char *commit, struct err *e)
{
	const char *branch;

	return git_line(wiki, &(struct git_call){ARGV("symbolic-ref", "HEAD")}, &branch, e) &&
	       (git_run(wiki,
			&(struct git_call){ARGV(WITH_GH_LOGIN, "push", "--quiet", "--", "origin",
						str_format(wiki->arena, "%s:%s", commit, branch))},
			NULL, e) ||
		err_wrap(e, "the wiki may be as it was; run this again"));
}

static bool update(struct outlet *o, const struct wiki_page *page, const char *folder,
		   bool *changed, struct err *e)
{
	struct workspace *ws = o->gh->ws;
	const char *file = str_format(ws->arena, "%s.md", page->name);
	const char *text = outlet_text(o, page->text, PROSE_PAGE);
	const char *commit;
	struct repo wiki;
	struct blob *old;

	if (!clone(o, folder, &wiki, e) || !git_read_files(&wiki, "HEAD", ARGV(file), &old, e))
		return false;
	*changed = !str_equal(old->text, text);
	if (old->text && !page->force && strncmp(old->text, text, strcspn(text, "\n")) != 0)
		return err_set(
			e, ERR_REFUSED,
			"the wiki's page %s was not made by dacli; add --force to replace it",
			page->name);
	return !*changed || ws->dry_run ||
	       (commit_page(&wiki, file, text, page->author, &commit, e) &&
		outlet_confirm(o, false, e) && push(&wiki, commit, e));
}

bool wiki_publish(struct outlet *o, const struct wiki_page *page, struct datum *result,
		  struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	bool changed = false;
	const char *folder;
	struct err left;

	if (!fs_make_temporary_dir(a, "dacli-wiki", &folder, e))
		return false;

	bool ok = update(o, page, folder, &changed, e);
	if (!fs_remove_tree(folder, &left))
		report_warning(o->gh->ws->report, "%s", left.text);
	if (!ok)
		return false;
	put_text(result, "url",
		 str_format(a, "%s/wiki/%s", js_get(o->repository, "html_url"), page->name));
	put_bool(result, "changed", changed);
	put_bool(result, TEXT_ONLY "planned", o->gh->ws->dry_run);
	return true;
}
