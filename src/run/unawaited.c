#include "run/unawaited.h"

#include <stdio.h>
#include <unistd.h>

#include "base/fs.h"

/* A file for each, which names the spawner, so that finding them reads no record. */
static const char *mark_of(const struct workspace *ws, const char *run)
{
	return workspace_path(ws, "runs/unawaited/%s", run);
}

static bool is_owed_to(const struct workspace *ws, const char *run, const char *spawner)
{
	return str_equal(fs_peek(ws->arena, mark_of(ws, run)), spawner);
}

bool unawaited_add(const struct workspace *ws, const char *run, const char *spawner, struct err *e)
{
	return fs_write(mark_of(ws, run), str_of(spawner), 0666, e);
}

void unawaited_pass_on(const struct workspace *ws, const char *run, const char *next)
{
	(void)rename(mark_of(ws, run), mark_of(ws, next));
}

void unawaited_drop(const struct workspace *ws, const char *run, const char *spawner)
{
	if (!spawner || is_owed_to(ws, run, spawner))
		unlink(mark_of(ws, run));
}

bool unawaited_list(const struct workspace *ws, const char *spawner, strv *runs, struct err *e)
{
	strv marked;

	*runs = (strv){0};
	if (!fs_list(ws->arena, mark_of(ws, ""), "", &marked, e))
		return false;
	vec_each (run, &marked)
		if (is_owed_to(ws, *run, spawner) && fs_is_dir(workspace_path(ws, "runs/%s", *run)))
			strv_push(ws->arena, runs, *run);
	return true;
}
