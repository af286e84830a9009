#include "run/capability.h"

#include "base/path.h"
#include "sandbox/backend.h"

static bool uses_own_sandbox(const struct adapter *adapter, enum grant grant)
{
	strv switches = adapter_items(adapter, "own_sandbox_off");
	strv arguments = adapter_arguments(adapter, grant, NULL, false);

	vec_each (argument, &arguments)
		vec_each (off, &switches)
			if (str_ends(*argument, *off))
				return false;
	return doc_is_true(adapter_source(adapter, "own_sandbox"), "own_sandbox");
}

/* dacli's sandbox allows them, so only a second one, the CLI's own, can be in the way. */
static bool has_local_sockets(const struct adapter *adapter, enum grant grant)
{
	strv declared = adapter_items(adapter, "execution_capabilities");

	return strv_has(&declared, LOCAL_SOCKET_CAPABILITY) || !uses_own_sandbox(adapter, grant);
}

bool capabilities_fit_sandbox(const struct launch *launch, struct err *e)
{
	const struct adapter *adapter = &launch->adapter;
	strv switches = adapter_items(adapter, "own_sandbox_off");

	if (backend_in_use() != BACKEND_LANDLOCK || !uses_own_sandbox(adapter, launch->grant))
		return true;
	return err_set(
		e, ERR_REFUSED,
		"runtime %s has a sandbox of its own, which fails every command under "
		"Landlock; turn that off in its arguments (%s), or let bubblewrap confine it",
		adapter->name,
		switches.len ? str_join(adapter->doc.arena, switches.items, " or ")
			     : "and name the switch in own_sandbox_off");
}

strv capabilities_of(const struct adapter *adapter, enum grant grant)
{
	const struct {
		const char *name;
		bool present;
	} all[] = {
		{"write", adapter_can_write(adapter)},
		{"model-select", doc_get(&adapter->doc, "model_flag")},
		{"resume", adapter->usage_format && adapter_items(adapter, "resume_args").len},
		{"usage", adapter->usage_format},
		{"live-usage", adapter_has_live_usage(adapter)},
		{"native-skills", adapter_get(adapter, "skills_native_dir")},
		{LOCAL_SOCKET_CAPABILITY, has_local_sockets(adapter, grant)},
	};
	strv names = {0};

	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (all[i].present)
			strv_push(adapter->doc.arena, &names, all[i].name);
	return names;
}

static bool runs_gradle(struct arena *a, const char *check)
{
	static const char SEPARATORS[] = " \t\n;&|()'\"";

	for (const char *at = check; *at; at += strspn(at, SEPARATORS)) {
		struct str word = {at, strcspn(at, SEPARATORS)};

		if (str_index(ARGV("gradle", "gradlew"), path_base(str_dup(a, word))) >= 0)
			return true;
		at += word.len;
	}
	return false;
}

bool capabilities_require(const struct launch *launch, const strv *checks, struct err *e)
{
	const struct adapter *adapter = &launch->adapter;

	vec_each (check, checks)
		if (runs_gradle(adapter->doc.arena, *check) &&
		    !has_local_sockets(adapter, launch->grant))
			return err_set(e, ERR_REFUSED,
				       "`%s` needs a " LOCAL_SOCKET_CAPABILITY
				       ", which the own sandbox of runtime %s may forbid; choose a "
				       "runtime "
				       "that has that capability, or run Gradle outside the "
				       "agent's sandbox",
				       *check, adapter->name);
	return launch->executor || capabilities_fit_sandbox(launch, e); /* or its worker asks */
}
