#include "base/path.h"
#include "commands/command.h"
#include "run/skills.h"
#include "team/skill_import.h"

struct skill_args {
	struct skill_draft draft;
	const char *source, *runtime, *role;
};

#define WRITES (NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN)
#define ARGUMENT(member, name, ...)                                                                \
	OPT_LINE(struct skill_args, member, name, NULL, __VA_ARGS__, .positional = true,           \
		 .required = true)
#define IMPORTED_VIEW "{^dry_run}{#imported}skill {.} imported\n{/}{/}"

static bool describe_version(struct ctx *c, const char *name, const char *version)
{
	put_text(result_object(c), "name", name);
	put_text(c->result, "version", version);
	return true;
}

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	const struct skill_args *args = parsed;

	return skill_add(c->ws, c->actor, &args->draft, e) &&
	       describe_version(c, args->draft.name, "v1");
}

COMMAND(add) = {
	.path = "skill add",
	.area = AREA_ROLES,
	.summary = "Write a skill: instructions that a role's agents get",
	.example = "dacli skill add paging --desc 'Use when changing page sizes' --body 'Pages "
		   "count from 1.'",
	.traits = WRITES | DEFINES,
	UNDOABLE("Adds a skill"),
	OPTIONS(struct skill_args, ARGUMENT(draft.name, "name", "What roles will call it"),
		OPT_LINE(struct skill_args, draft.description, "desc", "text",
			 "When an agent should use it", .required = true),
		OPT_TEXT(struct skill_args, draft.body, "body", "text",
			 "The instructions, in Markdown"),
		OPT_CHOICE(struct skill_args, draft.min_delivery, "min-delivery", delivery_names,
			   "Leave it out where the runtime offers less")),
	.run = run_add,
	.view = "{^dry_run}skill {name} added\n{/}",
};

static bool run_bump(struct ctx *c, void *parsed, struct err *e)
{
	const struct skill_args *args = parsed;
	const char *version;

	return skill_bump(c->ws, args->draft.name, &version, e) &&
	       describe_version(c, args->draft.name, version);
}

COMMAND(bump) = {
	.path = "skill bump",
	.summary = "Raise a skill's version, after an edit",
	.example = "dacli skill bump paging",
	.traits = WRITES | DEFINES,
	UNDOABLE("Changes a skill's version"),
	OPTIONS(struct skill_args, ARGUMENT(draft.name, "name", "The skill")),
	.run = run_bump,
	.view = "{^dry_run}skill {name} is now {version}\n{/}",
};

/* Some may have arrived even if the operation failed. */
static bool describe_imported(struct ctx *c, bool ok, const strv *imported)
{
	if (ok || imported->len)
		put_list(result_object(c), "imported", imported->items);
	if (!ok && imported->len && c->ws->dry_run)
		put_bool(c->result, "dry_run", true);
	return ok;
}

static bool run_import(struct ctx *c, void *parsed, struct err *e)
{
	const char *dir = ((const struct skill_args *)parsed)->source;
	strv imported = {0};

	dir = *dir == '/' ? dir : path_join(c->arena, c->cwd, dir);
	return describe_imported(c, skill_import(c->ws, dir, &imported, e), &imported);
}

COMMAND(import) = {
	.path = "skill import",
	.summary = "Copy skills from a folder into the library",
	.example = "dacli skill import ~/.claude/skills",
	.traits = WRITES,
	UNDOABLE("Adds skills"),
	OPTIONS(struct skill_args, ARGUMENT(source, "dir", "A skill, or a folder of skills")),
	.run = run_import,
	.view = IMPORTED_VIEW,
};

static bool run_fetch(struct ctx *c, void *parsed, struct err *e)
{
	const struct skill_args *args = parsed;
	strv imported = {0};

	return describe_imported(c, skill_fetch(c->ws, args->source, &imported, e), &imported);
}

COMMAND(fetch) = {
	.path = "skill fetch",
	.summary = "Copy skills from a GitHub repository into the library",
	.example = "dacli skill fetch acme/skills",
	.traits = WRITES,
	UNDOABLE("Clones a repository, and adds its skills"),
	OPTIONS(struct skill_args, ARGUMENT(source, "repo", "As owner/repo")),
	.run = run_fetch,
	.view = IMPORTED_VIEW,
};

