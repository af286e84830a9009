#include "dashboard/feed.h"

#include "base/fs.h"
#include "base/path.h"
#include "store/consent.h"
#include "store/index.h"
#include "store/workspace_watch.h"

static bool take(struct feed *feed)
{
	struct camera *camera = &feed->camera;
	bool changed = workspace_watch_has_news(feed->changes);
	uint64_t digest = camera->digest;
	bool had_picture = feed->json;

	if (changed)
		workspace_watch_renew(camera->ws, feed->changes);
	arena_free(&feed->arena);

	struct datum *picture = datum_object(&feed->arena);
	bool ok = consent_require_for_tracked(camera->ws, &feed->error) &&
		  picture_take(camera, &feed->arena, picture, &feed->error);
	bool is_news =
		!ok || !had_picture || changed || camera->is_moving || camera->digest != digest;

	indexes_close(camera->ws);
	feed->revision += changed;
	feed->number += is_news;
	put_text(picture, "workspace", path_base(camera->ws->root));
	put_int(picture, "number", feed->number);
	put_int(picture, "revision", feed->revision);
	feed->json = ok ? datum_json(&feed->arena, picture) : NULL;
	return is_news;
}

bool feed_open(struct feed *feed, const struct workspace *ws, const struct actor *actor,
	       struct err *e)
{
	*feed = (struct feed){camera_for(ws, actor), .changes = -1};
	if (!camera_follow(&feed->camera, e) || !workspace_watch_open(ws, &feed->changes, e))
		return false;
	feed_retake(feed);
	if (!feed->json)
		*e = feed->error;
	return feed->json;
}

bool feed_advance(struct feed *feed)
{
	return !picture_wait_for(&feed->camera).ms && take(feed);
}

bool feed_retake(struct feed *feed)
{
	feed->camera.is_outdated = true;
	feed->camera.rest_ms = 0;
	return take(feed);
}

void feed_close(struct feed *feed)
{
	camera_close(&feed->camera);
	arena_free(&feed->arena);
	fd_close(&feed->changes);
}
