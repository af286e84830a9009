#include "github/checks.h"

#include <sys/param.h>

#include "base/text.h"
#include "github/linking.h"

enum {
	MAX_OUTPUTS = 3,
	OUTPUT_BYTES = 4096,
	NAME_COLUMNS = 80,
};

static void require(struct arena *a, const json_t *checks, const char *app_key,
		    required_list *required)
{
	for (size_t i = 0; i < json_array_size(checks); i++) {
		const json_t *check = json_array_get(checks, i);
		const char *name = str_or(json_string_value(check), js_get(check, "context"));

		if (name)
			vec_push(a, required,
				 {str_dup(a, str_of(name)), MAX(js_get_int(check, app_key), 0)});
	}
}

/* A private repository on a free plan can have no rulesets, and says so with a 403. */
static bool plan_lacks_rules(const struct gh *gh)
{
	return gh->failure == GH_FORBIDDEN &&
	       str_after(js_get(gh->reply, "message"), "Upgrade to GitHub");
}

static bool bars_squash(const json_t *parameters)
{
	const json_t *methods = json_object_get(parameters, "allowed_merge_methods");

	for (size_t i = 0; i < json_array_size(methods); i++)
		if (str_equal(json_string_value(json_array_get(methods, i)), "squash"))
			return false;
	return json_array_size(methods);
}

bool checks_required(struct gh *gh, const struct link *link, const char *branch,
		     required_list *required, bool *forbids_squash, struct err *e)
{
	struct arena *a = gh->ws->arena;
	const json_t *described;
	const json_t *rules;

	if (!link_turn_to(gh, link, e))
		return false;
	/* Unlike .../protection, this needs no administrator. */
	if (!gh_get(gh, link_path(a, link, "branches/%s", gh_escape(a, branch)), &described, e))
		return false;

	const json_t *legacy =
		json_object_get(json_object_get(described, "protection"), "required_status_checks");
	const json_t *checks = json_object_get(legacy, "checks");
	require(a, checks ? checks : json_object_get(legacy, "contexts"), "app_id", required);
	if (!gh_list(gh, link_path(a, link, "rules/branches/%s", gh_escape(a, branch)), NULL,
		     &rules, e))
		return plan_lacks_rules(gh);
	for (size_t i = 0; i < json_array_size(rules); i++) {
		const json_t *parameters = json_object_get(json_array_get(rules, i), "parameters");

		require(a, json_object_get(parameters, "required_status_checks"), "integration_id",
			required);
		if (forbids_squash && bars_squash(parameters))
			*forbids_squash = true;
	}
	return true;
}

static enum check_state state_of(const struct pull *pull, const struct required_check *required)
{
	enum check_state state = CHECK_ABSENT;

	/* A status does not say which app set it. */
	vec_each (check, &pull->checks)
		if (str_equal(check->name, required->name) &&
		    (!required->app || !check->id || check->app == required->app))
			state = MAX(state, check->state);
	return state;
}

static const char *short_name(struct arena *a, const char *name)
{
	return text_excerpt(a, str_of(name), NAME_COLUMNS);
}

strv checks_unmet(struct arena *a, const struct pull *pull, const required_list *required)
{
	strv unmet = {0};

	vec_each (check, required)
		if (state_of(pull, check) != CHECK_PASSED)
			strv_push_unique(a, &unmet,
					 str_format(a, "%s (%s)", short_name(a, check->name),
						    check_state_names[state_of(pull, check)]));
	return unmet;
}

/* `names` gets those of the checks that are in the state which speaks for all. */
static enum check_state sum_up(struct arena *a, const struct pull *pull,
			       const required_list *required, strv *names)
{
	strv by_state[CHECK_FAILED + 1] = {0};
	enum check_state state = CHECK_FAILED;

	vec_each (check, &pull->checks)
		strv_push_unique(a, &by_state[check->state], short_name(a, check->name));
	vec_each (check, required)
		if (state_of(pull, check) == CHECK_ABSENT)
			strv_push_unique(a, &by_state[CHECK_PENDING], short_name(a, check->name));
	if (pull->running && !by_state[CHECK_PENDING].len)
		strv_push(a, &by_state[CHECK_PENDING], short_name(a, pull->running));
	while (state && !by_state[state].len)
		state--;
	*names = by_state[state];
	return state;
}

