#include "plan/setup.h"

#include "base/fs.h"
#include "base/id.h"
#include "base/path.h"
#include "git/branch.h"
#include "git/refs_stamp.h"
#include "store/agent.h"
#include "team/role.h"
#include "team/template.h"

/* A file of the checkout changes with `txn`, and so can be undone. One of git's own does not. */
static bool add_ignore_line(const struct workspace *ws, struct txn *txn, const char *path,
			    struct err *e)
{
	const char *const *spellings = ARGV(".dacli", ".dacli/", "/.dacli", "/.dacli/");
	struct str old;

	if (!fs_read_optional(ws->arena, path, DOC_MAX_BYTES, &old, e))
		return false;

	strv lines = strv_split(ws->arena, old.ptr, '\n');
	vec_each (line, &lines)
		if (str_index(spellings, *line) >= 0)
			return true;
	if (ws->dry_run) {
		report_step(ws->report, "would add " WORKSPACE_DIR "/ to %s", path);
		return true;
	}

	const char *newline = old.ptr && strstr(old.ptr, "\r\n") ? "\r\n" : "\n";
	struct buf text = {ws->arena};
	buf_add(&text, old);
	buf_puts(&text, text.len && !str_ends(buf_text(&text), "\n") ? newline : "");
	buf_printf(&text, WORKSPACE_DIR "/%s", newline);
	path = str_or(fs_realpath(ws->arena, path), path);
	if (!txn || !path_within(path, ws->root))
		return fs_replace(path, buf_str(&text), 0666, e);
	txn_put(txn, path + (ws->root[1] ? strlen(ws->root) : 0), buf_str(&text));
	report_step(ws->report, "added " WORKSPACE_DIR "/ to .gitignore, for you to commit");
	return true;
}

static bool hide(const struct workspace *ws, struct txn *txn, const struct setup *setup,
		 struct err *e)
{
	const char *shared = path_join(ws->arena, ws->root, ".gitignore");
	const char *git_dir = str_or(setup->git_dir, git_dir_around(ws->arena, ws->root));

	/* Git does not read it through a link, and a clone's could lead anywhere. */
	if (setup->hiding == HIDE_IN_GITIGNORE && !fs_readlink(ws->arena, shared))
		return add_ignore_line(ws, txn, shared, e);
	return setup->hiding == HIDE_NOWHERE || !git_dir ||
	       add_ignore_line(ws, NULL, path_join(ws->arena, git_dir, "info/exclude"), e);
}

static const char *record_branch_name(const struct setup *setup)
{
	return str_or(setup->record_branch, DEFAULT_RECORD_BRANCH);
}

/* Finds none where there is a workspace already, or no repository. */
static bool find_record(const struct workspace *ws, const struct setup *setup, struct repo *repo,
			struct record_branch *record, struct err *e)
{
	struct err no_repo;

	*record = (struct record_branch){0};
	if (!branch_name_check(record_branch_name(setup), e))
		return false;
	return ws->exists || setup->afresh || !repo_open(ws->arena, ws->root, repo, &no_repo) ||
	       record_branch_find(repo, record_branch_name(setup), record, e);
}

static bool require_no_record(const struct workspace *ws, const struct setup *setup, struct err *e)
{
	struct record_branch record;
	struct repo repo;

	return find_record(ws, setup, &repo, &record, e) &&
	       (!record.name || err_set(e, ERR_REFUSED,
					"this repository's workspace is on the branch %s; run "
					"`dacli init` to restore "
					"it, or `dacli init --restore=false` to start afresh",
					record.name));
}

static void stage_basics(struct txn *txn, const struct setup *setup)
{
	const struct actor root = {.id = ROOT_AGENT, .grant = GRANT_RW, .role = "root"};
	struct workspace *ws = txn->ws;
	struct doc config = doc_new_bare(ws->arena);

	doc_set(&config, "id", id_ulid(ws->arena));
	doc_set(&config, "name", str_or(setup->name, path_base(ws->root)));
	doc_set(&config, "format", "0");
	doc_set(&config, "record_branch",
		setup->hiding == HIDE_NOWHERE ? NULL : record_branch_name(setup));
	doc_set(&config, "default_template", setup->template);
	txn_put(txn, "config.yml", config.text);
	if (!txn_exists(txn, ".gitignore"))
		txn_put(txn, ".gitignore", str_of("runs/\nbuild/\nworktrees/\n"));
	if (!txn_exists(txn, "agents/" ROOT_AGENT ".md"))
		agent_create(txn, &root, NULL, NULL);
}

bool workspace_create(struct workspace *ws, const struct setup *setup, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct template template;
	strv roles = {0};

	if ((setup->template && !template_load(ws, setup->template, &template, e)) ||
	    (setup->roster && !roster_roles(ws->arena, setup->roster, &roles, e)))
		return false;
	if (!ws->exists && (!require_no_record(ws, setup, e) || !txn_begin(ws, &txn, e)))
		return false;

	/* Looked at again under the lock: another dacli may have been first. */
	bool exists = ws->exists || txn_exists(&txn, "config.yml");
	if (exists && !setup->exists_ok)
		return err_set(e, ERR_FAILED,
			       "there is already a workspace at %s; see `dacli status`", ws->dir);
	if (!exists) {
		stage_basics(&txn, setup);
		vec_each (role, &roles)
			if (!role_add_builtin(&txn, *role, ROOT_AGENT, e))
				return false;
		if (!hide(ws, &txn, setup, e) || !txn_commit(&txn, e))
			return false;
	}
	txn_abort(&txn);
	return workspace_open_at(ws, ws->root, e);
}

bool workspace_restore(struct workspace *ws, const struct setup *setup,
		       struct record_branch *record, struct err *e)
{
	struct setup locally = {.hiding = HIDE_IN_EXCLUDE};
	struct repo repo = {0};

	if (!find_record(ws, setup, &repo, record, e))
		return false;
	if (!record->name)
		return true;
	if (setup->name || setup->template || setup->roster)
		return err_set(
			e, ERR_USAGE,
			"the workspace on %s has its own name, template and roles; leave those "
			"flags out, or pass --restore=false to start afresh",
			record->name);
	locally.git_dir = repo.git_dir;
	return record_branch_read(ws, &repo, record, e) && record_branch_restore(ws, record, e) &&
	       (setup->hiding == HIDE_NOWHERE || hide(ws, NULL, &locally, e)) &&
	       workspace_open_at(ws, ws->root, e);
}
