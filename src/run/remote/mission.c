#include "run/remote/mission.h"

#include <sys/utsname.h>

#include "base/digest.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "git/config.h"
#include "git/pack.h"
#include "run/remote/fields.h"
#include "store/config.h"

enum {
	REPOSITORY_ID_LENGTH = 16,
	GIT_FILE_MAX_BYTES = 16 * 1024 * 1024,
};

static const enum config_key SETTINGS[] = {
	CONFIG_SANDBOX,	    CONFIG_SANDBOX_READ,  CONFIG_SANDBOX_WRITE,
	CONFIG_SANDBOX_ENV, CONFIG_CHECK_TIMEOUT, CONFIG_NODE_TIMEOUT,
};

#define AT(member) offsetof(struct mission, member)

static const struct member MEMBERS[] = {
	{MEMBER_TEXT, AT(order.run)},
	{MEMBER_TEXT, AT(order.task_id)},
	{MEMBER_TEXT, AT(order.token)},
	{MEMBER_TEXT, AT(order.verb)},
	{MEMBER_TEXT, AT(order.setup)},
	{MEMBER_TEXT, AT(order.state.commit)},
	{MEMBER_TEXT, AT(order.state.branch)},
	{MEMBER_TEXT, AT(order.state.user.name)},
	{MEMBER_TEXT, AT(order.state.user.email)},
	{MEMBER_TEXT, AT(order.launch.adapter.name)},
	{MEMBER_BYTES, AT(order.launch.adapter.doc.text)},
	{MEMBER_TEXT, AT(order.launch.model)},
	{MEMBER_INT, AT(order.launch.grant), GRANT_RW},
	{MEMBER_INT, AT(order.launch.token_mode), TOKENS_ADVISORY},
	{MEMBER_INT, AT(order.launch.options.max_tokens)},
	{MEMBER_FLAG, AT(order.launch.options.allow_user_config)},
	{MEMBER_FLAG, AT(order.launch.options.cooperative)},
	{MEMBER_FLAG, AT(order.has_token_limit)},
	{MEMBER_LIST, AT(order.claims)},
	{MEMBER_FILES, AT(order.home_files)},
	{MEMBER_BYTES, AT(order.prompt)},
	{MEMBER_INT, AT(order.timeout_s)},
	{MEMBER_INT, AT(order.idle_s)},
	{MEMBER_TEXT, AT(check)},
	{MEMBER_TEXT, AT(trunk.name)},
	{MEMBER_TEXT, AT(trunk.commit)},
	{MEMBER_TEXT, AT(repository)},
	{MEMBER_TEXT, AT(tags)},
	{MEMBER_BYTES, AT(shallow)},
	{MEMBER_BYTES, AT(exclude)},
	{MEMBER_LIST, AT(settings)},
	{MEMBER_FLAG, AT(nested)},
	{MEMBER_BYTES, AT(attributes)},
	{MEMBER_BYTES, AT(user_attributes)},
};

static const struct layout LAYOUT = {MEMBERS, COUNT_OF(MEMBERS)};

/* A cache vouches for all that lies behind a commit, and deepening a clone changes what does. */
static const char *repository_id(struct arena *a, const struct repo *repo, const struct mission *m)
{
	struct utsname machine = {0};

	uname(&machine);

	const char *digest =
		digest_of(a, str_of(str_format(a, "%s %s %zu %.*s", machine.nodename, repo->git_dir,
					       str_of(m->order.state.commit).len,
					       STR_ARG(str_of(m->shallow.ptr)))));
	return digest + strlen(digest) - REPOSITORY_ID_LENGTH;
}

static bool read_git_file(const struct repo *repo, const char *name, struct str *text,
			  struct err *e)
{
	return fs_read_optional(repo->arena, path_join(repo->arena, repo->git_dir, name),
				GIT_FILE_MAX_BYTES, text, e);
}

static bool read_user_file(const struct repo *repo, const char *key, const char *name,
			   struct str *text, struct err *e)
{
	const char *path;

	*text = str_of("");
	return git_user_file(repo, key, name, &path, e) &&
	       (!fs_is_file(path) || fs_read(repo->arena, path, GIT_FILE_MAX_BYTES, text, e));
}

/* Or what git ignores here would land from there. Of two rules, the later wins. */
static bool read_ignores(const struct repo *repo, struct str *rules, struct err *e)
{
	struct str users;
	struct str local;

	if (!read_user_file(repo, "core.excludesFile", "ignore", &users, e) ||
	    !read_git_file(repo, "info/exclude", &local, e))
		return false;
	*rules = str_of(str_format(repo->arena, "%s\n%s", users.ptr, str_or(local.ptr, "")));
	return true;
}

bool mission_complete(const struct runner *runner, struct mission *m, struct err *e)
{
	const struct workspace *ws = runner->ws;
	struct repo *repo = runner->slot.checkout.repo;
	struct arena *a = ws->arena;

	for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
		if (config_is_set(ws, SETTINGS[i]))
			strv_extend(a, &m->settings,
				    ARGV(config_settings[SETTINGS[i]].key,
					 config_text(ws, SETTINGS[i])));
	if (!m->order.run && !m->check)
		return true;
	m->nested = runner->caller->task_id != NULL;
	m->trunk = *m->order.state.trunk;
	if (!read_git_file(repo, "shallow", &m->shallow, e) ||
	    !read_git_file(repo, "info/attributes", &m->attributes, e) ||
	    !read_user_file(repo, "core.attributesFile", "attributes", &m->user_attributes, e) ||
	    !read_ignores(repo, &m->exclude, e) || !git_tags(repo, &m->tags, e))
		return false;
	m->repository = repository_id(a, repo, m);
	return true;
}

strv mission_commits(struct arena *a, const struct mission *m)
{
	strv commits = {0};

	strv_extend(a, &commits, ARGV(m->order.state.commit));
	if (m->trunk.commit)
		strv_push_unique(a, &commits, m->trunk.commit);
	return commits;
}

void mission_encode(struct buf *out, const struct mission *m)
{
	fields_encode(out, LAYOUT, m);
}

static bool is_complete(struct arena *a, const struct mission *m)
{
	const struct order *order = &m->order;
	strv commits = mission_commits(a, m);

	vec_each (commit, &commits)
		if (!git_is_object_id(*commit))
			return false;
	if (order->run && !(path_is_name(order->run) && order->task_id && order->token &&
			    order->launch.adapter.name && order->prompt.ptr))
		return false;
	return (!order->run && !m->check) ||
	       (m->repository && path_is_name(m->repository) && m->tags);
}

bool mission_decode(struct arena *a, struct str bytes, struct mission *m, struct err *e)
{
	struct adapter *adapter = &m->order.launch.adapter;
	struct doc d;

	*m = (struct mission){.order.state.trunk = &m->trunk};
	if (!fields_decode(a, LAYOUT, bytes, m) || !is_complete(a, m))
		return err_set(e, ERR_FAILED, "the coordinator's order is malformed");
	return !m->order.run ||
	       (doc_parse(a, adapter->name, str_of(adapter->doc.text.ptr), &d, e) &&
		adapter_parse(a, adapter->name, &d, adapter, e));
}

void mission_configure(const struct mission *m, struct workspace *ws)
{
	ws->config = doc_new_bare(ws->arena);
	for (size_t i = 0; i + 1 < m->settings.len; i += 2)
		doc_set(&ws->config, m->settings.items[i], m->settings.items[i + 1]);
}
