#include "store/resources.h"

#include "store/config.h"

const char *const resource_keys[] = {"partition", "cpus", "memory", "time_limit"};

static const enum config_key SETTINGS[RESOURCE_COUNT] = {
	CONFIG_EXECUTOR_PARTITION, CONFIG_EXECUTOR_CPUS, CONFIG_EXECUTOR_MEMORY,
	CONFIG_EXECUTOR_TIME_LIMIT};

struct resources resources_read(const struct doc *d)
{
	struct resources stated;

	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		stated.of[r] = doc_get(d, resource_keys[r]);
	return stated;
}

void resources_write(const struct resources *stated, struct doc *d)
{
	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		doc_set(d, resource_keys[r], stated->of[r]);
}

bool resources_check(struct arena *a, const struct resources *stated, struct err *e)
{
	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		if (stated->of[r] &&
		    !config_check(a, config_settings[SETTINGS[r]].type, stated->of[r], e))
			return err_wrap(e, "%s", resource_keys[r]);
	return true;
}

bool resources_resolve(const struct workspace *ws, const struct resources *stated,
		       struct resources *resolved, struct err *e)
{
	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		resolved->of[r] =
			str_or(stated ? stated->of[r] : NULL, config_text(ws, SETTINGS[r]));
	return config_validate(ws, e);
}
