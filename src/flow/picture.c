#include "flow/picture.h"

#include <sys/param.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "flow/agents.h"
#include "flow/loop.h"
#include "flow/stage.h"
#include "plan/task_work.h"
#include "store/task_finder.h"
#include "store/workspace_watch.h"

enum {
	SHORTEST_MS = 100,
	MOVING_MS = 1000,
	REREAD_MS = 5000, /* for the changes that wake nobody */
	REST_FACTOR = 10, /* so that watching a large workspace takes a tenth of a core at most */
	TEXT_COLUMNS = 2000,
};

static bool is_stale(const struct camera *camera)
{
	int64_t age_ms = clock_steady_ms() - camera->read_ms;

	return !camera->counts || age_ms >= REREAD_MS ||
	       (age_ms >= camera->rest_ms &&
		(camera->is_outdated || workspace_watch_has_news(camera->watch)));
}

static bool read_workspace(struct camera *camera, const struct workspace *ws, struct err *e)
{
	workspace_watch_renew(ws, camera->watch);
	if (!project_load_all(ws, &camera->projects, e))
		return false;
	camera->counts = arena_alloc(ws->arena, camera->projects.len, sizeof(*camera->counts));
	for (size_t i = 0; i < camera->projects.len; i++)
		if (!task_counts(ws, camera->projects.items[i].slug, camera->counts[i], e))
			return false;
	return needs_gather(ws, &camera->projects, &camera->needs, e);
}

static bool reread(struct camera *camera, const struct workspace *of, struct err *e)
{
	const struct workspace ws = workspace_in(of, &camera->arena);
	int64_t began_ms = clock_steady_ms();

	arena_free(&camera->arena);
	if (!read_workspace(camera, &ws, e))
		camera->counts = NULL;
	camera->is_outdated = false;
	camera->read_ms = clock_steady_ms();
	camera->rest_ms = MIN((camera->read_ms - began_ms) * REST_FACTOR, REREAD_MS);
	return camera->counts != NULL;
}

static void describe_task(struct arena *a, const struct task *t, struct datum *row)
{
	if (!t)
		return;
	if (!datum_get(row, str_of("task")))
		put_text(row, "task", t->id);
	put_text(row, "ref", task_file_ref(a, &t->file));
	put_text(row, "title", t->title);
}

static void describe_needs(struct arena *a, const struct needs *needs, struct datum *picture)
{
	struct datum *rows = put_array(picture, "needs");
	int total = 0;

	for (enum need_kind kind = 0; kind < NEED_KIND_COUNT; kind++) {
		total += needs->totals[kind];
		vec_each (need, &needs->listed[kind]) {
			struct datum *row = push_object(rows);

			put_text(row, "kind", need_kind_names[kind]);
			put_text(row, "event", need->event);
			put_text(row, "author", need->author);
			describe_task(a, need->task, row);
			put_bytes(row, "text", text_fit(str_of(need->text), TEXT_COLUMNS));
			put_text(row, "command", need->command);
		}
	}
	put_int(picture, "needs_total", total);
}

static void describe_projects(const struct camera *camera, const struct workspace *ws,
			      struct datum *picture)
{
	struct datum *rows = put_array(picture, "projects");
	int totals[TASK_STATUS_COUNT] = {0};

	for (size_t i = 0; i < camera->projects.len; i++) {
		const struct project *project = &camera->projects.items[i];
		struct datum *row = push_object(rows);

		put_text(row, "slug", project->slug);
		put_text(row, "title", project->title);
		for (int status = 0; status < TASK_STATUS_COUNT; status++) {
			put_int(row, task_status_names[status], camera->counts[i][status]);
			totals[status] += camera->counts[i][status];
		}
		put_text(row, "loop", loop_decision(ws, project->slug));
	}

	struct datum *counts = put_object(picture, "counts");
	for (int status = 0; status < TASK_STATUS_COUNT; status++)
		put_int(counts, task_status_names[status], totals[status]);
}

/* Adds to `staffed` the id of each task that has an agent. */
static bool describe_agents(const struct camera *camera, struct workspace *ws,
			    struct datum *picture, strv *staffed, struct err *e)
{
	struct task_finder finder = task_finder_for(ws);

