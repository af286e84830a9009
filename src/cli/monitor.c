#include "cli/monitor.h"

#include <unistd.h>

#include "cli/screen.h"
#include "cli/sketch.h"

static void draw(const struct datum *picture)
{
	auto_arena struct arena scratch = {0};
	const struct canvas canvas = terminal_canvas(STDOUT_FILENO);
	const strv lines = sketch_picture(&scratch, picture, &canvas, "q quits");

	screen_draw(&lines);
}

/* Returns once the next picture is due, and false if the user has left instead. */
static bool show(const struct camera *camera, const struct datum *picture)
{
	enum screen_event event = SCREEN_SPOILT;
	struct picture_wait wait;

	do {
		if (event == SCREEN_SPOILT)
			draw(picture);
		wait = picture_wait_for(camera);
		event = screen_wait(wait.fd, wait.ms);
	} while (event != SCREEN_LEFT && wait.ms);
	return event != SCREEN_LEFT;
}

bool monitor_run(struct camera *camera, struct err *e)
{
	auto_arena struct arena a = {0};
	struct datum *picture = datum_object(&a);
	bool ok = true;

	/* The first picture's warnings go to the user's own screen, where they stay. */
	if (!picture_take(camera, &a, picture, e) || !screen_open(e))
		return false;
	while (ok && show(camera, picture)) {
		arena_free(&a);
		picture = datum_object(&a);
		ok = picture_take(camera, &a, picture, e);
	}
	screen_close();
	return ok;
}
