#include "run/hooks.h"

#include "base/fs.h"
#include "base/path.h"
#include "plan/claims.h"
#include "sandbox/backend.h"

/* Other tools stumble on a file that cannot be read, so one that names no hook stays. */
static bool holds_hooks(const struct adapter *adapter, const char *path)
{
	const char *word = adapter_get(adapter, "hook_word");
	auto_arena struct arena scratch = {0};
	struct err unreadable;
	struct str text;

	return !word || !fs_read(&scratch, path, DOC_MAX_BYTES, &text, &unreadable) ||
	       memmem(text.ptr, text.len, word, strlen(word));
}

/* Such a claim asks for work on these files. */
static bool is_claimed(const strv *claims, const char *path)
{
	vec_each (claim, claims)
		if (path_within(*claim, path))
			return true;
	return claims_name(claims, path);
}

bool hooks_hide(const struct runner *runner, const struct order *order, struct launch_plan *plan,
		struct err *e)
{
	const struct adapter *adapter = &order->launch.adapter;
	const struct checkout *checkout = &runner->slot.checkout;
	struct arena *a = plan->arena;
	strv paths = adapter_items(adapter, "hook_paths");
	/* Landlock could close them only by closing the folders above them to new files. */
	bool can_hide = !plan->unconfined && backend_in_use() == BACKEND_BUBBLEWRAP;
	strv hidden = {0};

	if (!paths.len)
		return true;

	const char *top = str_format(a, "%s/", fs_realpath(a, checkout->tree));
	vec_each (path, &paths) {
		const char *real = fs_realpath(a, path_join(a, checkout->tree, *path));
		const char *relative = real ? str_after(real, top) : NULL;

		if (!relative || is_claimed(&order->claims, *path) || !holds_hooks(adapter, real))
			continue;
		if (!can_hide) {
			report_warning(
				runner->ws->report,
				"%s may run the hooks in %s; install bubblewrap to hide them",
				adapter->name, *path);
			continue;
		}
		plan_add(plan, ACCESS_HIDDEN, real);
		strv_push(a, &hidden, str_format(a, ":(literal)%s", relative));
	}
	return !hidden.len || checkout_shield(checkout, hidden.items, e);
}
