#include "run/routes.h"

/* Model names belong to a vendor, so they do not follow a launch to another runtime. */
static void add_runtimes(struct arena *a, route_list *routes, const struct role *role,
			 const strv *runtimes, size_t from)
{
	for (size_t i = from; i < runtimes->len; i++)
		vec_push(a, routes, (struct route){role, runtimes->items[i]});
}

static bool can_stand_in(const struct role *other, const struct role *role, enum grant grant,
			 struct err *e)
{
	if ((str_equal(role->grant, "rw") && !str_equal(other->grant, "rw")) ||
	    (grant == GRANT_RW && str_equal(other->grant, "ro")))
		return err_set(e, ERR_REFUSED, "it lacks the rw grant");
	vec_each (tag, &role->capability_tags)
		if (!strv_has(&other->capability_tags, *tag))
			return err_set(e, ERR_REFUSED, "it lacks the capability tag %s", *tag);
	return true;
}

route_list routes_from(const struct workspace *ws, struct route first, enum grant grant)
{
	const struct role *role = first.role;
	struct arena *a = ws->arena;
	route_list routes = {0};

	vec_push(a, &routes, first);
	if (!role)
		return routes;
	add_runtimes(a, &routes, role, &role->runtimes, 1);
	add_runtimes(a, &routes, role, &role->fallback, 0);
	vec_each (name, &role->fallback_to) {
		struct role *other = arena_new(a, struct role);
		struct err unfit;

		if (!role_load(ws, *name, other, &unfit) ||
		    !can_stand_in(other, role, grant, &unfit)) {
			report_warning(ws->report, "role %s cannot fall back to %s: %s", role->name,
				       *name, unfit.text);
			continue;
		}
		vec_push(a, &routes, (struct route){other, other->runtime, other->model});
		add_runtimes(a, &routes, other, &other->runtimes, 1);
	}
	return routes;
}
