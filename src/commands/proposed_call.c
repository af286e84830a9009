#include "commands/proposed_call.h"

#include "base/json.h"
#include "base/text.h"
#include "store/event_query.h"

/* A person has to read them all. */
enum {
	MAX_WAITING_PER_AGENT = 20,
	PROPOSAL_MAX_BYTES = 64 * 1024,
};

bool call_is_proposable(const struct call *call)
{
	bool defines = call->command->traits & DEFINES;

	vec_each (given, &call->given) {
		if (given->opt->privileged || given->opt->type == TYPE_OTHERS)
			return false;
		defines |= given->opt->defines;
	}
	return defines;
}

/* Inside a run, a path leads to a private home, a throwaway checkout or what the agent can edit. */
bool call_names_no_path(struct arena *a, const struct call *call, struct err *e)
{
	vec_each (given, &call->given)
		if (given->opt->names_file && strchr(given->value, '/'))
			return err_set(e, ERR_REFUSED,
				       "a proposal cannot give %s a path, which means something "
				       "else outside a run; give a name, or use `dacli escalate`",
				       opt_label(a, given->opt));
	return true;
}

/* {"command":"shortcut rm","arguments":[["<name>","count"]]} */
static const char *encode(struct arena *a, const struct call *call)
{
	struct datum *stored = datum_object(a);

	put_text(stored, "command", call->command->path);

	struct datum *arguments = put_array(stored, "arguments");
	vec_each (given, &call->given)
		put_list(arguments, NULL, ARGV(opt_label(a, given->opt), given->value));
	return text_inert_json(a, str_of(datum_json(a, stored)));
}

bool proposal_store(struct workspace *ws, const struct actor *actor, const struct call *call,
		    const char **id, struct err *e)
{
	const struct event_filter own = {
		.kind = PROPOSAL_EVENT, .author = actor->id, .pending = true};
	struct event event = {
		.kind = PROPOSAL_EVENT, .author = actor->id, .body = encode(ws->arena, call)};
	auto_txn struct txn txn = {0};
	event_list waiting;

	if (strlen(event.body) > PROPOSAL_MAX_BYTES)
		return err_set(e, ERR_REFUSED, "a proposal holds at most %d KiB; shorten it",
			       PROPOSAL_MAX_BYTES / 1024);
	if (!txn_begin(ws, &txn, e) || !events_find(ws, &own, &waiting, e))
		return false;
	vec_each (earlier, &waiting) {
		*id = earlier->id;
		if (str_equal(earlier->body, event.body))
			return true;
	}
	if (waiting.len >= MAX_WAITING_PER_AGENT)
		return err_set(e, ERR_REFUSED,
			       "you have %d proposals waiting, which is the limit; withdraw one "
			       "with `dacli events dismiss`",
			       MAX_WAITING_PER_AGENT);
	event_append(&txn, &event);
	*id = event.id;
	return txn_commit(&txn, e);
}

static bool decode_argument(struct arena *a, const json_t *pair, struct call *call)
{
	const char *label = json_string_value(json_array_get(pair, 0));
	const char *value = json_string_value(json_array_get(pair, 1));

	for (const struct opt *opt = call->command->options; value && opt && opt->name; opt++) {
		if (str_equal(opt_label(a, opt), label)) {
			vec_push(a, &call->given, {opt, str_dup(a, str_of(value)), opt->name});
			return true;
		}
	}
	return false;
}

static bool decode(struct arena *a, const char *body, struct call *call)
{
	json_auto_t *stored = js_parse_object(str_of(body));
	const json_t *arguments = json_object_get(stored, "arguments");

	*call = (struct call){command_at(js_get(stored, "command"))};
	if (!call->command)
		return false;
	for (size_t i = 0; i < json_array_size(arguments); i++)
		if (!decode_argument(a, json_array_get(arguments, i), call))
			return false;
	return true;
}

bool proposal_read(const struct event *event, struct call *call, struct err *e)
{
	struct arena *a = event->doc.arena;

	/* Format 0 accepts an event with no checksum as an old one, but no proposal is that old. */
	if (doc_get(&event->doc, "checksum") && decode(a, event->body, call) &&
	    call_is_proposable(call) && call_names_no_path(a, call, e))
		return true;
	return err_set(e, ERR_REFUSED,
		       "event %s is not a proposal that an agent could have made; set it aside "
		       "with `dacli events dismiss`",
		       event->id);
}

const char *call_command_line(struct arena *a, const struct call *call)
{
	struct buf line = {a};
	struct buf positionals = {a};

	buf_printf(&line, "dacli %s", call->command->path);
	vec_each (given, &call->given) {
		const char *word = text_shell_word(a, given->value);

		if (given->opt->positional)
			buf_printf(&positionals, " %s", word);
		else
			buf_printf(&line, " --%s=%s", given->opt->name, word);
	}
	if (positionals.len)
		buf_printf(&line, " --%s", buf_text(&positionals));
	return buf_text(&line);
}

void proposals_mention(const struct ctx *c)
{
	const struct event_filter waiting = {.kind = PROPOSAL_EVENT, .pending = true};
	struct err uncounted;
	int count;

	if (c->ws->exists && !c->actor->task_id &&
	    events_count(c->ws, &waiting, &count, &uncounted) && count)
		report_step(c->report, "proposals waiting: %d; see `dacli proposals`", count);
}
