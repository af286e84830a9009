#include "sandbox/plan.h"

#include <sys/stat.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"

enum {
	MAX_LINKS = 40
};

static const char *const ACCESS_NAMES[] = {"hidden", "link", "read", "write", "scratch"};

void plan_add(struct launch_plan *plan, enum access access, const char *path)
{
	struct arena *a = plan->arena;
	struct str rest = str_of(path);
	const char *real = "/";
	struct stat st;
	int links = 0;

	if (!path || path[0] != '/' || stat(path, &st) < 0)
		return;
	for (struct str name; links < MAX_LINKS && str_next(&rest, '/', &name);) {
		const char *next = path_clean(a, path_join(a, real, str_dup(a, name)));
		const char *target = name.len ? fs_readlink(a, next) : NULL;

		if (!target) {
			real = next;
			continue;
		}
		if (access != ACCESS_HIDDEN)
			vec_push(a, &plan->rules, {ACCESS_LINK, next, target});
		real = target[0] == '/' ? "/" : real;
		rest = str_of(str_format(a, "%s/%.*s", target, STR_ARG(rest)));
		links++;
	}
	if (links < MAX_LINKS && !str_equal(real, "/"))
		vec_push(a, &plan->rules, {access, real});
}

static const struct path_rule *deciding_rule(const path_rule_list *rules, const char *path)
{
	const struct path_rule *deepest = NULL;

	vec_each (rule, rules)
		if (path_within(path, rule->path) &&
		    (!deepest || strlen(rule->path) >= strlen(deepest->path)))
			deepest = rule;
	return deepest;
}

enum access plan_access(const struct launch_plan *plan, const char *real_path)
{
	const struct path_rule *rule = deciding_rule(&plan->rules, real_path);

	return rule ? rule->access : ACCESS_HIDDEN;
}

static int compare_by_path_then_age(const void *x, const void *y)
{
	const struct path_rule *first = *(const struct path_rule *const *)x;
	const struct path_rule *second = *(const struct path_rule *const *)y;
	int order = strcmp(first->path, second->path);

	return order ? order : (first > second) - (first < second);
}

static bool is_redundant(enum access access, enum access around)
{
	if (access == ACCESS_LINK)
		return around == ACCESS_READ || around == ACCESS_WRITE;
	return access == around && access != ACCESS_SCRATCH;
}

path_rule_list plan_effective_rules(const struct launch_plan *plan)
{
	VEC(const struct path_rule *) sorted = {0};
	path_rule_list effective = {0};

	vec_each (rule, &plan->rules)
		vec_push(plan->arena, &sorted, rule);
	vec_sort(&sorted, compare_by_path_then_age);
	for (size_t i = 0; i < sorted.len; i++) {
		const struct path_rule *rule = sorted.items[i];
		const struct path_rule *around = deciding_rule(&effective, rule->path);
		bool replaced =
			i + 1 < sorted.len && str_equal(sorted.items[i + 1]->path, rule->path);

		if (!replaced &&
		    !is_redundant(rule->access, around ? around->access : ACCESS_HIDDEN))
			vec_push(plan->arena, &effective, *rule);
	}
	return effective;
}

struct datum *plan_describe(const struct launch_plan *plan)
{
	path_rule_list rules = plan_effective_rules(plan);
	struct datum *described = datum_object(plan->arena);

	put_list(described, "argv", plan->argv.items);
	put_text(described, "cwd", plan->cwd);
	put_list(described, "env_names", env_names(plan->arena, &plan->env).items);
	put_bool(described, "confined", !plan->unconfined);

	struct datum *paths = put_array(described, "paths");
	vec_each (rule, &rules) {
		struct datum *path = push_object(paths);

		put_text(path, "access", ACCESS_NAMES[rule->access]);
		put_text(path, "path", rule->path);
	}
	return described;
}
