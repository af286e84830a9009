#include "run/invocation.h"

#include <signal.h>

#include "base/digest.h"
#include "base/path.h"
#include "plan/mailbox.h"
#include "store/event_query.h"
#include "store/index.h"

enum {
	SUBJECT_DIGITS = 12,
	RUNS_TO_PROMOTE = 2,
};

static const char *ad_hoc_subject(struct arena *a, const char *command)
{
	return str_format(a, AD_HOC_PREFIX "%.*s", SUBJECT_DIGITS,
			  str_after(digest_of(a, str_of(command)), "sha256:"));
}

/* An unnamed command declares no effect, so it counts as writing. */
static bool resolve(const struct workspace *ws, const struct actor *actor,
		    const struct invocation_request *request, struct shortcut *s,
		    const char **command, struct err *e)
{
	if (request->name)
		return shortcut_load(ws, request->name, s, e) &&
		       shortcut_expand(ws->arena, s, &request->arguments, command, e) &&
		       (ws->dry_run || shortcut_permit(ws->arena, s, actor, request->confirmed, e));
	*command = str_dup(ws->arena, str_trim(str_of(request->command)));
	*s = (struct shortcut){.name = ad_hoc_subject(ws->arena, *command)};
	return ws->dry_run || actor->grant == GRANT_RW ||
	       err_set(e, ERR_REFUSED,
		       "`run --cmd` needs the rw grant and %s is read-only; use a read shortcut "
		       "from `dacli run --list`",
		       actor->id);
}

static bool record(struct workspace *ws, struct event *event, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!txn_begin(ws, &txn, e))
		return false;
	event_append(&txn, event);
	return txn_commit(&txn, e);
}

bool invoke(struct workspace *ws, const struct actor *actor, const struct caller_shell *shell,
	    const struct invocation_request *request, struct invocation *done, struct err *e)
{
	struct arena *a = ws->arena;
	struct shortcut s;
	const char *command;

	*done = (struct invocation){0};
	if (!resolve(ws, actor, request, &s, &command, e))
		return false;
	if (ws->dry_run) {
		done->command = command;
		return true;
	}
	indexes_close(ws); /* the command may take hours, and may call dacli */

	const char *root = str_or(shell->root, ws->root);
	bool ended = shell->execute(shell, s.dir ? path_join(a, root, s.dir) : root, command,
				    &done->code, e);
	struct event event = {.kind = "run", .author = actor->id, .about = s.name};
	event.body = ended ? str_format(a, "%s\nexit %d", command, done->code)
			   : str_format(a, "%s\nno exit status", command);
	if (!record(ws, &event, e))
		return err_wrap(e, "the command was executed, but not recorded");
	if (!ended)
		return false;
	done->command = command;
	done->event = event.id;
	if (done->code == 128 + SIGINT)
		return err_set(e, ERR_INTERRUPTED, "interrupted");
	return !done->code || err_set(e, ERR_FAILED, "%s failed with exit %d; see its output above",
				      str_or(request->name, "the command"), done->code);
}

static bool ad_hoc_command(const struct event *event, const char **command, struct err *e)
{
	struct arena *a = event->doc.arena;
	const char *last_line = strrchr(event->body, '\n');

	if (!str_equal(event->kind, "run") || !str_after(event->about, AD_HOC_PREFIX) || !last_line)
		return err_set(e, ERR_REFUSED,
			       "event %s does not record a `dacli run --cmd`; choose one that does",
			       event->id);
	*command = str_dup(a, (struct str){event->body, (size_t)(last_line - event->body)});
	/* An event spells control characters out, and the result would be another command. */
	return str_equal(ad_hoc_subject(a, *command), event->about) ||
	       err_set(e, ERR_REFUSED,
		       "event %s does not hold its command exactly; use `dacli shortcut add`",
		       event->id);
}

bool invocation_promote(struct workspace *ws, const struct actor *actor, const char *event_id,
			struct shortcut *s, struct err *e)
{
	struct event event;
	const char *expanded;
	int runs;

	if (!event_pick(ws, &(struct event_filter){.id_prefix = event_id}, "event", "events tail",
			&event, e) ||
	    !ad_hoc_command(&event, &s->command, e) ||
	    !events_count(ws, &(struct event_filter){.kind = "run", .about = event.about}, &runs,
			  e))
		return false;
	if (runs < RUNS_TO_PROMOTE)
		return err_set(e, ERR_REFUSED,
			       "that command has run only once; run it again, or use `dacli "
			       "shortcut add`");
	/* Unless it is given parameters, any brackets in it must go on meaning what they did. */
	s->literal = !s->params.len && !(shortcut_expand(ws->arena, s, &(strv){0}, &expanded, e) &&
					 str_equal(expanded, s->command));
	return shortcut_add(ws, actor, s, e);
}
