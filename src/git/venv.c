#include "git/venv.h"

#include "base/fs.h"
#include "base/path.h"

enum {
	SCRIPT_MAX_BYTES = 64 * 1024
};

/* Only as a whole path: .venv is not the start of .venv2. */
static struct str redirected(struct arena *a, const char *text, const char *from, const char *to)
{
	struct buf changed = {a};

	for (const char *at; (at = strstr(text, from)); text = at + strlen(from))
		buf_printf(&changed, "%.*s%s", (int)(at - text), text,
			   strchr("/\"' \n", at[strlen(from)]) ? to : from);
	buf_puts(&changed, text);
	return buf_str(&changed);
}

bool venv_redirect_script(const char *original, const char *copy, const struct stat *st,
			  struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct str script;

	if (!strstr(original, "/bin/") || st->st_size > SCRIPT_MAX_BYTES)
		return true;

	const char *bin = path_dir(&scratch, original);
	const char *from = path_dir(&scratch, bin);
	const char *to = path_dir(&scratch, path_dir(&scratch, copy));
	if (!str_ends(bin, "/bin") || !fs_is_file(path_join(&scratch, from, "pyvenv.cfg")))
		return true;
	if (!fs_read(&scratch, copy, SCRIPT_MAX_BYTES, &script, e))
		return false;
	if (strlen(script.ptr) < script.len || !strstr(script.ptr, from))
		return true;

	/* In place, since the mirror knows a copy by its inode. It may be read-only. */
	return (chmod(copy, st->st_mode | S_IWUSR) == 0 ||
		err_errno(e, "cannot change %s", copy)) &&
	       fs_write(copy, redirected(&scratch, script.ptr, from, to), st->st_mode, e);
}
