#include "github/outlet.h"

#include "github/exchange.h"
#include "github/linking.h"

bool outlet_is_private(const struct outlet *o)
{
	return str_equal(o->visibility, "private");
}

static const char *visibility_of(const json_t *repository)
{
	const char *named = js_get(repository, "visibility");
	const json_t *is_private = json_object_get(repository, "private");

	if (json_is_false(is_private))
		return "public";
	if (str_equal(named, "internal"))
		return "internal";
	return json_is_true(is_private) && (!named || str_equal(named, "private")) ? "private"
										   : "unknown";
}

static bool observe(struct outlet *o, struct err *e)
{
	struct gh *gh = o->gh;
	const char *repo = o->link.repo;

	o->visibility = "unknown";
	o->shows_internal = o->is_observed = false;
	if (!repo_name_check(repo, e) || !link_turn_to(gh, &o->link, e) ||
	    !gh_get(gh, str_format(gh->ws->arena, "repos/%s", repo), &o->repository, e))
		return false;

	const char *name = str_or(js_get(o->repository, "full_name"), "another");
	if (!repo_name_equal(name, repo)) {
		gh->failure = GH_MOVED;
		return err_set(e, ERR_REFUSED,
			       "%s is now %s; if that is still the place, run `dacli github link "
			       "--repo %s`",
			       repo, name, name);
	}
	o->is_observed = true;
	o->visibility = visibility_of(o->repository);
	o->shows_internal = !outlet_why_withheld(o);
	return true;
}

const char *outlet_why_withheld(const struct outlet *o)
{
	if (outlet_is_private(o))
		return NULL;
	if (str_equal(o->visibility, "unknown"))
		return "the repository's visibility is unknown";
	if (!o->link.internal_allowed)
		return "the repository is not private, and the link lacks --allow-internal";
	return o->include_internal ? NULL
				   : "the repository is not private, and the call lacks "
				     "--include-internal";
}

const char *outlet_policy(const struct outlet *o)
{
	if (outlet_is_private(o))
		return "private";
	return o->shows_internal ? "public-internal" : "public-safe";
}

bool outlet_is_permitted(const struct outlet *o, struct err *e)
{
	if (outlet_is_private(o) || o->link.public_allowed)
		return true;
	o->gh->failure = GH_WITHHELD;
	return err_set(e, ERR_REFUSED,
		       "the visibility of %s is %s, so others may read what is sent; to consent, "
		       "run `dacli github link %s --allow-public`",
		       o->link.repo, o->visibility, str_or(o->link.project, "<project>"));
}

bool outlet_require_internal(const struct outlet *o, struct err *e)
{
	return o->shows_internal ||
	       err_set(e, ERR_REFUSED, "internal records are not sent to %s: %s", o->link.repo,
		       outlet_why_withheld(o));
}

bool outlet_may_push(const struct outlet *o)
{
	return !json_is_false(
		json_object_get(json_object_get(o->repository, "permissions"), "push"));
}

bool outlet_observe(struct gh *gh, const struct link *link, bool include_internal, struct outlet *o,
		    struct err *e)
{
	*o = (struct outlet){gh, *link, include_internal, .scrubber = scrubber_for(gh->ws)};
	o->scrubber.hides_any_home = true;
	return observe(o, e);
}

bool outlet_open(struct gh *gh, const struct link *link, bool include_internal, struct outlet *o,
		 struct err *e)
{
	return outlet_observe(gh, link, include_internal, o, e) && outlet_is_permitted(o, e);
}

bool outlet_confirm(struct outlet *o, bool internal, struct err *e)
{
	struct workspace *ws = o->gh->ws;
	/* No answer could stop what the link lets the public read, and a dry run sends nothing. */
	bool must_ask = !ws->dry_run && (internal || !o->link.public_allowed);

	if (((must_ask || !o->is_observed) && !observe(o, e)) || !outlet_is_permitted(o, e))
		return false;
	o->gh->failure = GH_WITHHELD;
	if (internal && !outlet_require_internal(o, e))
		return false;
	if (!o->effect_noted && ws->exists && !ws->dry_run && !txn_note_effect(ws, e))
		return false;
	o->effect_noted = true;
	o->gh->failure = GH_OK;
	return true;
}

