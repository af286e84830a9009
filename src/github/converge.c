#include "github/converge.h"

#include "base/digest.h"
#include "github/marker.h"

/*
 * A second marker holds a digest of the title and the text that dacli wrote. While it fits,
 * nobody has edited them, and dacli may.
 */
static const char *sealed_marker(struct arena *a, const char *marker, const char *title,
				 const char *text)
{
	auto_arena struct arena scratch = {0};
	const char *words = str_format(&scratch, "%.*s\n%.*s", STR_ARG(str_trim(str_of(title))),
				       STR_ARG(str_trim(str_of(text))));

	return str_format(a, "%s\n" MARKER_START "-text:%s -->", marker,
			  digest_short(&scratch, str_of(words), SEAL_DIGITS));
}

static const char *wanted_marker(struct outlet *o, struct posting *p)
{
	if (!p->sealed_marker)
		p->sealed_marker = sealed_marker(o->gh->ws->arena, p->draft.marker,
						 outlet_text(o, p->draft.title, PROSE_TITLE),
						 outlet_text(o, p->draft.body, PROSE_MARKDOWN));
	return p->sealed_marker;
}

static bool is_unedited(struct arena *a, const struct posting *p)
{
	const struct issue *issue = p->issue;
	size_t len = strlen(sealed_marker(a, p->draft.marker, "", ""));

	return strlen(issue->body) >= len &&
	       str_after(issue->body,
			 sealed_marker(a, p->draft.marker, issue->title, issue->body + len));
}

static bool has_label(const strv *labels, const char *name)
{
	vec_each (label, labels)
		if (str_is_nocase(str_of(*label), name))
			return true;
	return false;
}

bool posting_create(struct outlet *o, struct posting *p, struct err *e)
{
	struct issue_draft draft = p->draft;

	draft.marker = wanted_marker(o, p);
	/* That label says that dacli has closed the issue, which takes a second request. */
	draft.labels = (strv){0};
	vec_each (label, &p->draft.labels)
		if (!str_equal(*label, DONE_LABEL))
			strv_push(o->gh->ws->arena, &draft.labels, *label);
	if (!issue_create(o, &draft, &p->issue, e))
		return false;
	p->action = "created";
	return true;
}

static void put_labels(const struct outlet *o, const struct posting *p, struct datum *fields)
{
	struct arena *a = o->gh->ws->arena;
	const strv *present = &p->issue->labels;
	strv labels = {0};
	bool differ = false;

	vec_each (label, present) {
		if (label_is_managed(*label) && !has_label(&p->draft.labels, *label))
			differ = true;
		else
			strv_push(a, &labels, *label);
	}
	vec_each (label, &p->draft.labels) {
		if (!has_label(present, *label)) {
			differ = true;
			strv_push(a, &labels, *label);
		}
	}
	/* GitHub drops them in silence for a login that may not push. */
	if (differ && outlet_may_push(o))
		put_list(fields, "labels", labels.items);
}

/* Only a change of the task moves the state, so an issue that a person closed or reopened stays. */
static const char *put_state(const struct posting *p, struct datum *fields)
{
	bool was_done = has_label(&p->issue->labels, DONE_LABEL);

	if (p->is_finished && p->issue->is_open && !was_done) {
		put_text(fields, "state", "closed");
		put_text(fields, "state_reason", "completed");
		return "closed";
	}
	if (p->kind == POSTING_TASK && !p->is_finished && !p->issue->is_open && was_done) {
		put_text(fields, "state", "open");
		return "reopened";
	}
	return "updated";
}

static struct outward update_for(struct outlet *o, struct posting *p, const char **action)
{
	struct arena *a = o->gh->ws->arena;
	struct datum *fields = datum_object(a);
	struct outward request = {"PATCH", link_path(a, &o->link, "issues/%d", p->issue->number),
				  .fields = fields, .marker = wanted_marker(o, p)};

	if (!str_after(p->issue->body, request.marker) && is_unedited(a, p)) {
		put_text(fields, "title", p->draft.title);
		put_text(fields, "body", p->draft.body);
		request.internal = p->draft.internal;
	}
	put_labels(o, p, fields);
	*action = put_state(p, fields);
	return request;
}

bool posting_is_behind(struct outlet *o, struct posting *p)
{
	const char *action;

	return update_for(o, p, &action).fields->len;
}

bool posting_update(struct outlet *o, struct posting *p, struct err *e)
{
	const char *action;
	struct outward request = update_for(o, p, &action);

	if (!request.fields->len)
		return true;
	if (!outlet_send(o, &request, NULL, e))
		return false;
	if (!str_equal(p->action, "created"))
		p->action = action;
	return true;
}
