#include "run/inbox.h"

#include <stdio.h>

#include "base/fs.h"
#include "base/id.h"
#include "base/text.h"
#include "run/record.h"
#include "store/exposure.h"

#define QUEUED ".queued"
#define DELIVERED ".delivered"

const char *inbox_dir(const struct workspace *ws, const char *run)
{
	return record_path(ws, run, "inbox");
}

static const char *path_of(const struct workspace *ws, const struct message *m, const char *state)
{
	return str_format(ws->arena, "%s/%s%s", inbox_dir(ws, m->run), m->id, state);
}

/* The file holds the author on its first line, and then the text. */
bool inbox_post(const struct workspace *ws, struct message *message, struct err *e)
{
	const char *content = str_format(ws->arena, "%s\n%s\n", message->author, message->text);

	message->id = id_ulid(ws->arena);
	return ws->dry_run || (exposure_share(message->run, e) &&
			       fs_replace(path_of(ws, message, QUEUED), str_of(content), 0666, e));
}

static bool read_as(const struct workspace *ws, struct message *m, const char *state)
{
	struct err unreadable;
	struct str content;
	struct str author;

	if (!fs_read(ws->arena, path_of(ws, m, state), DOC_MAX_BYTES, &content, &unreadable) ||
	    !str_next(&content, '\n', &author))
		return false;
	m->author = str_dup(ws->arena, author);
	m->text = str_dup(ws->arena, str_trim(content));
	m->delivered = str_equal(state, DELIVERED);
	return true;
}

void inbox_read(const struct workspace *ws, const char *run, bool queued_only,
		message_list *messages)
{
	struct err unreadable;
	strv names = {0};

	fs_list(ws->arena, inbox_dir(ws, run), queued_only ? QUEUED : "", &names, &unreadable);
	vec_each (name, &names) {
		struct message m = {run, str_format(ws->arena, "%.*s", ULID_LENGTH, *name)};

		/* In this order, because it may be delivered at any moment. */
		if (read_as(ws, &m, QUEUED) || (!queued_only && read_as(ws, &m, DELIVERED)))
			vec_push(ws->arena, messages, m);
	}
}

const char *inbox_text(struct arena *a, const message_list *messages)
{
	struct buf text = {a};

	/* A second line is quoted, so that it cannot pass for someone else's message. */
	vec_each (m, messages)
		if (!strchr(m->text, '\n'))
			buf_printf(&text, "Message for you from %s: %s\n", m->author,
				   text_inert(a, str_of(m->text), TEXT_ONE_LINE));
		else
			buf_printf(&text, "Message for you from %s:\n%s\n", m->author,
				   markdown_quote(a, m->text));
	return buf_text(&text);
}

void inbox_mark_delivered(const struct workspace *ws, const message_list *messages)
{
	/* If this fails the message is given again, which is the safe side. */
	vec_each (m, messages)
		rename(path_of(ws, m, QUEUED), path_of(ws, m, DELIVERED));
}
