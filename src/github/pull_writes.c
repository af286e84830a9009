/* Opening, describing, reviewing and merging a pull request, each safe to do again. */
#include "base/digest.h"
#include "github/marker.h"
#include "github/pulls.h"

#define AUTO_MERGE_MUTATION                                                                        \
	"mutation AutoMerge($id:ID!,$head:GitObjectID!,$method:PullRequestMergeMethod!,"           \
	"$commit_title:String,$commit_message:String){enablePullRequestAutoMerge(input:{"          \
	"pullRequestId:$id,expectedHeadOid:$head,mergeMethod:$method,"                             \
	"commitHeadline:$commit_title,commitBody:$commit_message}){clientMutationId}}"

/* A marker that holds a digest of the text below it, so that an edit shows. */
static const char *seal(const struct outlet *o, const char *kind, const char *about,
			const char *text)
{
	struct arena *a = o->gh->ws->arena;
	const char *digest = digest_short(a, str_trim(str_of(text)), SEAL_DIGITS);

	return marker_for(o->gh->ws, kind, str_format(a, "%s/%s", about, digest));
}

static struct outward describing(struct outlet *o, const struct pull_draft *draft,
				 struct datum *fields)
{
	struct outward request = {
		.fields = fields, .closes = draft->closes, .internal = draft->internal};

	put_text(fields, "body", draft->body);
	request.marker = seal(o, "pr", draft->about, outlet_body(o, &request, draft->body));
	return request;
}

/* Whether a write that failed has been done even so, by this call or by another. */
static bool has_become(struct outlet *o, const char *branch, enum pull_state state,
		       const struct pull **pull)
{
	const struct pull *now = NULL;
	struct err unknown;

	if ((o->gh->failure != GH_REPLY_LOST && o->gh->failure != GH_REJECTED) ||
	    !pull_find(o->gh, &o->link, branch, &now, &unknown) || !now || now->state != state ||
	    (state == PULL_MERGED && now->number != (*pull)->number))
		return false;
	*pull = now;
	return true;
}

bool pull_create(struct outlet *o, const struct pull_draft *draft, const struct pull **pull,
		 struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct datum *fields = datum_object(a);
	struct outward request = describing(o, draft, fields);
	struct pull *created = arena_new(a, struct pull);
	const json_t *reply;

	request.method = "POST";
	request.path = link_path(a, &o->link, "pulls");
	put_text(fields, "title", draft->title);
	put_text(fields, "head", draft->head);
	put_text(fields, "base", draft->base);
	put_bool(fields, "draft", draft->is_draft);
	if (!outlet_send(o, &request, &reply, e))
		return has_become(o, draft->head, PULL_OPEN, pull);
	if (o->gh->ws->dry_run)
		return true;
	*created = (struct pull){.number = (int)js_get_int(reply, "number"),
				 .node_id = js_copy(a, reply, "node_id"),
				 .url = js_copy(a, reply, "html_url"),
				 .body = "",
				 .head = draft->head,
				 .base = draft->base,
				 .head_commit = draft->head_commit,
				 .is_draft = draft->is_draft};
	*pull = created;
	return (created->number && created->url) ||
	       err_set(e, ERR_FAILED, "GitHub did not name the new pull request; run this again");
}

bool pull_refresh(struct outlet *o, const struct pull_draft *draft, const struct pull *pull,
		  struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct outward request = describing(o, draft, datum_object(a));
	const char *below_marker = pull->body + strcspn(pull->body, "\n");

	request.method = "PATCH";
	request.path = link_path(a, &o->link, "pulls/%d", pull->number);
	return !str_after(pull->body, seal(o, "pr", draft->about, below_marker)) ||
	       str_after(pull->body, request.marker) || outlet_send(o, &request, NULL, e);
}

static struct datum *commit_fields(struct arena *a, const struct pull_merge *merge)
{
	struct datum *fields = datum_object(a);

	put_text(fields, "commit_title", merge->title);
	put_text(fields, "commit_message", merge->message);
	return fields;
}

bool pull_merge(struct outlet *o, const struct pull_merge *merge, const struct pull **pull,
		struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct datum *fields = commit_fields(a, merge);
	const struct outward request = {
		"PUT", link_path(a, &o->link, "pulls/%d/merge", (*pull)->number), .fields = fields};
	struct pull *merged = arena_new(a, struct pull);
	const json_t *reply;

	put_text(fields, "sha", merge->head_commit);
	put_text(fields, "merge_method", merge->method == MERGE_SQUASH ? "squash" : "merge");
	if (!outlet_send(o, &request, &reply, e))
		return has_become(o, (*pull)->head, PULL_MERGED, pull);
	if (o->gh->ws->dry_run)
		return true;
	*merged = **pull;
	merged->state = PULL_MERGED;
	merged->merge_commit = js_copy(a, reply, "sha");
	*pull = merged;
	return true;
}

bool pull_enable_auto_merge(struct outlet *o, const struct pull_merge *merge,
			    const struct pull *pull, struct err *e)
{
	struct datum *fields = commit_fields(o->gh->ws->arena, merge);
	const struct outward request = {.mutation = AUTO_MERGE_MUTATION, .fields = fields};

	put_text(fields, "id", pull->node_id);
	put_text(fields, "head", merge->head_commit);
	put_text(fields, "method", merge->method == MERGE_SQUASH ? "SQUASH" : "MERGE");
	return pull->auto_merges || outlet_send(o, &request, NULL, e);
}

bool pull_was_not_held(const struct err *refusal)
{
	return strstr(refusal->text, "in clean status") ||
	       strstr(refusal->text, "in has_hooks status") ||
	       strstr(refusal->text, "in unstable status");
}

/* GitHub counts only a person's last verdict, and none that was dismissed. */
static bool is_last_verdict(const json_t *reviews, const json_t *posted, const char *event)
{
	const char *author = js_get(json_object_get(posted, "user"), "login");

	for (size_t i = json_array_size(reviews); i-- > 0;) {
		const json_t *review = json_array_get(reviews, i);
		const char *state = str_or(js_get(review, "state"), "");

		if (str_equal(js_get(json_object_get(review, "user"), "login"), author) &&
		    str_index(ARGV("COMMENTED", "PENDING"), state) < 0)
			return str_equal(state, str_equal(event, "APPROVE") ? "APPROVED"
									    : "CHANGES_REQUESTED");
	}
	return false;
}

bool pull_review(struct outlet *o, const struct pull_review *review, const struct pull *pull,
		 bool *is_new, struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct datum *fields = datum_object(a);
	const struct outward request = {
		"POST", link_path(a, &o->link, "pulls/%d/reviews", pull->number), .fields = fields,
		.marker = seal(o, "review", pull->head_commit,
			       str_format(a, "%s %s", review->event, review->body)),
		.internal = review->internal};
	const json_t *reviews;
	const json_t *posted;

	put_text(fields, "commit_id", pull->head_commit);
	put_text(fields, "event", review->event);
	put_text(fields, "body", review->body);
	if (!gh_list(o->gh, request.path, NULL, &reviews, e) ||
	    !marker_find(o->gh, reviews, request.marker, &posted, e))
		return false;
	*is_new = !posted || (!str_equal(review->event, "COMMENT") &&
			      !is_last_verdict(reviews, posted, review->event));
	return !*is_new || outlet_send(o, &request, NULL, e);
}
