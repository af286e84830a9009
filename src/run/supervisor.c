#include "run/supervisor.h"

#include <assert.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "run/adapter_plan.h"
#include "run/context.h"
#include "run/control.h"
#include "run/credentials.h"
#include "run/denials.h"
#include "run/home.h"
#include "run/hooks.h"
#include "run/login.h"
#include "run/notices.h"
#include "run/pulse.h"
#include "run/record.h"
#include "run/session.h"
#include "run/skills.h"
#include "run/toolchains.h"
#include "run/transcript.h"
#include "run/usage_watch.h"
#include "run/verb.h"
#include "run/watchdog.h"
#include "sandbox/system.h"

enum {
	REASON_COLUMNS = 240
};

static void set_environment(const struct run_request *request, const char *run,
			    struct launch_plan *plan)
{
	const char *gate = request->runner->slot.gate;
	struct arena *a = plan->arena;

	/* PATH has no way to name a folder with a colon in it. */
	const char *bin = strchr(gate, ':') ? path_dir(a, own_executable(a)) : gate;
	env_set(a, &plan->env, "PATH", str_format(a, "%s:%s", bin, env_get(&plan->env, "PATH")));
	env_set(a, &plan->env, "DACLI_BROKER", broker_socket_in(a, gate));
	env_set(a, &plan->env, "DACLI_AGENT", request->worker->token);
	env_set(a, &plan->env, "DACLI_TASK", request->task->id);
	env_set(a, &plan->env, "DACLI_RUN", run);
}

bool supervisor_plan(const struct run_request *request, const char *run, struct str prompt,
		     struct launch_plan *plan, struct err *e)
{
	const struct launch *launch = request->launch;
	const struct slot *slot = &request->runner->slot;
	struct arena *a = request->runner->ws->arena;

	if (!fs_mkdirs(slot->gate, e))
		return false;
	if (symlink(own_executable(a), path_join(a, slot->gate, "dacli")) < 0)
		return err_errno(e, "cannot put dacli in %s", slot->gate);

	*plan = slot_plan(slot, launch->grant == GRANT_RW, request->runner->unconfined);
	plan_add(plan, ACCESS_READ, slot->gate);
	plan->argv = launch_argv(session_launch(request), plan->unconfined);
	if (!request->correction)
		verb_deliver(request->runner->ws, launch, request->task, &plan->argv);
	context_show(request->runner->ws, launch, plan);
	adapter_extend_plan(&launch->adapter, launch->model, plan);
	set_environment(request, run, plan);
	adapter_name_variables(plan);
	return hooks_hide(request, plan, e) &&
	       home_furnish(&launch->adapter, slot->home, plan, e) &&
	       adapter_pass_prompt(&launch->adapter, prompt, slot->gate, plan, e) &&
	       slot_export_path(slot, plan, e);
}

struct supervisor {
	struct transcript transcript;
	struct usage_watch usage;
	struct login login;
	struct activity activity;
	struct pulse_file pulse;
	struct sandbox_job *job;
	struct watchdog watchdog;
	enum stop_cause stop;
	const char *stop_reason;
};

void supervisor_watch(struct supervisor *s, int fd, void (*on_readable)(void *context),
		      void *context)
{
	assert(s->job->watch_count < SANDBOX_MAX_WATCHES);
	s->job->watches[s->job->watch_count++] = (struct sandbox_watch){fd, on_readable, context};
}

void supervisor_stop(struct supervisor *s, enum stop_cause cause, const char *reason)
{
	if (s->stop)
		return;
	s->stop = cause;
	s->stop_reason = reason;
}

static void on_output(void *context, enum proc_stream stream, struct str bytes)
{
	struct supervisor *s = context;

	login_catch_up(&s->login);
	transcript_add(&s->transcript, stream, bytes);
	if (s->transcript.stream.output_tokens || s->transcript.stream.tool[0])
		login_end_turn(&s->login);
	s->activity.tokens = s->transcript.stream.output_tokens;
	s->activity.tool = s->transcript.stream.tool[0] ? s->transcript.stream.tool : NULL;
	pulse_write(&s->pulse, &s->activity);
}

static int64_t stop_at(void *context)
{
	struct supervisor *s = context;
	int64_t deadline = watchdog_check(&s->watchdog);

	return s->stop ? 0 : deadline;
}

