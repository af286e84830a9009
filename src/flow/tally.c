#include "flow/tally.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/text.h"

enum {
	ENDLESS_MAX_LISTED = 100, /* of those that reached their goal, and again of the others */
	FIRST_LINES =
		5, /* of a check's output: compilers put the cause first, and test runners last */
	LAST_LINES = 15,
	LINES_BETWEEN = 10,
};

static bool reached_goal(const struct job *job)
{
	switch (job->ending) {
	case JOB_LANDED:
	case JOB_ACCEPTED:
	case JOB_ALREADY_DONE:
	case JOB_PLANNED:
		return true;
	case JOB_VERIFIED:
		return !job->options->supervised;
	case JOB_IN_REVIEW:
		return !job->options->merges;
	default:
		return false;
	}
}

/* `error` is NULL unless one stopped it. */
static struct job_score score_of(struct job *job, const struct err *error, struct datum *described)
{
	struct job_score score = {.has_branch = job->has_branch,
				  .was_merged = job->was_merged && !job->runs.len,
				  .failure = job->failure,
				  .cost_usd = job->cost_usd,
				  .output_tokens = job->output_tokens,
				  .tokens_estimated = job->tokens_estimated};

	if (error) {
		job->ending = JOB_STOPPED;
		job->reason = str_dup(job->runner->ws->arena, str_of(error->text));
		score.error = *error;
		score.is_only_error = !job->taken || !job->has_branch;
	}
	if (job->ending == JOB_PROVIDER_FAILED || score.error.kind == ERR_REFUSED)
		score.paused_ms = launch_pause_left_ms(job->runner->ws, &job->launch);
	score.ending = job->ending;
	score.reached_goal = reached_goal(job);
	job_describe(job, described);
	return score;
}

struct job_score job_run_scored(struct job *job, struct datum *described)
{
	struct err e;

	return score_of(job, job_run(job, &e) ? NULL : &e, described);
}

struct job_score job_load_and_run(struct job *job, const struct task_file *file,
				  struct datum *described)
{
	struct runner *runner = job->runner;
	const struct workspace *ws = runner->ws;
	struct err e;

	job->task = (struct task){*file, .doc = doc_new(ws->arena)};
	if (task_load(ws, file, &job->task, &e) &&
	    project_load(ws, file->project, &job->project, &e) &&
	    (ws->dry_run || runner->slot.ws || runner_take_slot(runner, &e)))
		return job_run_scored(job, described);
	return score_of(job, &e, described);
}

struct tally tally_start(const struct workspace *ws, struct datum *result)
{
	return (struct tally){ws, result, put_array(result, "tasks"), clock_steady_ms()};
}

static enum notice notice_of(const struct job_score *score)
{
	switch (score->ending) {
	case JOB_LANDED:
	case JOB_ACCEPTED:
		return NOTICE_LANDED;
	case JOB_ALREADY_DONE:
	case JOB_PLANNED:
	case JOB_INTERRUPTED:
		return NOTICE_NONE;
	case JOB_FAILED:
	case JOB_PROVIDER_FAILED:
		return score->failure == FAILURE_AUTHENTICATION ? NOTICE_NEEDS_YOU : NOTICE_FAILED;
	case JOB_STOPPED:
		return score->error.kind == ERR_REFUSED ? NOTICE_NEEDS_YOU : NOTICE_FAILED;
	default:
		return NOTICE_NEEDS_YOU;
	}
}

struct datum *tally_entry(struct tally *tally, const struct job_score *score)
{
	size_t alike =
		score->reached_goal ? tally->taken - tally->short_of_goal : tally->short_of_goal;

	if (!tally->is_endless || alike < ENDLESS_MAX_LISTED)
		return push_object(tally->jobs);
	tally->unlisted++;
	return NULL;
}

void tally_add_cost(struct tally *tally, const struct job_score *score)
{
	tally->output_tokens += score->output_tokens;
	tally->tokens_estimated |= score->tokens_estimated;
	tally->cost_usd += score->cost_usd;
}

static bool tells_of_failure(const char *line)
{
	for (const char *const *sign = ARGV("error", "fail", "not ok", "assert", "panic"); *sign;
	     sign++)
		if (strcasestr(line, *sign))
			return true;
	return false;
}

