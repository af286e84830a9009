#include "commands/event_result.h"

struct datum *describe_event(const struct event *event, const struct task_file *task,
			     struct datum *row)
{
	put_text(row, "id", event->id);
	put_text(row, "kind", event->kind);
	put_text(row, "created", event->created);
	put_text(row, "author", event->author);
	put_text(row, "about", event->about);
	put_text(row, "target",
		 task ? str_format(event->doc.arena, "%s/%s", task->project, task->name)
		      : event->about);
	put_bool(row, "pending", event->pending);
	put_text(row, "body", event->body);
	put_text(row, TEXT_ONLY "gist", event_gist(event));
	return row;
}
