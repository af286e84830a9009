#include "github/wiki.h"

#include "base/fs.h"
#include "git/clone.h"

/* As gh's own commands do, so that its login serves where git has none. */
#define GH_LOGIN "!gh auth git-credential"

static bool clone(const struct outlet *o, const char *folder, struct bare_clone *wiki,
		  struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	const char *home = str_or(js_get(o->repository, "html_url"), "");

	if (!json_is_true(json_object_get(o->repository, "has_wiki")))
		return err_set(e, ERR_REFUSED, "%s has no wiki; turn it on in its settings",
			       o->link.repo);
	return clone_bare(a, str_format(a, "%s.wiki.git", home), folder, wiki, e) ||
	       err_wrap(e, "a wiki exists only once it has a page; if need be, add one at %s/wiki",
			home);
}

static bool update(struct outlet *o, const struct wiki_page *page, const char *folder,
		   bool *changed, struct err *e)
{
	struct workspace *ws = o->gh->ws;
	const char *file = str_format(ws->arena, "%s.md", page->name);
	const char *text = outlet_text(o, page->text, PROSE_PAGE);
	struct commit_draft draft = {.message = str_format(ws->arena, "Update %s", file),
				     .author = page->author};
	struct bare_clone wiki = {.credential_helper = GH_LOGIN};
	const char *commit;
	struct blob *old;

	if (!clone(o, folder, &wiki, e) || !git_read_files(&wiki.repo, "HEAD", ARGV(file), &old, e))
		return false;
	*changed = !str_equal(old->text, text);
	if (old->text && !page->force && strncmp(old->text, text, strcspn(text, "\n")) != 0)
		return err_set(
			e, ERR_REFUSED,
			"the wiki's page %s was not made by dacli; add --force to replace it",
			page->name);
	return !*changed || ws->dry_run ||
	       (clone_commit_file(&wiki, file, text, &draft, &commit, e) &&
		outlet_confirm(o, false, e) &&
		(clone_push(&wiki, commit, e) ||
		 err_wrap(e, "the wiki may be as it was; run this again")));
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