static void on_usage_change(void *context)
{
	struct supervisor *s = context;

	usage_watch_serve(&s->usage);
	s->activity.tokens = s->transcript.stream.output_tokens;
	pulse_write(&s->pulse, &s->activity);
}

static void on_login_change(void *context)
{
	login_keep(&((struct supervisor *)context)->login);
}

static const char *provider_reason(struct arena *a, const struct adapter *adapter,
				   enum provider_failure failure, const char *said)
{
	static const char *const TROUBLES[FAILURE_UNKNOWN + 1] = {
		[FAILURE_POLICY_REFUSAL] = "was refused under its provider's policy",
		[FAILURE_PERMANENT_INPUT] = "sent a request that its provider rejects",
		[FAILURE_AUTHENTICATION] = "is not logged in",
		[FAILURE_QUOTA_EXHAUSTED] = "is out of quota",
		[FAILURE_RATE_LIMIT] = "is rate limited",
		[FAILURE_UNAVAILABLE] = "cannot get an answer from its provider",
		[FAILURE_UNKNOWN] = "reported an error",
	};
	const char *login = adapter_get(adapter, "login_command");
	struct buf reason = {a};

	buf_printf(&reason, "%s%s%s", TROUBLES[failure], *said ? ": " : "", said);
	if (failure == FAILURE_AUTHENTICATION && login)
		buf_printf(&reason, "; log in with `%s`, then try again", login);
	else if (failure == FAILURE_AUTHENTICATION && adapter_login_path(adapter))
		buf_printf(&reason, "; log in with its own CLI, then try again");
	else if (failure == FAILURE_AUTHENTICATION)
		buf_printf(&reason, "; a run's HOME is empty, so give runtime %s a login_file",
			   adapter->name);
	return buf_text(&reason);
}

static const char *exit_meaning(const struct supervisor *s, const struct run_result *result)
{
	return adapter_exit_meaning(&s->watchdog.request->launch->adapter, result->exit.code);
}

static const char *reason_for(struct arena *a, const struct supervisor *s,
			      const struct run_result *result)
{
	const struct sandbox_job *job = s->job;
	const struct sandbox_result *exit = &result->exit;
	const struct stream *stream = &result->stream;
	const char *said =
		stream->failed || stream->retries ? stream->message : s->transcript.last_line;

	said = text_excerpt(a, str_of(said), REASON_COLUMNS);
	if (result->failure && (result->failure != FAILURE_UNKNOWN || stream->failed))
		return provider_reason(a, &s->watchdog.request->launch->adapter, result->failure,
				       said);
	switch (exit->ending) {
	case ENDED_BY_TIMEOUT:
		return str_format(a, "timed out after %s",
				  duration_format(a, job->timeout_s * 1000LL));
	case ENDED_BY_SILENCE:
		return str_format(a, "printed nothing for %s",
				  duration_format(a, job->idle_s * 1000LL));
	case ENDED_BY_REQUEST:
		return s->stop_reason;
	case ENDED_BY_INTERRUPT:
		return "was interrupted";
	default:
		break;
	}
	if (stream->failed)
		return str_format(a, "reported an error: %s", said);
	if (str_equal(exit_meaning(s, result), "ok"))
		return NULL;
	return str_format(a, "exited with status %d%s%s", exit->code, *said ? ": " : "", said);
}

/* A CLI that has no events, or dies before its first, leaves only its last line to go by. */
static enum provider_failure failure_named(const struct transcript *t)
{
	if (t->stream.failure || t->stream.finished || t->stream.turns)
		return t->stream.failure;

	enum provider_failure failure = t->stream.decoder ? failure_classify(0, t->last_line)
							  : failure_classify_output(t->last_line);
	return failure == FAILURE_UNKNOWN ? FAILURE_NONE : failure;
}

/* The runtime's `exit_codes` speak only where its events name no cause. */
static enum provider_failure failure_at_exit(const struct supervisor *s,
					     const struct run_result *result)
{
	const char *meaning = exit_meaning(s, result);
	int declared = str_index(failure_names, meaning);

	if (declared > 0 && (!result->stream.failure || result->stream.failure == FAILURE_UNKNOWN))
		return (enum provider_failure)declared;
	return result->stream.failed || !str_equal(meaning, "ok") ? failure_named(&s->transcript)
								  : FAILURE_NONE;
}

