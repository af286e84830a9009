#include "store/task_history.h"

enum {
	SHORT_ID_LENGTH = 10
};

static const char *first_word(struct arena *a, const char *text)
{
	return str_dup(a, (struct str){text, strcspn(text, " :")});
}

/* Only the end of a line counts, since a comment can say anything before it. */
static const char *applied_event(struct arena *a, const char *line)
{
	const char *id = str_after(strrchr(line, '('), "(event ");

	return id && str_ends(id, ")") ? str_dup(a, (struct str){id, strlen(id) - 1}) : NULL;
}

static bool may_change_block(const char *line)
{
	return str_after(line, "blocked") || str_after(line, "unblocked by ") ||
	       str_after(line, "reopened by ") || str_after(line, "status ");
}

struct task_history task_history(const struct task *t)
{
	static char member;
	struct arena *a = t->doc.arena;
	struct task_history history = {{a}, {a}};
	strv lines = task_log_entries(t);
	struct map closed = {a};
	const char *cause = NULL;

	for (size_t i = lines.len; i-- > 0;) {
		const char *event = applied_event(a, lines.items[i]);
		const char *asked = str_after(lines.items[i], QUESTION_ASKED);
		const char *settled = str_after(lines.items[i], "question ");

		if (!cause && may_change_block(lines.items[i]))
			cause = lines.items[i];
		if (event)
			map_put(&history.applied, event, &member);
		if (settled) {
			map_put(&closed, first_word(a, settled), &member);
			map_put(&closed, str_format(a, "%.*s", SHORT_ID_LENGTH, settled), &member);
		} else if (asked) {
			asked = first_word(a, asked);
			map_put(&history.asked, asked, &member);
			if (!map_get(&closed, asked))
				strv_push(a, &history.waiting, asked);
		}
	}
	history.needs_only_answers = str_after(cause, "blocked: " AGENT_STUCK) ||
				     (str_after(cause, QUESTION_ASKED) &&
				      !str_ends(cause, ALREADY_BLOCKED) && history.waiting.len);
	return history;
}

bool task_history_asked(const struct task_history *history, const char *question)
{
	char start[SHORT_ID_LENGTH + 1] = {0};

	memcpy(start, question, strnlen(question, SHORT_ID_LENGTH));
	return map_get(&history->asked, question) || map_get(&history->asked, start);
}
