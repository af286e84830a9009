#include "land/criteria.h"

#include "plan/proposal.h"
#include "prose/wording.h"

/* Whether the words around a quoted check say no more than that it passes. */
static bool only_says_it_passes(struct arena *a, const char *before, const char *after)
{
	static const char *const PASSING[] = {
		"0",	   "zero",  "exit",    "exits",	  "code",     "status",	      "return",
		"returns", "pass",  "passes",  "succeed", "succeeds", "successfully", "green",
		"run",	   "runs",  "running", "clean",	  "cleanly",  "still",	      "must",
		"should",  "check", "command", NULL};
	strv words = wording_keywords(a, str_format(a, "%s %s", before, after), SIZE_MAX);

	vec_each (word, &words)
		if (str_index(PASSING, *word) < 0)
			return false;
	return true;
}

const char *check_for_criterion(const strv *checks, const char *criterion)
{
	auto_arena struct arena scratch = {0};

	vec_each (check, checks) {
		const char *quoted = markdown_code(&scratch, *check);
		const char *at = strstr(criterion, quoted);

		if (at &&
		    only_says_it_passes(
			    &scratch,
			    str_dup(&scratch, (struct str){criterion, (size_t)(at - criterion)}),
			    at + strlen(quoted)))
			return *check;
	}
	return NULL;
}

bool criterion_quotes_command(const char *criterion)
{
	const char *tick = strchr(criterion, '`');

	return tick && strchr(tick + 1, '`');
}

const char criteria_advice[] =
	"Make sure that each holds, then run `dacli task check --n <number>` for it.";

bool criteria_unattested(const struct workspace *ws, struct task *t, const char *attempt,
			 const strv *checks, strv *open, struct err *e)
{
	event_list attestations;

	*open = (strv){0};
	if (!task_load(ws, &t->file, t, e) || !attestations_for(ws, t, attempt, &attestations, e))
		return false;

	const struct attesters attesters = attesters_among(ws->arena, &attestations);
	checkbox_list criteria = task_criteria(t);
	vec_each (criterion, &criteria)
		if (!criterion->ticked && !check_for_criterion(checks, criterion->text) &&
		    !attester_of(&attesters, criterion->text))
			strv_push(ws->arena, open,
				  str_format(ws->arena, "%td (%s)", criterion - criteria.items + 1,
					     criterion->text));
	return true;
}
