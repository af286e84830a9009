#include "store/workspace_watch.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "store/lease.h"
#include "store/lock.h"
#include "store/project.h"
#include "store/task.h"

enum {
	NAMES = IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR,
	EDITS = NAMES | IN_CLOSE_WRITE,
};

bool workspace_watch_open(const struct workspace *ws, int *fd, struct err *e)
{
	*fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (*fd < 0)
		return err_set(e, ERR_FAILED,
			       "cannot watch the workspace; raise fs.inotify.max_user_instances");
	workspace_watch_renew(ws, *fd);
	return true;
}

static void watch_project(const struct workspace *ws, int fd, const char *slug)
{
	inotify_add_watch(fd, workspace_path(ws, "projects/%s", slug), EDITS);
	inotify_add_watch(fd, workspace_path(ws, "projects/%s/tasks", slug), NAMES);
	for (const char *const *status = task_status_names; *status; status++)
		inotify_add_watch(fd, workspace_path(ws, "projects/%s/tasks/%s", slug, *status),
				  EDITS);
}

/* A folder that is not there yet shows in the one above it, which is watched first. */
void workspace_watch_renew(const struct workspace *ws, int fd)
{
	auto_arena struct arena scratch = {0};
	const struct workspace view = workspace_in(ws, &scratch);
	struct err unreadable;
	char events[4096];
	strv projects = {0};
	strv slots = {0};

	while (read(fd, events, sizeof(events)) > 0)
		;
	for (const char *const *folder = ARGV("", JOURNAL_DIR, "projects", "runs", "worktrees");
	     *folder; folder++)
		inotify_add_watch(fd, workspace_path(&view, "%s", *folder), NAMES);
	project_slugs(&view, &projects, &unreadable);
	vec_each (slug, &projects)
		watch_project(&view, fd, *slug);
	slot_names(&view, &slots, &unreadable);
	vec_each (slot, &slots)
		inotify_add_watch(fd, slot_dir(&view, *slot), NAMES);
}

bool workspace_watch_has_news(int fd)
{
	return poll(&(struct pollfd){fd, POLLIN}, 1, 0) > 0;
}
