#include "run/login.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/json.h"
#include "base/path.h"
#include "run/home.h"
#include "run/settings_filter.h"

enum {
	LOGIN_MAX_BYTES = 1024 * 1024,
	SETTINGS_MAX_BYTES = 256 * 1024 * 1024,
	PRIVATE_MODE = 0600,
};

static const char *setting(const struct adapter *adapter, const char *key)
{
	return doc_get(adapter_source(adapter, key), key);
}

/* Where the user keeps the file that is at `relative` in a plain HOME. */
static const char *real_path_of(const struct adapter *adapter, const char *relative)
{
	struct arena *a = adapter->doc.arena;
	const char *variable = setting(adapter, "config_dir_env");
	const char *moved = variable ? getenv(variable) : NULL;

	return moved && *moved ? path_join(a, moved, path_base(relative))
			       : path_join(a, env_home(), relative);
}

static bool copy_settings(const struct adapter *adapter, const char *home, struct err *e)
{
	strv files = doc_map(adapter_source(adapter, "provider_settings"), "provider_settings");

	for (size_t i = 0; i + 1 < files.len; i += 2) {
		auto_arena struct arena scratch = {0};
		const char *real = real_path_of(adapter, files.items[i]);
		strv keys = strv_split(&scratch, files.items[i + 1], ' ');
		struct str text;

		if (!home_holds(adapter, files.items[i], e) ||
		    !fs_read_optional(&scratch, real, SETTINGS_MAX_BYTES, &text, e))
			return false;
		if (text.ptr &&
		    (!settings_filter(&scratch, real, text, &keys, &text, e) ||
		     !home_add_settings(&scratch, path_join(&scratch, home, files.items[i]), text,
					e)))
			return false;
	}
	return true;
}

bool login_install(const struct workspace *ws, const struct adapter *adapter, const char *home,
		   struct login *login, struct err *e)
{
	struct arena *a = ws->arena;
	const char *dir = str_or(setting(adapter, "config_dir"), ".");
	const char *file = setting(adapter, "login_file");

	*login = (struct login){.ws = ws, .private_dir = -1, .watch = -1};
	if (!copy_settings(adapter, home, e))
		return false;
	if (!file)
		return true;

	const char *relative = path_join(a, dir, file);
	const char *real = real_path_of(adapter, relative);
	const char *copy = path_join(a, home, relative);
	if (!home_holds(adapter, relative, e) || !fs_mkdirs(path_dir(a, copy), e) ||
	    !fs_read_optional(a, real, LOGIN_MAX_BYTES, &login->known, e))
		return false;
	if (!login->known.ptr)
		return true;
	if (!fs_write(copy, login->known, PRIVATE_MODE, e))
		return false;

	/* Held open, so that the run cannot put a link in the folder's place. */
	login->private_dir = open(path_dir(a, copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	login->real_path = real;
	/* Without a watch, a refresh is still saved when the run ends. */
	login->watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	inotify_add_watch(login->watch, path_dir(a, copy), IN_CLOSE_WRITE | IN_MOVED_TO);
	return true;
}

/* Descriptive fields may come and go with a refresh; a token that does has been revoked. */
static bool lost_token(json_t *old, const json_t *new)
{
	const char *key;
	json_t *value;

	json_object_foreach (old, key, value)
		if (strcasestr(key, "token") && json_string_length(value) &&
		    !json_string_length(json_object_get(new, key)))
			return true;
	return false;
}

/* Rules out a half-written file and a logout: every part that held something still does. */
static bool is_refresh_of(struct str before, struct str after)
{
	json_auto_t *old = json_loadb(before.ptr, before.len, 0, NULL);
	json_auto_t *new = json_loadb(after.ptr, after.len, 0, NULL);
	const char *key;
	json_t *part;

	json_object_foreach (old, key, part) {
		const json_t *now = json_object_get(new, key);

		if ((json_object_size(part) && !json_object_size(now)) ||
		    (json_string_length(part) && !json_string_length(now)) || lost_token(part, now))
			return false;
	}
	return json_object_size(old) && json_object_size(new);
}

void login_keep(struct login *login)
{
	char events[sizeof(struct inotify_event) + NAME_MAX + 1];
	auto_arena struct arena scratch = {0};
	struct str private;
	struct str real;
	struct err e;

	if (!login->real_path)
		return;
	for (int reads = 0; reads < 1000 && read(login->watch, events, sizeof(events)) > 0;)
		reads++;

	const char *name = path_base(login->real_path);
	auto_close int fd =
		openat(login->private_dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (!fd_read_file(&scratch, fd, name, LOGIN_MAX_BYTES, &private, &e) ||
	    same_content(private, login->known) || !is_refresh_of(login->known, private) ||
	    !fs_read(&scratch, login->real_path, LOGIN_MAX_BYTES, &real, &e) ||
	    !same_content(real, login->known))
		return;
	if (fs_replace(str_or(fs_realpath(&scratch, login->real_path), login->real_path), private,
		       PRIVATE_MODE, &e))
		login->known = (struct str){str_dup(login->ws->arena, private), private.len};
	else
		report_warning(login->ws->report, "a refreshed login was not saved: %s", e.text);
}

void login_close(struct login *login)
{
	if (!login->ws)
		return;
	login_keep(login);
	fd_close(&login->watch);
	fd_close(&login->private_dir);
	*login = (struct login){0};
}