/* An agent that has given its result is judged by that, whichever timer then ended it. */
static void settle(struct arena *a, const struct supervisor *s, struct run_result *result)
{
	struct sandbox_result *exit = &result->exit;
	const struct stream *stream = &result->stream;

	result->stream = s->transcript.stream;
	result->stop = exit->ending == ENDED_BY_REQUEST ? s->stop : STOP_NONE;
	if (stream->finished && !result->stop && exit->ending != ENDED_BY_ITSELF &&
	    exit->ending != ENDED_BY_INTERRUPT) {
		report_step(s->job->report,
			    "%s: the agent lingered after its result, and was ended",
			    s->activity.phase);
		exit->ending = ENDED_BY_ITSELF;
		exit->code = 0;
	}
	if (exit->ending == ENDED_BY_ITSELF)
		result->failure = failure_at_exit(s, result);
	if (result->failure && !stream->failure)
		result->stream.retry_after_s = failure_retry_after(s->transcript.last_line);
	if (result->stop == STOP_PROVIDER)
		result->failure = s->watchdog.failure;
	result->reason = reason_for(a, s, result);
}

bool supervisor_run(const struct run_request *request, const struct lease *lease,
		    const struct launch_plan *plan, struct str prompt, struct run_result *result,
		    struct err *e)
{
	const struct runner *runner = request->runner;
	const struct adapter *adapter = &request->launch->adapter;
	struct workspace *ws = runner->ws;
	struct supervisor s = {.activity.phase = request->phase};
	struct vault *vault = runner->slot.vault;
	struct broker broker = {0};
	struct sandbox_job job = {
		.plan = plan,
		.input = adapter_input(adapter, prompt),
		.merge_output = !adapter->usage_format,
		.timeout_s = request->timeout_s,
		.idle_s = watchdog_idle_s(ws, adapter),
		.context = &s,
		.sink = on_output,
		.stop_at = stop_at,
		.report = ws->report,
		.activity = &s.activity,
	};

	s.job = &job;
	s.watchdog = (struct watchdog){request, &s, &s.transcript.stream};
	secrets_add(&vault->secrets, str_of(request->worker->token));
	credentials_in_env(&vault->secrets, &plan->env);
	if (!transcript_open(ws->arena, record_path(ws, result->id, "transcript.log"),
			     adapter->usage_format, &vault->secrets, &s.transcript, e))
		return false;

	bool ok = watchdog_open(&s.watchdog, lease, e) &&
		  skills_install(ws, request->launch, runner->slot.home, e) &&
		  login_install(ws, adapter, runner->slot.home, vault, &s.login, e) &&
		  vault_save(vault, e) && context_install(request->launch, runner->slot.home, e) &&
		  toolchains_furnish(ws, plan, e) &&
		  broker_start(&(struct broker_site){ws, &request->worker->actor, result->id,
						     runner->slot.checkout.tree, runner->serve,
						     &s.login},
			       broker_socket_in(ws->arena, runner->slot.gate), &broker, e);
	control_serve(runner->control, &s, &job.grace_ms);
	supervisor_watch(&s, s.login.watch, on_login_change, &s);
	if (!usage_watch_start(&s.usage, runner->slot.home, &s.transcript.stream))
		report_warning(ws->report,
			       "cannot watch %s's session files, so some tokens are counted only "
			       "at the end; raise fs.inotify.max_user_instances",
			       adapter->name);
	supervisor_watch(&s, s.usage.fd, on_usage_change, &s);
	notices_announce(request, s.watchdog.ledger.accounts.len > 0);
	pulse_open(&s.pulse, ws->arena, runner->slot.checkout.dir, result->id);
	pulse_write(&s.pulse, &s.activity);
	ok = ok && sandbox_run(&job, &result->exit, e);
	pulse_close(&s.pulse);
	broker_stop(&broker);
	login_close(&s.login);
	usage_watch_stop(&s.usage);
	transcript_close(&s.transcript);
	watchdog_close(&s.watchdog);
	settle(ws->arena, &s, result);
	if (ok && result->reason)
		denials_report_run(runner, plan, result->id);
	return ok;
}
