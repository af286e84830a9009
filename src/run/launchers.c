#include "run/launchers.h"

#include "base/fs.h"
#include "base/path.h"
#include "run/executor.h"
#include "run/widening.h"

/* One that is not there yet could be planted. */
void launcher_add_file(struct arena *a, const char *top, const char *path, strv *globs)
{
	if (fs_is_dir(path))
		return;
	for (const char *const *at = ARGV(path_clean(a, path), fs_realpath(a, path)); *at; at++)
		if (path_within(*at, top))
			strv_push_unique(a, globs, *at + strlen(top));
}

strv launcher_scripts(const struct workspace *lasting, const char *top, struct arena *a)
{
	struct workspace ws = workspace_in(lasting, a);
	adapter_list adapters = {0};
	named_doc_list executors = {0};
	struct err reported_at_launch;
	strv globs = {0};

	ws.report = &report_nowhere;
	adapter_load_all(&ws, &adapters, &reported_at_launch);
	vec_each (adapter, &adapters) {
		strv words = widening_words(&ws, adapter);

		vec_each (word, &words)
			if (**word == '/')
				launcher_add_file(a, top, *word, &globs);
	}
	workspace_docs(&ws, EXECUTORS.folder, &executors, &reported_at_launch);
	vec_each (executor, &executors) {
		strv words = doc_list(&executor->doc, "command");

		vec_each (word, &words) {
			const char *path = **word == '/' ? *word : path_join(a, ws.root, *word);

			if (fs_is_file(path))
				launcher_add_file(a, top, path, &globs);
		}
	}
	return globs;
}
