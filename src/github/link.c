#include "github/link.h"

#include <ctype.h>

#include "store/value.h"

#define REPO_KEY "github_repo"
#define HOST_KEY "github_host"
#define PUBLIC_KEY "github_public_confirmed"
#define INTERNAL_KEY "github_internal_disclosure"
#define MAPPING_KEY "github"

static size_t name_length(const char *text)
{
	size_t len = 0;

	while (isalnum((unsigned char)text[len]) || (text[len] && strchr("-._", text[len])))
		len++;
	return len;
}

bool repo_name_check(const char *name, struct err *e)
{
	const char *slash = name + name_length(name);

	if (isalnum((unsigned char)*name) && *slash == '/' && !slash[1 + name_length(slash + 1)] &&
	    str_index(ARGV("", ".", ".."), slash + 1) < 0)
		return true;
	return err_set(e, ERR_USAGE, "'%s' is not a repository's name; write it as owner/name",
		       name);
}

bool host_name_check(const char *name, struct err *e)
{
	return (isalnum((unsigned char)*name) && !name[name_length(name)]) ||
	       err_set(e, ERR_USAGE, "'%s' is not a host's name; write it as github.example.com",
		       name);
}

bool repo_name_equal(const char *x, const char *y)
{
	return x && y && str_is_nocase(str_of(x), y);
}

bool project_is_linked(const struct project *p)
{
	return doc_get(&p->doc, REPO_KEY);
}

bool link_of(const struct project *p, struct link *link, struct err *e)
{
	*link = (struct link){p->slug, doc_get(&p->doc, REPO_KEY),
			      .host = doc_get(&p->doc, HOST_KEY)};
	if (!link->repo)
		return err_set(e, ERR_REFUSED,
			       "project %s is not linked to GitHub; run `dacli github link %s`",
			       p->slug, p->slug);
	if (!repo_name_check(link->repo, e))
		return err_wrap(e, REPO_KEY " of project %s", p->slug);
	if (link->host && !host_name_check(link->host, e))
		return err_wrap(e, HOST_KEY " of project %s", p->slug);
	link->public_allowed = repo_name_equal(doc_get(&p->doc, PUBLIC_KEY), link->repo);
	link->internal_allowed =
		link->public_allowed && repo_name_equal(doc_get(&p->doc, INTERNAL_KEY), link->repo);
	return true;
}

bool link_load(const struct workspace *ws, const char *project, struct link *link, struct err *e)
{
	struct project p;

	return project_load(ws, project, &p, e) && link_of(&p, link, e);
}

bool projects_linked_to(const struct workspace *ws, const char *repo, strv *slugs, struct err *e)
{
	project_list projects = {0};

	*slugs = (strv){0};
	if (!project_load_all(ws, &projects, e))
		return false;
	vec_each (p, &projects)
		if (repo_name_equal(doc_get(&p->doc, REPO_KEY), repo))
			strv_push(ws->arena, slugs, p->slug);
	return true;
}

void link_store(const struct link *link, struct project *p)
{
	doc_set(&p->doc, REPO_KEY, link->repo);
	doc_set(&p->doc, HOST_KEY, link->host);
	doc_set(&p->doc, PUBLIC_KEY, link->public_allowed ? link->repo : NULL);
	doc_set(&p->doc, INTERNAL_KEY, link->internal_allowed ? link->repo : NULL);
}

const char *link_path(struct arena *a, const struct link *link, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *rest = str_vformat(a, format, args);
	va_end(args);
	return str_format(a, "repos/%s/%s", link->repo, rest);
}

int mapping_get(const struct doc *d, const char *repo)
{
	strv block = doc_map(d, MAPPING_KEY);
	int issue;

	return repo_name_equal(value_map_get(&block, "repo"), repo) &&
			       str_to_int(str_of(value_map_get(&block, "issue")), &issue)
		       ? issue
		       : 0;
}

void mapping_set(struct doc *d, const char *repo, int issue)
{
	doc_set_block(d, MAPPING_KEY,
		      ARGV("issue", str_format(d->arena, "%d", issue), "repo", repo));
}
