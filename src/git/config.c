#include "git/config.h"

#include "base/env.h"
#include "base/path.h"

bool git_setting(const struct repo *repo, const char *key, const char **value, struct err *e)
{
	return git_line(repo, &(struct git_call){ARGV("config", "--get", key), .may_say_no = true},
			value, e);
}

bool git_settings(const struct repo *repo, git_setting_list *settings, struct err *e)
{
	const struct git_call call = {ARGV("config", "-z", "--list", "--show-origin")};
	struct arena *a = repo->arena;
	strv fields;

	*settings = (git_setting_list){0};
	if (!git_fields(repo, &call, &fields, e))
		return false;
	for (size_t i = 0; i + 1 < fields.len; i += 2) {
		const char *file = str_after(fields.items[i], "file:");
		const char *entry = fields.items[i + 1]; /* the key, a line break, the value */
		const char *value = str_after(strchr(entry, '\n'), "\n");

		if (file && value)
			vec_push(a, settings,
				 {file, str_dup(a, (struct str){entry, strcspn(entry, "\n")}),
				  value});
	}
	return true;
}

bool git_user_file(const struct repo *repo, const char *key, const char *name, const char **path,
		   struct err *e)
{
	const struct git_call call = {ARGV("config", "--type=path", key), .may_say_no = true};
	const char *xdg = getenv("XDG_CONFIG_HOME");
	struct arena *a = repo->arena;

	if (!git_line(repo, &call, path, e))
		return false;
	if (!*path)
		*path = xdg && *xdg ? str_format(a, "%s/git/%s", xdg, name)
				    : str_format(a, "%s/.config/git/%s", env_home(), name);
	if (**path != '/')
		*path = path_join(a, repo->root, *path);
	return true;
}

const char *git_quoted(struct arena *a, const char *text)
{
	struct buf quoted = {a};

	buf_putc(&quoted, '"');
	for (; *text; text++) {
		if (strchr("\"\\\n", *text))
			buf_putc(&quoted, '\\');
		buf_add(&quoted, *text == '\n' ? str_of("n") : (struct str){text, 1});
	}
	buf_putc(&quoted, '"');
	return buf_text(&quoted);
}
