#include "run/attribution.h"

#include "base/fs.h"
#include "base/id.h"
#include "base/map.h"
#include "base/text.h"
#include "git/history.h"
#include "run/directives.h"
#include "run/privacy.h"
#include "run/record.h"
#include "store/config.h"
#include "store/value.h"

#define MESSAGE_FILE "commit-message.txt"

struct person agent_as_person(const struct workspace *ws, const char *agent, const char *role)
{
	struct arena *a = ws->arena;

	return (struct person){
		role ? str_format(a, "%s (%s)", agent, text_slug(a, role)) : agent,
		str_format(a, "%s@%s", agent, config_text(ws, CONFIG_ATTRIBUTION_DOMAIN)),
	};
}

const char *trailer_key(const struct workspace *ws, const char *name)
{
	return str_format(ws->arena, "%s-%s", config_text(ws, CONFIG_TRAILER_PREFIX), name);
}

static void add_line(struct buf *message, const char *text)
{
	text_add_inert(message, str_of(text), TEXT_ONE_LINE);
	buf_putc(message, '\n');
}

/* A line that could be read as one of dacli's trailers is quoted. */
static void add_prose(const struct workspace *ws, struct buf *message, const char *prose)
{
	struct str rest = str_trim(str_of(text_inert(ws->arena, str_of(prose), TEXT_MANY_LINES)));

	for (struct str line; str_next(&rest, '\n', &line);) {
		const char *text = str_dup(ws->arena, line);

		buf_printf(message, "%s%s\n",
			   strcasestr(text, trailer_key(ws, "")) && strchr(text, ':') ? "> " : "",
			   text);
	}
}

bool attribution_leave_message(const struct workspace *ws, const char *run, const char *message,
			       struct err *e)
{
	return record_write(ws, run, MESSAGE_FILE, str_of(directives_disarm(ws->arena, message)),
			    e);
}

static const char *message_of_run(const struct workspace *ws, const char *run)
{
	struct err absent;
	struct str message;

	return run && id_is_ulid(str_of(run)) &&
			       fs_read(ws->arena, record_path(ws, run, MESSAGE_FILE), DOC_MAX_BYTES,
				       &message, &absent)
		       ? message.ptr
		       : NULL;
}

struct commit_draft attributed_commit(const struct workspace *ws, const struct lease *lease)
{
	struct scrubber scrubber = scrubber_for(ws);
	const char *model = lease->model ? scrub_private(&scrubber, lease->model) : NULL;
	const char *const trailers[][2] = {
		{"Agent", lease->agent},     {"Role", lease->role}, {"Task", lease->task},
		{"Runtime", lease->runtime}, {"Model", model},	    {"Run", lease->run},
	};
	const char *prose = lease->message ? lease->message : message_of_run(ws, lease->run);
	struct buf message = {ws->arena};

	if (prose)
		add_prose(ws, &message, scrub_private(&scrubber, prose));
	else
		add_line(&message, scrub_private(&scrubber, str_or(lease->title, "")));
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

typedef VEC(strv) trailer_sets;

/* Those of each attributed commit, the newest first. */
static bool read_trailers(const struct workspace *ws, const struct repo *repo, const char *from,
			  const char *to, trailer_sets *sets, struct err *e)
{
	struct arena *a = ws->arena;
	commit_body_list commits;

	*sets = (trailer_sets){0};
	if (!git_bodies_with(repo, ARGV("--first-parent", to, "--not", from),
			     str_format(a, "%s: ", trailer_key(ws, "Agent")), &commits, e))
		return false;
	vec_each (commit, &commits) {
		struct str rest = str_of(commit->body);
		strv trailers = {0};

		for (struct str line; str_next(&rest, '\n', &line);)
			value_map_add(a, &trailers, line);
		vec_push(a, sets, trailers);
	}
	return true;
}

bool attribution_read(const struct workspace *ws, const struct repo *repo, const char *from,
		      const char *to, struct lease *lease, struct err *e)
{
	trailer_sets sets;

	if (!read_trailers(ws, repo, from, to, &sets, e))
		return false;
	if (!sets.len)
		return true;
	lease->agent = str_or(value_map_get(sets.items, trailer_key(ws, "Agent")), lease->agent);
	lease->role = value_map_get(sets.items, trailer_key(ws, "Role"));
	lease->runtime = value_map_get(sets.items, trailer_key(ws, "Runtime"));
	lease->model = value_map_get(sets.items, trailer_key(ws, "Model"));
	lease->run = value_map_get(sets.items, trailer_key(ws, "Run"));
	vec_each (trailers, &sets)
		if (!lease->message)
			lease->message =
				message_of_run(ws, value_map_get(trailers, trailer_key(ws, "Run")));
	return true;
}

bool attribution_runs(const struct workspace *ws, const struct repo *repo, const char *from,
		      const char *to, strv *runs, struct err *e)
{
	trailer_sets sets;

	*runs = (strv){0};
	if (!read_trailers(ws, repo, from, to, &sets, e))
		return false;
	vec_each (trailers, &sets) {
		const char *run = value_map_get(trailers, trailer_key(ws, "Run"));

		if (id_is_ulid(str_of(run)))
			strv_push(ws->arena, runs, run);
	}
	return true;
}

bool attribution_tasks(const struct workspace *ws, const struct repo *repo, const char *from,
		       const char *to, strv *tasks, struct err *e)
{
	struct arena *a = ws->arena;
	strv names;

	if (!git_trailer_values(repo, from, to, trailer_key(ws, "Task"), &names, e))
		return false;
	vec_each (name, &names)
		*name = text_inert(a, str_of(*name), TEXT_ONE_LINE);
	*tasks = strv_distinct(a, &names);
	return true;
}