	if (!agents_survey(ws, camera->actor, &(struct agents_query){.skips_gpu = true}, picture,
			   e))
		return false;
	datum_each (row, datum_get(picture, str_of("agents"))) {
		const char *id = datum_text(row, "task");

		strv_push(ws->arena, staffed, str_or(id, ""));
		describe_task(ws->arena, task_finder_get(&finder, id), (struct datum *)row);
	}
	return true;
}

/* The engine has these tasks, and no agent does. Returns whether one of them was let go. */
static bool describe_underway(const struct camera *camera, const struct workspace *ws,
			      const strv *staffed, struct datum *rows)
{
	bool any_released = false;

	vec_each (t, &camera->needs.in_hand) {
		struct stat st;

		if (!task_id_is_locked(ws, t->id))
			any_released = true;
		else if (!strv_has(staffed, t->id)) {
			struct datum *row = push_object(rows);

			describe_task(ws->arena, t, row);
			put_text(row, "phase",
				 stage_of(t) == STAGE_RUNNING ? "preparing" : "checking");
			if (stat(workspace_path(ws, "%s", task_file_path(ws->arena, &t->file)),
				 &st) == 0)
				put_int(row, "uptime_ms",
					MAX(clock_wall_ms() - st.st_mtime * 1000LL, 0));
		}
	}
	return any_released;
}

static uint64_t digest_of_news(uint64_t digest, const struct datum *d)
{
	static const char *const DRIFTING[] = {"uptime_ms", "queued_ms",   "processes", "rss_bytes",
					       "cpu_ms",    "cpu_percent", NULL};

	if (d->key && (str_after(d->key, TEXT_ONLY) || str_index(DRIFTING, d->key) >= 0))
		return digest;
	if (d->kind == DATUM_TEXT)
		return hash_bytes(digest, d->text, d->len + 1);
	if (d->kind == DATUM_INT)
		return hash_bytes(digest, &d->integer, sizeof(d->integer));
	datum_each (member, d)
		digest = digest_of_news(digest, member);
	return digest;
}

struct camera camera_for(const struct workspace *ws, const struct actor *actor)
{
	return (struct camera){ws, actor, .watch = -1, .read_ms = clock_steady_ms() - REREAD_MS};
}

bool camera_follow(struct camera *camera, struct err *e)
{
	return workspace_watch_open(camera->ws, &camera->watch, e);
}

bool picture_take(struct camera *camera, struct arena *a, struct datum *picture, struct err *e)
{
	struct workspace ws = workspace_in(camera->ws, a);
	bool had_news = workspace_watch_has_news(camera->watch);
	strv staffed = {0};

	if (camera->taken_ms)
		ws.report = &report_nowhere; /* the first picture has given the warnings */
	camera->taken_ms = clock_steady_ms();
	if (is_stale(camera) && !reread(camera, &ws, e))
		return false;
	describe_needs(a, &camera->needs, picture);
	if (!describe_agents(camera, &ws, picture, &staffed, e))
		return false;
	camera->is_outdated =
		describe_underway(camera, &ws, &staffed, put_array(picture, "underway"));
	describe_projects(camera, &ws, picture);
	camera->digest = digest_of_news(HASH_START, picture);
	/* A run shows a moment after the change that announces it. */
	camera->is_moving = staffed.len || camera->needs.in_hand.len || had_news;
	return true;
}

struct picture_wait picture_wait_for(const struct camera *camera)
{
	bool is_noted = camera->is_outdated || workspace_watch_has_news(camera->watch);
	int64_t due_ms = camera->read_ms + (is_noted ? camera->rest_ms : REREAD_MS);

	if (camera->is_moving)
		due_ms = MIN(due_ms, camera->taken_ms + MOVING_MS);
	due_ms = MAX(due_ms, camera->taken_ms + SHORTEST_MS);
	return (struct picture_wait){is_noted ? -1 : camera->watch,
				     (int)MAX(due_ms - clock_steady_ms(), 0)};
}

bool picture_await(const struct camera *camera)
{
	for (struct picture_wait wait;
	     (wait = picture_wait_for(camera)).ms && !interrupt_requested();)
		interrupt_sleep(wait.ms, wait.fd);
	return !interrupt_requested();
}

void camera_close(struct camera *camera)
{
	arena_free(&camera->arena);
	fd_close(&camera->watch);
}
