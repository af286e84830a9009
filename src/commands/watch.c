#include "commands/command.h"
#include "flow/picture.h"

struct watch_args {
	bool once, follow;
};

/* Time and memory change by the second, and are no reason to print it all again. */
static bool follow(const struct output *output, struct camera *camera, struct err *e)
{
	uint64_t shown = 0;

	do {
		auto_arena struct arena scratch = {0};
		struct datum *picture = datum_object(&scratch);

		if (!picture_take(camera, &scratch, picture, e))
			return false;
		if (camera->digest != shown && !output->show(output->context, picture))
			return true;
		shown = camera->digest;
	} while (picture_await(camera));
	return err_set(e, ERR_INTERRUPTED, "interrupted");
}

static bool run_watch(struct ctx *c, void *parsed, struct err *e)
{
	const struct watch_args *args = parsed;
	auto_camera struct camera camera = camera_for(c->ws, c->actor);
	struct datum *picture = datum_object(c->arena);

	if (args->once && args->follow)
		return err_set(e, ERR_USAGE, "give either --once or --follow");
	if (args->follow)
		return camera_follow(&camera, e) && follow(&c->output, &camera, e);
	if (c->output.monitor && !args->once)
		return camera_follow(&camera, e) && c->output.monitor(&camera, e);
	return picture_take(&camera, c->arena, picture, e) && result_is(c, picture);
}

COMMAND(watch) = {
	.path = "watch",
	.area = AREA_WORK,
	.summary = "Show live what needs you, and what each agent is doing",
	.example = "dacli watch",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct watch_args,
		OPT_FLAG(struct watch_args, once, "once",
			 "Print it once, as on a pipe or with --json"),
		OPT_FLAG(struct watch_args, follow, "follow",
			 "Print it again whenever it changes; also -f", .letter = 'f')),
	.run = run_watch,
	.view = "{#counts}{open} open, {active} active, {blocked} blocked, {done} done\n{/}"
		"{#projects}{#loop}loop of {slug}: {loop}\n{/}{/}"
		"needs you: {needs_total}\n"
		"{#needs}  {kind}{#ref} {ref} {title}{/}: {text}\n    {command}\n{/}"
		"agents:{^agents} none{/}\n"
		"{#agents}  {ref}\t{title}\t{runtime}\t{state}\t{phase}\t{_uptime}\t"
		"{output_tokens} tokens\t{_rss}\t{tool}\n{/}"
		"{#underway}  {ref}\t{title}\t\t\t{phase}\n{/}",
};