/* An administrator's merge would pass over most of these, so GitHub cannot be left to refuse. */
static const char *hold_on(const struct pull *pull)
{
	if (pull->is_draft)
		return "is a draft";
	if (str_equal(pull->review, "CHANGES_REQUESTED"))
		return "has a request for changes";
	if (str_equal(pull->review, "REVIEW_REQUIRED"))
		return "needs a review";
	if (pull->presumes_retry && str_equal(pull->merge_state, "UNSTABLE"))
		return "has two jobs of one name, and one did not pass";
	return str_equal(pull->merge_state, "BLOCKED") ? "is held by a rule of its base" : NULL;
}

static enum pull_readiness readiness_of(const struct pull *pull, enum check_state checks,
					const char **what)
{
	static const struct {
		enum pull_readiness readiness;
		const char *what;
	} BY_CHECKS[] = {
		[CHECK_ABSENT] = {PULL_UNCHECKED, "has no checks so far"},
		[CHECK_PASSED] = {PULL_READY, "is green"},
		[CHECK_STOPPED] = {PULL_HELD, "has a check that was stopped"},
		[CHECK_PENDING] = {PULL_PENDING, "waits for its checks"},
		[CHECK_FAILED] = {PULL_FAILING, "fails its checks"},
	};

	*what = "conflicts with its base";
	if (str_equal(pull->merge_state, "DIRTY"))
		return PULL_CONFLICTING;
	*what = checks == CHECK_PASSED ? hold_on(pull) : NULL;
	if (*what)
		return PULL_HELD;
	*what = "must be brought up to date with its base";
	if (checks == CHECK_PASSED && str_equal(pull->merge_state, "BEHIND"))
		return PULL_BEHIND;
	*what = BY_CHECKS[checks].what;
	return BY_CHECKS[checks].readiness;
}

struct pull_standing pull_judge(struct arena *a, const struct pull *pull,
				const required_list *required)
{
	struct pull_standing standing;
	const char *what;
	strv names;

	standing.checks = sum_up(a, pull, required, &names);
	standing.readiness = readiness_of(pull, standing.checks, &what);
	standing.summary = str_format(a, "pull request #%d %s", pull->number, what);
	if (standing.checks > CHECK_PASSED && standing.readiness != PULL_CONFLICTING)
		standing.summary =
			str_format(a, "%s (%s)", standing.summary, strv_summary(a, &names));
	return standing;
}

/* A job goes on to tidy up after the step that failed. */
static struct str up_to_last_error(struct str log)
{
	static const char MARK[] = "##[error]";
	struct str rest = log;
	size_t end = log.len;

	for (struct str line; str_next(&rest, '\n', &line);)
		if (memmem(line.ptr, line.len, MARK, strlen(MARK)))
			end = (size_t)(line.ptr + line.len - log.ptr);
	return str_slice(log, 0, end);
}

static struct str output_of(struct gh *gh, const struct link *link, const struct pull_check *check)
{
	struct arena *a = gh->ws->arena;
	const json_t *run;
	struct str log;
	struct err e;

	if (!check->id)
		return str_of(check->description);
	if (check->is_job &&
	    gh_get_text(gh, link_path(a, link, "actions/jobs/%lld/logs", check->id), &log, &e))
		return up_to_last_error(log);
	if (!gh_get(gh, link_path(a, link, "check-runs/%lld", check->id), &run, &e))
		return str_of(str_format(a, "(its output cannot be read: %s)", e.text));

	const json_t *output = json_object_get(run, "output");
	return str_of(str_format(a, "%s\n%s\n%s", str_or(js_get(output, "title"), ""),
				 str_or(js_get(output, "text"), ""),
				 str_or(js_get(output, "summary"), "")));
}

const char *checks_output(struct gh *gh, const struct link *link, const struct pull *pull)
{
	struct buf all = {gh->ws->arena};
	struct err refused;
	int shown = 0;

	if (!link_turn_to(gh, link, &refused))
		return "";
	vec_each (check, &pull->checks) {
		if (check->state != CHECK_FAILED || shown++ >= MAX_OUTPUTS)
			continue;

		struct str output = str_trim(output_of(gh, link, check));
		size_t cut = output.len - MIN(output.len, OUTPUT_BYTES);
		buf_printf(&all, "%s:\n%s", short_name(all.arena, check->name), cut ? "..." : "");
		text_add_inert(&all, str_slice(output, cut, output.len), TEXT_MANY_LINES);
		buf_putc(&all, '\n');
	}
	return buf_text(&all);
}
