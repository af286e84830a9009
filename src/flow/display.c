#include "flow/display.h"

struct picture_wait display_update(struct camera *camera)
{
	struct reporter *report = camera->ws->report;
	auto_arena struct arena scratch = {0};
	struct err unseen; /* the work goes on without its picture */

	if (!report->picture)
		return (struct picture_wait){-1, -1};
	if (!camera->taken_ms)
		camera_follow(camera, &unseen);
	if (!picture_wait_for(camera).ms) {
		struct datum *picture = datum_object(&scratch);

		report->picture(report,
				picture_take(camera, &scratch, picture, &unseen) ? picture : NULL);
	}
	return picture_wait_for(camera);
}

void display_clear(const struct camera *camera)
{
	struct reporter *report = camera->ws->report;

	if (report->picture)
		report->picture(report, NULL);
}