static bool run_promote(struct ctx *c, void *parsed, struct err *e)
{
	struct skill_args *args = parsed;

	if (!skill_promote(c->ws, c->actor, args->source, &args->draft, e))
		return false;
	describe_version(c, args->draft.name, "v1");
	put_text(c->result, "promoted_from", args->draft.promoted_from);
	put_text(c->result, "origin", args->draft.origin);
	return true;
}

COMMAND(promote) = {
	.path = "skill promote",
	.summary = "Make a skill of a note whose scope is the workspace",
	.example = "dacli skill promote f-pages-count-from-1",
	.traits = WRITES,
	UNDOABLE("Adds a skill"),
	.gate = "Only the operator",
	OPTIONS(struct skill_args, ARGUMENT(source, "note", "Its id or title", .joins_rest = true),
		OPT_LINE(struct skill_args, draft.name, "name", "n",
			 "The skill's name; by default from the title")),
	.run = run_promote,
	.view = "{^dry_run}skill {name} made from {promoted_from}{#origin} (origin: "
		"{origin}){/}\n{/}",
};

static void describe(const struct skill *skill, struct datum *row)
{
	put_text(row, "name", skill->name);
	put_text(row, "version", skill->version);
	put_text(row, "description", skill->description);
	put_text(row, "min_delivery", delivery_names[skill->min_delivery]);
	put_text(row, "promoted_from", doc_link(&skill->doc, "promoted_from"));
	put_text(row, "origin", doc_get(&skill->doc, "origin"));
}

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	skill_list skills;

	if (!skill_load_all(c->ws, false, &skills, e))
		return false;
	result_array(c);
	vec_each (skill, &skills)
		describe(skill, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "skill list",
	.summary = "List the skills",
	.example = "dacli skill list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_list,
	.view = "{#.}{name}\t{version}\t{description}\n{/}",
};

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct skill_args *args = parsed;
	skill_file_list files;
	struct skill skill;

	if (!skill_load(c->ws, args->draft.name, &skill, e))
		return false;
	if (!skill_files_read(c->arena, skill.dir, &files, e))
		return err_wrap(e, "skill %s", skill.name);
	describe(&skill, result_object(c));
	put_text(c->result, "body", skill.body);

	struct datum *paths = put_array(c->result, "files");
	vec_each (file, &files)
		put_text(paths, NULL, file->path);
	return true;
}

COMMAND(show) = {
	.path = "skill show",
	.summary = "Show a skill's instructions and files",
	.example = "dacli skill show paging",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct skill_args, ARGUMENT(draft.name, "name", "The skill")),
	.run = run_show,
	.view = "{name} {version}{#description}: {description}{/}\nmin_delivery:\t{min_delivery}\n"
		"{#promoted_from}promoted_from:\t{promoted_from}\n{/}{#origin}origin:\t{origin}\n{/"
		"}"
		"files:\t{files}\n{#body}\n{body:text}{/}",
};

static bool run_compile(struct ctx *c, void *parsed, struct err *e)
{
	const struct skill_args *args = parsed;
	struct skill_bundle bundle;
	const char *dir;

	if (!skills_compile(c->ws, args->runtime, args->role, &bundle, &dir, e) ||
	    !txn_note_effect(c->ws, e))
		return false;
	put_text(result_object(c), "dir", dir);

	struct datum *rows = put_array(c->result, "skills");
	vec_each (skill, &bundle.skills) {
		struct datum *row = push_object(rows);

		put_text(row, "name", skill->name);
		put_text(row, "delivery",
			 skill->omitted ? "omitted" : delivery_names[bundle.delivery]);
		put_text(row, "notice", skill->notice);
	}
	return true;
}

COMMAND(compile) = {
	.path = "skill compile",
	.summary = "Write skills under .dacli/build in the form that a runtime reads",
	.example = "dacli skill compile --runtime claude-code",
	.traits = WRITES,
	IRREVERSIBLE("Writes under .dacli/build", "its output is a cache, which you may delete"),
	OPTIONS(struct skill_args,
		OPT_LINE(struct skill_args, runtime, "runtime", "rt", "A runtime or a preset",
			 .required = true),
		OPT_LINE(struct skill_args, role, "role", "r", "Only this role's skills")),
	.run = run_compile,
	.view = "{#skills}{name}\t{delivery}\n{/}{^dry_run}compiled to {dir}\n{/}",
};
