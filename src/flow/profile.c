#include "flow/profile.h"

#include <limits.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/json.h"
#include "plan/projects.h"

#define NS_PER_S 1000000000LL

enum {
	POLICY_VERSION = 1,
	POLICY_MAX_BYTES = 1024 * 1024,
	TASK_TOKENS = 20000,
	WINDOW_TOKENS = 240000,
};

const char *const profile_names[] = {PROFILE_INSPECT, "task", "wave", "loop", "service", NULL};

struct profile profile_named(const char *name)
{
	static const struct {
		int width, cycles, invocations;
	} SHAPES[] = {{1, 1, 1}, {1, 1, 1}, {3, 1, 1}, {2, 3, 1}, {2, 3, 12}};
	int i = MAX(str_index(profile_names, name), 0);

	return (struct profile){profile_names[i],      SHAPES[i].width, SHAPES[i].cycles,
				SHAPES[i].invocations, TASK_TOKENS,	WINDOW_TOKENS,
				LOOP_WINDOW_S,	       LOOP_HALT_AFTER};
}

void profile_switch(struct profile *profile, const char *name)
{
	const struct profile shape = profile_named(name);

	if (!profile->name)
		*profile = shape;
	profile->name = shape.name;
	profile->width = shape.width;
	profile->cycles = shape.cycles;
	profile->invocations = shape.invocations;
}

static const char *path_of(const struct workspace *ws, const char *project)
{
	return str_format(ws->arena, "profiles/%s.json", project);
}

/* One that is missing leaves the profile's own. */
static bool read_number(const json_t *policy, const char *section, const char *key, long long unit,
			int *number, struct err *e)
{
	const json_t *value = json_object_get(json_object_get(policy, section), key);
	long long scaled = json_integer_value(value) / unit;

	if (value && (scaled < 1 || scaled > INT_MAX))
		return err_set(e, ERR_REFUSED, "its %s.%s is out of range", section, key);
	*number = value ? (int)scaled : *number;
	return true;
}

static bool parse(struct arena *a, const json_t *policy, struct profile *p, struct err *e)
{
	const char *name = js_get(json_object_get(policy, "execution"), "profile");
	const json_t *routing = json_object_get(policy, "routing");
	const json_t *halt =
		json_object_get(json_object_get(policy, "recovery"), "halt_after_idle");

	if (!name || str_index(profile_names, name) < 0)
		return err_set(e, ERR_REFUSED, "it has no known execution.profile");
	*p = profile_named(name);
	p->harnesses = js_copy_list(a, routing, "harnesses");
	p->hybrid = json_is_true(json_object_get(routing, "hybrid"));
	if (json_is_integer(halt) && json_integer_value(halt) >= 0)
		p->halt_after = (int)MIN(json_integer_value(halt), INT_MAX);
	return read_number(policy, "scheduling", "width", 1, &p->width, e) &&
	       read_number(policy, "execution", "cycles", 1, &p->cycles, e) &&
	       read_number(policy, "execution", "invocations", 1, &p->invocations, e) &&
	       read_number(policy, "budgets", "task_tokens", 1, &p->task_tokens, e) &&
	       read_number(policy, "budgets", "window_tokens", 1, &p->window_tokens, e) &&
	       read_number(policy, "budgets", "window", NS_PER_S, &p->window_s, e);
}

/* *policy is NULL unless the file holds an object. */
static bool read_policy(const struct workspace *ws, const char *path, json_t **policy, bool *exists,
			struct err *e)
{
	struct str text;

	if (!fs_read_optional(ws->arena, path, POLICY_MAX_BYTES, &text, e))
		return false;
	*exists = text.ptr;
	*policy = js_parse_object(str_trim(str_without_bom(text)));
	return true;
}

bool profile_load(const struct workspace *ws, const char *project, struct profile *profile,
		  struct err *e)
{
	const char *path = workspace_path(ws, "%s", path_of(ws, project));
	json_auto_t *policy = NULL;
	bool exists;

	*profile = (struct profile){0};
	return read_policy(ws, path, &policy, &exists, e) &&
	       (!exists || parse(ws->arena, policy, profile, e) ||
		err_set(e, ERR_REFUSED, "%s is damaged (%s); mend it, or delete it", path,
			e->text));
}

void profile_apply(const struct profile *profile, struct loop_settings *settings)
{
	settings->width = profile->width;
	settings->max_cycles = (int)MIN((long long)profile->cycles * profile->invocations, INT_MAX);
	settings->endless = profile->invocations > 1;
	settings->halt_after = profile->halt_after;
	settings->window_tokens = profile->window_tokens;
	settings->window_s = profile->window_s;
	settings->hybrid = profile->hybrid;
	settings->options.launch.max_tokens = profile->task_tokens;
	settings->options.launch.harnesses = profile->harnesses;
}

void profile_describe(const struct profile *profile, const struct project *project,
		      struct datum *policy)
{
	struct datum *section;

	put_int(policy, "version", POLICY_VERSION);
	put_text(policy, "project", project->slug);
	put_int(put_object(policy, "scheduling"), "width", profile->width);
	section = put_object(policy, "routing");
	put_list(section, "harnesses", profile->harnesses.items);
	put_bool(section, "hybrid", profile->hybrid);
	section = put_object(policy, "execution");
	put_text(section, "profile", profile->name);
	put_int(section, "cycles", profile->cycles);
	put_int(section, "invocations", profile->invocations);
	put_bool(section, TEXT_ONLY "runs", !str_equal(profile->name, PROFILE_INSPECT));
	section = put_object(policy, "budgets");
	put_int(section, "task_tokens", profile->task_tokens);
	put_int(section, "window_tokens", profile->window_tokens);
	put_int(section, "window", profile->window_s * NS_PER_S);
	put_text(section, TEXT_ONLY "window",
		 duration_format(project->doc.arena, profile->window_s * 1000LL));

	/* The rest is for the reader: the project decides it. */
	put_list(put_object(policy, "verification"), "commands",
		 ARGV(doc_get(&project->doc, "verify")));
	section = put_object(policy, "landing");
	put_text(section, "mode", str_or(project_landing(project).mode, "local"));
	put_text(section, "base", project_landing(project).base);
	put_bool(put_object(policy, "release"), "enabled", false);
	put_int(put_object(policy, "recovery"), "halt_after_idle", profile->halt_after);
	put_text(put_object(policy, "provenance"), "source", "dacli start");
}

/* Keys that dacli does not know stay as they are. */
bool profile_save(struct workspace *ws, const char *project, const struct datum *policy,
		  struct err *e)
{
	const char *path = path_of(ws, project);
	json_auto_t *ours = js_parse_object(str_of(datum_json(ws->arena, policy)));
	struct datum *merged = datum_object(ws->arena);
	json_auto_t *saved = NULL;
	auto_txn struct txn txn = {0};
	bool exists;

	if (!txn_begin(ws, &txn, e) ||
	    !read_policy(ws, workspace_path(ws, "%s", path), &saved, &exists, e))
		return false;
	/* The one key that `policy` leaves out when it has no value. */
	json_object_del(json_object_get(saved, "landing"), "base");
	json_object_update_recursive(saved, ours);
	js_copy_members(ws->arena, saved ? saved : ours, merged);
	txn_put(&txn, path, str_of(datum_json_indented(ws->arena, merged)));
	return txn_commit(&txn, e);
}
