#include "run/settings_layers.h"

#include <glob.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/includes.h"
#include "git/tracked.h"
#include "run/settings_filter.h"

bool runtime_sets_variable(const struct adapter *adapter, const char *variable)
{
	const strv fixed = doc_map(&adapter->doc, "env");
	const strv passed = doc_list(&adapter->doc, "env_passthrough");

	return strv_has(&fixed, variable) || strv_has(&passed, variable);
}

/* The lines that read `key<separator>value`. A .env's last counts; YAML's later ones are nested. */
static json_t *assignments(struct arena *a, struct str text, char separator)
{
	json_t *values = json_object();

	for (struct str value, key; str_next(&text, '\n', &value);) {
		if (!str_next(&value, separator, &key))
			continue;

		const char *name = str_dup(a, str_trim(key));
		char *bare = str_dup(a, str_trim(value));

		name = str_or(str_after(name, "export "), name);
		bare += strspn(bare, "\"'");
		bare[strcspn(bare, "\"' \t")] = '\0';
		if (separator == '=' || !json_object_get(values, name))
			json_object_set_new(values, name, json_string(bare));
	}
	return values;
}

/* An agent of opencode's can be a Markdown file, with its settings in the frontmatter. */
static json_t *parse(struct arena *a, const struct layer *layer)
{
	const struct str text = str_without_bom(layer->text);
	const char *body = strstr(text.ptr, "\n---");

	if (str_ends(layer->name, ".env"))
		return json_pack("{so}", "env", assignments(a, text, '='));
	if (!str_ends(layer->name, ".md"))
		return js_parse_object(str_trim(strict_json(a, text)));
	return json_pack(
		"{s{so}}", "agent", path_stem(a, path_base(layer->name)),
		assignments(a, (struct str){text.ptr, body ? (size_t)(body - text.ptr) : 0}, ':'));
}

static json_t *overlay(struct arena *a, json_t *settings, const layer_list *layers)
{
	vec_each (layer, layers) {
		json_auto_t *parsed = parse(a, layer);

		json_object_update_recursive(settings, parsed);
	}
	return settings;
}

static void add_file(struct arena *a, layer_list *layers, const char *path)
{
	struct err unreadable;
	struct str text;

	if (fs_is_file(path) && fs_read(a, path, DOC_MAX_BYTES, &text, &unreadable))
		vec_push(a, layers, {path, text});
}

static void add_path(struct arena *a, layer_list *layers, const char *path)
{
	struct err unreadable;
	strv names;

	add_file(a, layers, path);
	if (fs_is_dir(path) && fs_list(a, path, ".md", &names, &unreadable))
		vec_each (name, &names)
			add_file(a, layers, path_join(a, path, *name));
}

/* A run does read the file that its CLI searches for, if a checkout has that. */
static bool run_reads(const char *root, const struct adapter *adapter, const char *relative)
{
	struct arena *a = adapter->doc.arena;
	const char *path = path_join(a, root, relative);
	struct err unknown;
	struct repo repo;
	strv included;

	return str_equal(relative, doc_get(&adapter->harness, "sought_upwards")) &&
	       fs_is_file(path) && repo_open(a, root, &repo, &unknown) &&
	       (git_tracks(&repo, path) || (includes_find(&repo, &(strv){0}, &included, &unknown) &&
					    roots_cover(&included, relative)));
}

layer_list layers_unread(const char *root, const struct adapter *adapter)
{
	struct arena *a = adapter->doc.arena;
	strv entries = adapter_items(adapter, "unread_settings");
	layer_list layers = {0};

	vec_each (entry, &entries) {
		const char *first = str_dup(a, (struct str){*entry, strcspn(*entry, "/")});
		const char *variable = str_after(first, "$");
		const char *value = variable ? getenv(variable) : NULL;

		if (run_reads(root, adapter, *entry))
			continue;
		if (str_after(*entry, "~/"))
			add_path(a, &layers, adapter_user_path(adapter, str_after(*entry, "~/")));
		else if (!variable)
			add_path(a, &layers, path_join(a, root, *entry));
		else if (!value || !*value || runtime_sets_variable(adapter, variable))
			continue;
		else if (str_starts(str_trim(str_of(value)), "{"))
			vec_push(a, &layers, {variable, str_of(value)});
		else
			add_path(a, &layers, str_replace_first(a, *entry, first, value));
	}
	return layers;
}

json_t *layers_managed(const struct adapter *adapter)
{
	struct arena *a = adapter->doc.arena;
	strv patterns = adapter_items(adapter, "managed_settings");
	layer_list layers = {0};

	vec_each (pattern, &patterns) {
		glob_t found = {0};

		glob(*pattern, 0, NULL, &found);
		for (size_t i = 0; i < found.gl_pathc; i++)
			add_file(a, &layers, str_dup(a, str_of(found.gl_pathv[i])));
		globfree(&found);
	}
	return overlay(a, json_object(), &layers);
}

json_t *layers_users_file(const struct adapter *adapter, const char *relative)
{
	layer_list layers = {0};

	if (relative)
		add_file(adapter->doc.arena, &layers, adapter_user_path(adapter, relative));
	return overlay(adapter->doc.arena, json_object(), &layers);
}

json_t *layers_merge(const struct adapter *adapter, const layer_list *unread)
{
	struct arena *a = adapter->doc.arena;
	strv carried = adapter_map(adapter, "provider_settings");
	json_auto_t *managed = layers_managed(adapter);
	layer_list users = {0};

	for (size_t i = 0; i < carried.len; i += 2)
		add_file(a, &users, adapter_user_path(adapter, carried.items[i]));

	json_t *settings = overlay(a, overlay(a, json_object(), &users), unread);
	json_object_update_recursive(settings, managed);
	return settings;
}
