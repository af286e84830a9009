#include "run/skills.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "brief/brief.h"
#include "store/lock.h"

/* A run has only its private HOME, so a folder anywhere else is as good as none. */
static const char *native_dir_of(struct arena *a, const struct adapter *adapter)
{
	const char *written = adapter_get(adapter, "skills_native_dir");
	const char *dir = written ? path_clean(a, str_or(str_after(written, "~/"), written)) : NULL;

	return dir && *dir != '/' ? dir : NULL;
}

/* Vendors want a name, and read real YAML, in which a bare value cannot hold ": ". */
static struct str manifest_for_vendors(const struct skill *skill)
{
	const char *description = str_or(skill->description, skill->name);
	struct doc d = skill->doc;

	doc_set(&d, "name", skill->name);
	if (strstr(description, ": "))
		doc_set(&d, "description", NULL);
	doc_set(&d, "description", description);
	return d.text;
}

static void add_folder(struct skill_bundle *bundle, const struct skill *skill,
		       const skill_file_list *files, struct buf *text)
{
	struct arena *a = text->arena;
	const char *manifest = path_join(a, skill->name, "SKILL.md");

	vec_each (file, files) {
		if (str_equal(file->path, skill->manifest))
			vec_push(a, &bundle->files, {manifest, manifest_for_vendors(skill)});
		else
			vec_push(a, &bundle->files,
				 {path_join(a, skill->name, file->path), file->content,
				  file->executable});
	}
	buf_printf(text, "- %s: ",
		   markdown_code(a, str_format(a, "~/%s/%s", bundle->native_dir, manifest)));
	text_add_inert(text, str_trim(str_of(str_or(skill->description, skill->name))),
		       TEXT_ONE_LINE);
	buf_putc(text, '\n');
}

static void add_section(const struct skill *skill, struct buf *text)
{
	buf_printf(text, "\n### %s\n", text_inert(text->arena, str_of(skill->name), TEXT_ONE_LINE));
	if (skill->description)
		buf_printf(text, "%s\n", markdown_as_prose(text->arena, skill->description));
	if (skill->body)
		buf_printf(text, "\n%s\n", markdown_as_prose(text->arena, skill->body));
}

static struct compiled_skill compile_one(const struct workspace *ws, const char *name,
					 struct skill_bundle *bundle, struct buf *text)
{
	struct arena *a = ws->arena;
	skill_file_list files;
	struct skill skill;
	struct err problem;

	if (!skill_load(ws, name, &skill, &problem) ||
	    !skill_files_read(a, skill.dir, &files, &problem))
		return (struct compiled_skill){name, true, str_dup(a, str_of(problem.text))};
	if (skill.min_delivery < bundle->delivery)
		return (struct compiled_skill){
			name, true,
			str_format(a, "it needs %s delivery, and the runtime offers %s",
				   delivery_names[skill.min_delivery],
				   delivery_names[bundle->delivery])};
	if (bundle->native_dir) {
		add_folder(bundle, &skill, &files, text);
		return (struct compiled_skill){name};
	}
	add_section(&skill, text);
	return (struct compiled_skill){
		name, false, files.len > 1 ? "only native delivery brings its other files" : NULL};
}

static struct skill_bundle compile(const struct workspace *ws, const struct adapter *adapter,
				   const strv *names)
{
	struct arena *a = ws->arena;
	const char *context_file = adapter_get(adapter, "skills_context_file");
	struct skill_bundle bundle = {DELIVERY_INLINE, native_dir_of(a, adapter), .text = ""};
	struct buf text = {a};
	strv distinct = {0};

	if (bundle.native_dir)
		bundle.delivery = DELIVERY_NATIVE;
	else if (context_file &&
		 path_is_name(path_base(context_file) + strspn(path_base(context_file), ".")))
		bundle.delivery = DELIVERY_CONTEXT;
	vec_each (name, names)
		strv_push_unique(a, &distinct, *name);
	vec_each (name, &distinct)
		vec_push(a, &bundle.skills, compile_one(ws, *name, &bundle, &text));
	if (!text.len)
		return bundle;

	bundle.text = str_format(
		a, "## Skills\n%s%s",
		bundle.native_dir ? "Read a skill before work that fits its description.\n\n" : "",
		text.ptr);
	if (!bundle.native_dir)
		vec_push(a, &bundle.files,
			 {bundle.delivery == DELIVERY_CONTEXT ? path_base(context_file)
							      : "inline.md",
			  str_of(bundle.text)});
	return bundle;
}

static void report_notices(struct reporter *report, const struct skill_bundle *bundle)
{
	vec_each (skill, &bundle->skills)
		if (skill->notice)
			report_warning(report, "skill %s is %s: %s", skill->name,
				       skill->omitted ? "omitted" : "incomplete", skill->notice);
}

bool skills_compile(const struct workspace *ws, const char *runtime, const char *role,
		    struct skill_bundle *bundle, const char **dir, struct err *e)
{
	auto_close int lock = -1;
	struct role chosen = {0};
	struct adapter adapter;

	if (!adapter_load(ws, runtime, GRANT_RO, &adapter, e) ||
	    !(role ? role_load(ws, role, &chosen, e) : skill_names(ws, &chosen.skills, e)))
		return false;
	*bundle = compile(ws, &adapter, &chosen.skills);
	*dir = str_format(ws->arena, WORKSPACE_DIR "/build/skills/%s/%s", adapter.name,
			  str_or(role, "_all"));
	report_notices(ws->report, bundle);
	if (ws->dry_run) {
		vec_each (file, &bundle->files)
			report_step(ws->report, "would write %s/%s", *dir, file->path);
		return true;
	}

	const char *target = path_join(ws->arena, ws->root, *dir);
	return lock_wait(ws, *dir, &lock, e) && fs_remove_tree(target, e) && fs_mkdirs(target, e) &&
	       skill_files_write(ws->arena, &bundle->files, target, e);
}

static struct skill_bundle compile_for(const struct workspace *ws, const struct launch *launch)
{
	return compile(ws, &launch->adapter, launch->role ? &launch->role->skills : &(strv){0});
}

const char *skills_prompt(const struct workspace *ws, const struct launch *launch)
{
	const char *text = compile_for(ws, launch).text;

	return *text ? str_format(ws->arena, "\n%s", text) : text;
}

skill_file_list skills_for_home(const struct workspace *ws, const struct launch *launch)
{
	struct skill_bundle bundle = compile_for(ws, launch);

	report_notices(ws->report, &bundle);
	if (!bundle.native_dir && *bundle.text)
		report_warning(ws->report,
			       "runtime %s has no skills folder, so the role's skills add about "
			       "%zu tokens to each brief",
			       launch->adapter.name, strlen(bundle.text) / BYTES_PER_TOKEN);
	if (!bundle.native_dir)
		return (skill_file_list){0};
	vec_each (file, &bundle.files)
		file->path = path_join(ws->arena, bundle.native_dir, file->path);
	return bundle.files;
}
