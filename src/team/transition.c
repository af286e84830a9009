#include "team/transition.h"

#include "base/digest.h"
#include "base/fs.h"
#include "base/json.h"
#include "store/event.h"

#define RECEIPTS ".transitions"
#define DEAD_LETTERS ".dead-letter"

const char *const transition_outcome_names[] = {"success", "retryable", "terminal", NULL};

static const char *path_in(struct arena *a, const struct transition *t, const char *ending)
{
	return str_format(a, "%s%s/%s.json", t->subject.folders, ending,
			  str_after(digest_of(a, str_of(t->key)), "sha256:"));
}

static bool started_here(struct arena *a, const struct transition *t, const json_t *receipt)
{
	return str_equal(t->subject.position,
			 str_or(js_get(receipt, "BeforeStage"),
				str_format(a, "%lld", js_get_int(receipt, "BeforeCursor"))));
}

static bool heed_receipt(const struct workspace *ws, struct transition *t, struct err *e)
{
	struct arena *a = ws->arena;
	const char *path = workspace_path(ws, "%s", path_in(a, t, RECEIPTS));
	struct str text;

	if (!fs_read_optional(a, path, DOC_MAX_BYTES, &text, e))
		return false;
	if (!text.ptr)
		return true;

	json_auto_t *receipt = json_loadb(text.ptr, text.len, 0, NULL);
	const char *actor = js_get(receipt, "Actor");
	const char *outcome = js_get(receipt, "Outcome");
	const char *reason = str_or(js_get(receipt, "Reason"), "");
	if (!actor || !outcome)
		return err_set(e, ERR_FAILED, "the receipt %s is damaged; restore or delete it",
			       path);
	if (!str_equal(actor, t->actor) || !str_equal(reason, t->reason) ||
	    !str_equal(outcome, transition_outcome_names[t->outcome]))
		return err_set(e, ERR_FAILED,
			       "the key %s already records %s by %s%s%s; give another --key",
			       t->key, outcome, actor, *reason ? ": " : "", reason);
	/* Only a writer without transactions leaves one pending, before or after its move. */
	t->repeated = !str_equal(js_get(receipt, "State"), "pending");
	t->moves = !t->repeated && started_here(a, t, receipt);
	if (!t->repeated && !t->moves) {
		json_object_set_new(receipt, "State", json_string("applied"));
		t->settled = str_format(a, "%s\n", js_dump(a, receipt));
	}
	return true;
}

bool transition_open(const struct workspace *ws, const struct actor *actor,
		     const struct transition_subject *subject,
		     const struct transition_request *request, struct transition *t, struct err *e)
{
	struct arena *a = ws->arena;

	if (request->retry && request->terminal)
		return err_set(e, ERR_USAGE, "a failure is retryable or terminal; give only one");
	*t = (struct transition){
		.subject = *subject,
		.actor = actor->id,
		.reason = str_or(request->retry, str_or(request->terminal, "")),
		.outcome = request->retry      ? TRANSITION_RETRYABLE
			   : request->terminal ? TRANSITION_TERMINAL
					       : TRANSITION_SUCCESS,
		.moves = true,
		.receipt = datum_object(a),
	};

	const char *outcome = transition_outcome_names[t->outcome];
	t->key = str_or(request->key, str_format(a, "%s:%s:%s:%s", subject->noun, subject->slug,
						 subject->position, outcome));
	put_text(t->receipt, "Key", t->key);
	put_text(t->receipt, "Actor", t->actor);
	put_text(t->receipt, "Outcome", outcome);
	put_text(t->receipt, "Reason", t->reason);
	put_text(t->receipt, "State", "applied");
	return heed_receipt(ws, t, e);
}

static const char *quoted(struct arena *a, const char *text)
{
	struct datum *holder = datum_array(a);

	put_text(holder, NULL, text);
	return datum_json(a, datum_first(holder));
}

void transition_record(struct txn *txn, const struct transition *t, const char *position)
{
	struct arena *a = txn->ws->arena;
	struct str receipt = str_of(str_or(t->settled, datum_json_indented(a, t->receipt)));
	struct buf body = {a};

	buf_printf(&body, "%s transition key=%s outcome=%s %s", t->subject.noun, quoted(a, t->key),
		   transition_outcome_names[t->outcome], position);
	if (*t->reason)
		buf_printf(&body, " reason=%s", quoted(a, t->reason));
	txn_put(txn, path_in(a, t, RECEIPTS), receipt);
	if (t->outcome == TRANSITION_TERMINAL)
		txn_put(txn, path_in(a, t, DEAD_LETTERS), receipt);
	event_append(txn, &(struct event){.kind = "run",
					  .author = t->actor,
					  .about = t->subject.id,
					  .body = buf_text(&body)});
}

bool transitions_remove(struct txn *txn, const char *folders, struct err *e)
{
	struct arena *a = txn->ws->arena;

	for (const char *const *ending = ARGV(RECEIPTS, DEAD_LETTERS); *ending; ending++) {
		strv names;

		if (!fs_list(a, workspace_path(txn->ws, "%s%s", folders, *ending), ".json", &names,
			     e))
			return false;
		vec_each (name, &names)
			txn_remove(txn, str_format(a, "%s%s/%s", folders, *ending, *name));
	}
	return true;
}
