#include "run/attribution.h"

#include "base/text.h"
#include "store/config.h"
#include "store/value.h"

struct person agent_as_person(const struct workspace *ws, const char *agent, const char *role)
{
	struct arena *a = ws->arena;

	return (struct person){
		role ? str_format(a, "%s (%s)", agent, text_slug(a, role)) : agent,
		str_format(a, "%s@%s", agent, config_text(ws, CONFIG_ATTRIBUTION_DOMAIN)),
	};
}

static const char *trailer_key(const struct workspace *ws, const char *name)
{
	return str_format(ws->arena, "%s-%s", config_text(ws, CONFIG_TRAILER_PREFIX), name);
}

static void add_line(struct buf *message, const char *text)
{
	text_add_inert(message, str_of(text), TEXT_ONE_LINE);
	buf_putc(message, '\n');
}

struct commit_draft attributed_commit(const struct workspace *ws, const struct lease *lease)
{
	const char *const trailers[][2] = {
		{"Agent", lease->agent},     {"Role", lease->role},   {"Task", lease->task},
		{"Runtime", lease->runtime}, {"Model", lease->model}, {"Run", lease->run},
	};
	struct buf message = {ws->arena};

	add_line(&message, lease->title);
	add_line(&message, "");
	for (size_t i = 0; i < COUNT_OF(trailers); i++)
		if (trailers[i][1])
			add_line(&message,
				 str_format(ws->arena, "%s: %s", trailer_key(ws, trailers[i][0]),
					    trailers[i][1]));
	return (struct commit_draft){
		.message = buf_text(&message),
		.author = agent_as_person(ws, lease->agent, lease->role),
	};
}

bool attribution_read(const struct workspace *ws, const struct repo *repo, const char *from,
		      const char *to, struct lease *lease, struct err *e)
{
	struct arena *a = ws->arena;
	const struct git_call call = {ARGV(
		"rev-list", "-1", "--first-parent", "--format=%b", "--fixed-strings",
		str_format(a, "--grep=%s: ", trailer_key(ws, "Agent")), to, "--not", from, "--")};
	struct proc_result r;
	strv trailers = {0};

	if (!git_run(repo, &call, &r, e))
		return false;
	for (struct str line; str_next(&r.out, '\n', &line);)
		value_map_add(a, &trailers, line);
	lease->agent = str_or(value_map_get(&trailers, trailer_key(ws, "Agent")), lease->agent);
	lease->role = value_map_get(&trailers, trailer_key(ws, "Role"));
	lease->runtime = value_map_get(&trailers, trailer_key(ws, "Runtime"));
	lease->model = value_map_get(&trailers, trailer_key(ws, "Model"));
	lease->run = value_map_get(&trailers, trailer_key(ws, "Run"));
	return true;
}
