#include "github/train_gates.h"

#include "github/checks.h"
#include "github/marker.h"

/* Each person's last word counts, and an approval only for the commit that it was given to. */
static bool count_reviews(struct gh *gh, const struct train *train, int *approvals, int *objections,
			  struct err *e)
{
	struct arena *a = gh->ws->arena;
	struct map heard = {a};
	const json_t *reviews;

	if (!gh_list(gh, link_path(a, &train->link, "pulls/%d/reviews", train->pull), NULL,
		     &reviews, e))
		return false;
	for (size_t i = json_array_size(reviews); i-- > 0;) {
		const json_t *review = json_array_get(reviews, i);
		const char *who = str_or(js_get(json_object_get(review, "user"), "login"), "");
		const char *word = str_or(js_get(review, "state"), "");

		if (!author_has_part(review) ||
		    str_index(ARGV("COMMENTED", "PENDING"), word) >= 0 ||
		    (*map_counter(&heard, who))++)
			continue;
		*approvals += str_equal(word, "APPROVED") &&
			      str_equal(js_get(review, "commit_id"), train->source_commit);
		*objections += str_equal(word, "CHANGES_REQUESTED");
	}
	return true;
}

bool train_judge(struct gh *gh, const struct train *train, const struct pull *pull,
		 const char **obstacle, struct err *e)
{
	struct arena *a = gh->ws->arena;
	required_list required = {0};
	int approvals = 0;
	int objections = 0;

	vec_each (name, &train->checks)
		vec_push(a, &required, {*name});
	if (!checks_required(gh, &train->link, train->target, &required, NULL, e) ||
	    !count_reviews(gh, train, &approvals, &objections, e))
		return false;

	struct pull_standing standing = pull_judge(a, pull, &required);
	*obstacle = NULL;
	if (standing.readiness != PULL_READY)
		*obstacle = standing.summary;
	else if (objections)
		*obstacle =
			str_format(a, "pull request #%d has a request for changes", pull->number);
	else if (approvals < train->reviews)
		*obstacle = str_format(a, "pull request #%d has %d of %d approvals of its head",
				       pull->number, approvals, train->reviews);
	return true;
}
