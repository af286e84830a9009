#include "land/authors.h"

#include "run/attribution.h"
#include "store/config.h"

/* The last line with that key, wherever it is: a squash indents trailers, or puts text after them.
 */
static const char *trailer_in(struct arena *a, const char *body, const char *key)
{
	struct str rest = str_of(body);
	struct str value = {0};

	for (struct str line; str_next(&rest, '\n', &line);) {
		line = str_trim(line);
		if (str_starts(line, key))
			value = str_trim(str_slice(line, strlen(key), line.len));
	}
	return value.len ? str_dup(a, value) : NULL;
}

/* From "<id> (<role>)". */
static const char *role_in(struct arena *a, const char *name)
{
	const char *open = strstr(name, " (");

	return open && str_ends(open, ")") ? str_dup(a, (struct str){open + 2, strlen(open) - 3})
					   : NULL;
}

bool authors_read(const struct workspace *ws, const struct repo *repo, const char *const *revisions,
		  struct str input, authored_list *commits, struct err *e)
{
	enum {
		COMMIT,
		NAME,
		EMAIL,
		SUBJECT,
		BODY,
		FIELD_COUNT
	};
	struct arena *a = ws->arena;
	const char *domain = str_format(a, "@%s", config_text(ws, CONFIG_ATTRIBUTION_DOMAIN));
	const char *agent_key = str_format(a, "%s:", trailer_key(ws, "Agent"));
	const char *role_key = str_format(a, "%s:", trailer_key(ws, "Role"));
	const char *run_key = str_format(a, "%s:", trailer_key(ws, "Run"));
	strv args = {0};
	strv fields;

	*commits = (authored_list){0};
	strv_extend(a, &args,
		    ARGV("rev-list", "--no-commit-header", "--encoding=UTF-8",
			 "--format=%H%x00%aN%x00%aE%x00%s%x00%b%x00"));
	strv_extend(a, &args, revisions);
	if (!git_fields(repo, &(struct git_call){args.items, .input = input}, &fields, e))
		return false;
	for (size_t i = 0; i + FIELD_COUNT <= fields.len; i += FIELD_COUNT) {
		const char **row = fields.items + i;
		const char *agent = trailer_in(a, row[BODY], agent_key);
		const char *role = agent ? trailer_in(a, row[BODY], role_key) : NULL;

		/* The domain may be one that people use too. */
		if (str_after(row[EMAIL], "a-") && str_ends(row[EMAIL], domain)) {
			const char *author = str_dup(
				a, (struct str){row[EMAIL], strlen(row[EMAIL]) - strlen(domain)});

			role = role && str_equal(author, agent) ? role : role_in(a, row[NAME]);
			agent = author;
		}
		vec_push(a, commits,
			 {row[COMMIT] + (row[COMMIT][0] == '\n'), row[SUBJECT],
			  str_or(agent, row[NAME]), role, trailer_in(a, row[BODY], run_key),
			  agent != NULL});
	}
	return true;
}