/* Blank lines are dropped too, or npm's banner alone would fill the first lines. */
static const char *abridge(struct arena *a, const char *output)
{
	struct buf shown = {a};
	strv lines = {0};
	struct str line;

	for (struct str rest = str_of(output); str_next(&rest, '\n', &line);)
		if (str_trim(line).len)
			strv_push(a, &lines, str_dup(a, line));
	if (lines.len <= FIRST_LINES + LAST_LINES + 1)
		return output;
	for (size_t i = 0, between = 0, next = 0; i < lines.len; i++) {
		if (i >= FIRST_LINES && i < lines.len - LAST_LINES &&
		    (!tells_of_failure(lines.items[i]) || between++ >= LINES_BETWEEN))
			continue;
		buf_printf(&shown, "%s%s\n", i > next ? "[more is in the log]\n" : "",
			   lines.items[i]);
		next = i + 1;
	}
	return buf_text(&shown);
}

static const char *removed_tests_of(struct arena *a, const struct datum *described)
{
	strv paths = {0};

	datum_each (path, datum_get(described, str_of("removed_tests")))
		strv_push(a, &paths, path->text);
	return paths.len ? strv_summary(a, &paths) : NULL;
}

void tally_add(struct tally *tally, const struct job_score *score, struct datum *described)
{
	auto_arena struct arena scratch = {0};
	enum job_ending ending = score->ending;

	put_text(described, TEXT_ONLY "check_output",
		 abridge(&scratch, datum_text(described, "check_output")));
	put_text(described, TEXT_ONLY "removed_tests", removed_tests_of(&scratch, described));

	tally->taken++;
	tally->landed += ending == JOB_LANDED;
	tally->short_of_goal += !score->reached_goal;
	tally_add_cost(tally, score);
	tally->any_failed |= ending == JOB_PROVIDER_FAILED || notice_of(score) == NOTICE_FAILED;
	tally->halted |=
		(ending == JOB_PROVIDER_FAILED && !tally->is_endless) || interrupt_requested();
	tally->last = *score;
	notifier_send(&tally->notifier, tally->ws, notice_of(score), described);
}

void tally_run(struct tally *tally, struct job *job, const struct task_file *file)
{
	struct datum *described = push_object(tally->jobs);
	const struct job_score score = job_load_and_run(job, file, described);

	tally_add(tally, &score, described);
}

void tally_close(struct tally *tally)
{
	auto_arena struct arena scratch = {0};
	struct datum *summary = put_object(tally->result, "summary");
	int64_t elapsed_ms = clock_steady_ms() - tally->started_ms;

	put_int(summary, "taken", (long long)tally->taken);
	put_int(summary, "landed", (long long)tally->landed);
	put_int(summary, "need_you", (long long)tally->short_of_goal);
	if (tally->unlisted)
		put_int(summary, "unlisted", (long long)tally->unlisted);
	put_int(summary, "output_tokens", tally->output_tokens);
	put_bool(summary, "output_tokens_estimated", tally->tokens_estimated);
	if (tally->cost_usd > 0)
		put_real(summary, "cost_usd", tally->cost_usd);
	put_int(summary, "elapsed_ms", elapsed_ms);
	if (tally->is_endless || (tally->taken > 1 && tally->last.ending != JOB_PLANNED))
		put_text(summary, TEXT_ONLY "elapsed", duration_format(&scratch, elapsed_ms));
	notifier_close(&tally->notifier);
}

static const char *shortfall(const struct job_options *options)
{
	if (options->supervised)
		return "not done";
	return options->no_land ? "not verified" : "not landed";
}

bool tally_conclude(struct tally *tally, const struct job_options *options, struct err *e)
{
	tally_close(tally);
	if (!tally->short_of_goal && !tally->halted)
		return true;
	if (interrupt_requested())
		return err_set(e, ERR_INTERRUPTED, INTERRUPTED_TEXT);
	if (tally->taken == 1 && tally->last.is_only_error) {
		datum_clear(tally->jobs); /* it would only repeat the error */
		*e = tally->last.error;
		return false;
	}
	return err_set(e, tally->any_failed ? ERR_FAILED : ERR_REFUSED, "%zu of %zu task%s %s; %s",
		       tally->short_of_goal, tally->taken, text_plural(tally->taken),
		       shortfall(options),
		       tally->halted ? "stopped, because the agent's provider is failing"
				     : "`next` says how to go on");
}
