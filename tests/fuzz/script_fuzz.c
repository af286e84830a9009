/* The readers of other programs' files: shell lines, Makefiles and TOML settings. */
#include "fuzz.h"
#include "land/makefile.h"
#include "land/shell.h"
#include "run/settings_filter.h"

void fuzz(struct arena *a, struct str input)
{
	const struct map variables = makefile_variables(a, input.ptr);
	const struct make_rule rule = makefile_rule(a, input.ptr, NULL);
	size_t allowance = 1 << 16;
	strv keys = {0};
	struct str kept;
	struct err e;

	shell_split(a, input.ptr);
	vec_each (line, &rule.recipe)
		shell_split(a, makefile_expand(a, &variables, &rule, *line, &allowance));
	strv_extend(a, &keys, ARGV("model", "model_providers"));
	if (settings_filter(a, "config.toml", input, &keys, &kept, &e))
		assert(kept.len <= input.len + 1);
}