const char *outlet_text(struct outlet *o, const char *text, enum prose form)
{
	return scrub_prose(&o->scrubber, text, form);
}

/* dacli's own lines come first, where no open fence or comment of the text can swallow them. */
const char *outlet_body(struct outlet *o, const struct outward *request, const char *text)
{
	struct arena *a = o->gh->ws->arena;

	return str_format(a, "%s%s%s%s", str_or(request->marker, ""), request->marker ? "\n" : "",
			  request->closes ? str_format(a, "Fixes #%d\n\n", request->closes) : "",
			  outlet_text(o, text, PROSE_MARKDOWN));
}

/* NULL for a name that may not leave. */
static const char *cleared_text(struct outlet *o, const struct outward *request, const char *key,
				const char *text)
{
	if (str_equal(key, "body"))
		return outlet_body(o, request, text);
	if (str_equal(key, "title") || str_equal(key, "commit_title"))
		return outlet_text(o, text, PROSE_TITLE);
	if (str_equal(key, "description") || str_equal(key, "commit_message"))
		return outlet_text(o, text, PROSE_PLAIN);
	return str_equal(scrub_private(&o->scrubber, text), text) ? text : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the caller's own literal
static bool clear_members(struct outlet *o, const struct outward *request, const struct datum *from,
			  struct datum *to, struct err *e)
{
	for (const struct datum *d = datum_first(from); d; d = d->next) {
		const char *text;

		switch (d->kind) {
		case DATUM_TEXT:
			text = cleared_text(o, request, d->key, d->text);
			if (!text)
				return err_set(e, ERR_REFUSED,
					       "the %s for GitHub holds a secret or a path of this "
					       "machine; choose another",
					       str_or(d->key, str_or(from->key, "value")));
			put_text(to, d->key, text);
			break;
		case DATUM_ARRAY:
		case DATUM_OBJECT:
			if (!clear_members(
				    o, request, d,
				    (d->kind == DATUM_ARRAY ? put_array : put_object)(to, d->key),
				    e))
				return false;
			break;
		case DATUM_BOOL:
			put_bool(to, d->key, d->integer);
			break;
		case DATUM_INT:
			put_int(to, d->key, d->integer);
			break;
		case DATUM_REAL:
			put_real(to, d->key, d->real);
			break;
		case DATUM_NULL:
			put_null(to, d->key);
			break;
		}
	}
	return true;
}

/* The visibility that was checked is one repository's. */
static bool is_inside(const struct outlet *o, const char *path)
{
	const char *rest = str_after(path, str_format(o->gh->ws->arena, "repos/%s", o->link.repo));

	return rest && (!*rest || *rest == '/');
}

static bool prepare(struct outlet *o, const struct outward *request, struct exchange *x,
		    struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct datum *shown =
		o->preview && o->gh->ws->dry_run ? push_object(o->preview) : datum_object(a);

	*x = (struct exchange){request->mutation ? "POST" : request->method,
			       request->mutation ? GRAPHQL_PATH : request->path, .writes = true};
	if (!request->mutation && !is_inside(o, x->path))
		return err_set(e, ERR_FAILED, "%s is outside %s", x->path, o->link.repo);
	put_text(shown, "method", x->method);
	put_text(shown, "path", x->path);

	struct datum *fields = put_object(shown, "fields");
	if (!clear_members(o, request, request->fields, fields, e))
		return false;
	if (o->gh->ws->dry_run)
		return true;
	if (request->mutation)
		x->body = exchange_graphql(a, request->mutation, datum_json(a, fields));
	else if (request->fields)
		x->body = datum_json(a, fields);
	return true;
}

bool outlet_send(struct outlet *o, const struct outward *request, const json_t **reply,
		 struct err *e)
{
	struct gh *gh = o->gh;
	struct exchange x;

	if (reply)
		*reply = NULL;
	gh->failure = GH_WITHHELD;
	if (!prepare(o, request, &x, e))
		return false;
	for (;;) {
		if (!exchange_pace(gh, e) || !outlet_confirm(o, request->internal, e))
			return false;
		if (gh->ws->dry_run)
			return true;
		if (exchange_run(gh, &x, e))
			break;
		if (!exchange_outwait(gh, &x, e))
			return false;
	}
	if (reply)
		*reply = request->mutation ? json_object_get(gh->reply, "data") : gh->reply;
	return true;
}
