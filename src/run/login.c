#include "run/login.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/id.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "run/credentials.h"
#include "run/home.h"
#include "run/provider_keys.h"
#include "run/settings_filter.h"

enum {
	LOGIN_MAX_BYTES = 1024 * 1024,
	SETTINGS_MAX_BYTES = 256 * 1024 * 1024,
	PRIVATE_MODE = 0600,
	WRITES = IN_CLOSE_WRITE | IN_MOVED_TO,
	REFRESH_MARGIN_S = 5 * 60, /* the CLIs refresh this long before a token expires */
	REFRESH_LONGEST_MS = 30 * 1000,
	TURN_WAIT_MS = 20 * 1000,
};

static bool copy_settings(const struct adapter *adapter, const char *home, struct secrets *secrets,
			  struct err *e)
{
	strv files = adapter_map(adapter, "provider_settings");
	strv variables = provider_variable_names(adapter);

	vec_each (name, &variables)
		credentials_add(secrets, str_or(getenv(*name), ""));
	for (size_t i = 0; i + 1 < files.len; i += 2) {
		auto_arena struct arena scratch = {0};
		const char *real = adapter_user_path(adapter, files.items[i]);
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
		credentials_in_file(secrets, text);
	}
	return true;
}

static struct login_shape shape_of(const struct adapter *adapter)
{
	return (struct login_shape){
		adapter_items(adapter, "login_keys"),
		strv_split(adapter->doc.arena, adapter_get(adapter, "login_expiry"), '.')};
}

static bool is_due(const struct login_shape *shape, struct str text)
{
	int64_t expiry = login_expiry(shape, text);

	return expiry && expiry < clock_wall_ms() / 1000 + REFRESH_MARGIN_S;
}

static bool read_users(const struct adapter *adapter, struct str *text, struct err *e)
{
	const char *relative = adapter_login_path(adapter);

	*text = (struct str){0};
	return !relative ||
	       (home_holds(adapter, relative, e) &&
		fs_read_optional(adapter->doc.arena, adapter_user_path(adapter, relative),
				 LOGIN_MAX_BYTES, text, e));
}

bool login_needs_refresh(const struct adapter *adapter)
{
	struct login_shape shape = shape_of(adapter);
	struct err unreadable;
	struct str text;

	return read_users(adapter, &text, &unreadable) && is_due(&shape, text);
}

const char *login_left_behind(const struct adapter *adapter)
{
	strv others = adapter_map(adapter, "other_logins");

	for (size_t i = 0; i + 1 < others.len; i += 2)
		if (!str_after(adapter_login_path(adapter), others.items[i]) &&
		    fs_exists(adapter_user_path(adapter, others.items[i])))
			return others.items[i + 1];
	return adapter_get(adapter, "login_advice");
}

bool login_lend(const struct adapter *adapter, const char *home, struct secrets *secrets,
		struct err *e)
{
	struct arena *a = adapter->doc.arena;
	struct str text;

	if (!read_users(adapter, &text, e))
		return false;
	credentials_in_file(secrets, text);
	return copy_settings(adapter, home, secrets, e) &&
	       (!text.ptr || fs_write(path_join(a, home, adapter_login_path(adapter)),
				      login_without_refresh(a, text), PRIVATE_MODE, e));
}

/* Bounded, because a run can cause events faster than they are read. */
static void drain(int watch)
{
	char events[sizeof(struct inotify_event) + NAME_MAX + 1];

	for (int reads = 0; reads < 1000 && read(watch, events, sizeof(events)) > 0;)
		reads++;
}

/*
 * Runs that start together on an expired login would all spend the same refresh token. So one goes
 * first, and holds a lock on the login's folder. Closing that folder wakes the others.
 */
static void await_turn(struct login *login, const char *dir)
{
	int64_t deadline = clock_steady_ms() + TURN_WAIT_MS;

	login->turn = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	inotify_add_watch(login->watch, dir, WRITES | IN_CLOSE_NOWRITE);
	for (int waits = 0; flock(login->turn, LOCK_EX | LOCK_NB) < 0; waits++) {
		struct pollfd watches[] = {{login->watch, POLLIN}, {interrupt_fd(), POLLIN}};
		int64_t left = deadline - clock_steady_ms();

		if (!waits)
			report_step(login->ws->report,
				    "waiting for another run to refresh the login");
		if (left <= 0 || poll(watches, COUNT_OF(watches), (int)left) <= 0 ||
		    watches[1].revents)
			break;
		drain(login->watch);
	}
}

void login_end_turn(struct login *login)
{
	if (!login->ws || login->turn < 0)
		return;
	/* Closing is not enough: the broker's process shares the descriptor. */
	flock(login->turn, LOCK_UN);
	fd_close(&login->turn);
	/* For the same reason, it takes another descriptor's closing to wake the others. */
	int bell = open(path_dir(&login->memory, login->real_path), O_RDONLY | O_CLOEXEC);
	fd_close(&bell);
}

static void agree_on(struct login *login, struct str text)
{
	arena_free(&login->memory);
	login->agreed = (struct str){str_dup(&login->memory, text), text.len};
	if (!is_due(&login->shape, text))
		login_end_turn(login);
}

bool login_install(const struct workspace *ws, const struct adapter *adapter, const char *home,
		   struct vault *vault, struct login *login, struct err *e)
{
	struct arena *a = ws->arena;
	const char *relative = adapter_login_path(adapter);
	struct str text;

	*login = (struct login){ws,	     vault,	shape_of(adapter), .private_dir = -1,
				.watch = -1, .turn = -1};
	if (!copy_settings(adapter, home, &vault->secrets, e))
		return false;
	if (!relative)
		return true;

	const char *real = fs_realpath(a, adapter_user_path(adapter, relative));
	const char *copy = path_join(a, home, relative);
	if (!home_holds(adapter, relative, e) || !fs_mkdirs(path_dir(a, copy), e))
		return false;
	if (!real)
		return true;

	login->watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	if (login->watch < 0)
		report_warning(ws->report,
			       "cannot watch the login, so a refresh is saved only when the run "
			       "ends; raise fs.inotify.max_user_instances");
	login->real_path = real;
	login->name = path_base(copy);
	if (!fs_read(a, real, LOGIN_MAX_BYTES, &text, e))
		return false;
	if (is_due(&login->shape, text))
		await_turn(login, path_dir(a, real));
	/* Read again once it is watched, so that no change falls between the two. */
	inotify_add_watch(login->watch, path_dir(a, real), WRITES);
	if (!fs_read(a, real, LOGIN_MAX_BYTES, &text, e) || !fs_write(copy, text, PRIVATE_MODE, e))
		return false;
	agree_on(login, text);
	credentials_in_file(&vault->secrets, text);

	/* Held open, so that the run cannot put a link in the folder's place. */
	login->private_dir = open(path_dir(a, copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	inotify_add_watch(login->watch, path_dir(a, copy), WRITES);
	return true;
}

/* Whoever had the lock before may have replaced the file, and then it guards nothing. */
static int open_locked(const char *path)
{
	for (;;) {
		int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		struct stat held;

		if (fd < 0 || flock(fd, LOCK_EX) < 0 || fstat(fd, &held) < 0 || held.st_nlink)
			return fd;
		close(fd);
	}
}

/* The folder is the run's, so no name in it is followed. */
static bool replace_copy(struct arena *a, const struct login *login, struct str text)
{
	const char *aside = str_format(a, ".%s", id_ulid(a));
	int dir = login->private_dir;
	auto_close int fd =
		openat(dir, aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);

	if (fd >= 0 && fd_write_all(fd, text) && renameat(dir, aside, dir, login->name) == 0)
		return true;
	unlinkat(dir, aside, 0);
	return false;
}

/* Empty if the run has made it unreadable. */
static struct str learn_copy(struct arena *a, const struct login *login)
{
	auto_close int fd = openat(login->private_dir, login->name,
				   O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct err unreadable;
	struct str text;

	if (!fd_read_file(a, fd, login->name, LOGIN_MAX_BYTES, &text, &unreadable))
		return (struct str){0};
	credentials_in_file(&login->vault->secrets, text);
	return text;
}

bool login_secrets(const struct login *login, struct secrets **secrets, struct err *e)
{
	auto_arena struct arena scratch = {0};

	if (login->real_path)
		learn_copy(&scratch, login);
	*secrets = &login->vault->secrets;
	return vault_load(login->vault, e);
}

void login_catch_up(struct login *login)
{
	if (login->watch >= 0 && poll(&(struct pollfd){login->watch, POLLIN}, 1, 0) > 0)
		login_keep(login);
}

void login_keep(struct login *login)
{
	auto_arena struct arena scratch = {0};
	struct login_versions versions = {login->agreed};
	struct str next;
	struct err e;

	if (!login->agreed.ptr)
		return;
	drain(login->watch);

	/* The lock makes a fixed name safe, so what a killed writer left there can be found. */
	const char *aside = str_format(&scratch, "%s.dacli-tmp", login->real_path);
	auto_close int user = open_locked(login->real_path);
	unlink(aside);
	bool readable =
		fd_read_file(&scratch, user, login->real_path, LOGIN_MAX_BYTES, &versions.user, &e);
	versions.run = learn_copy(&scratch, login);
	if (readable)
		credentials_in_file(&login->vault->secrets, versions.user);
	if (!vault_save(login->vault, &e))
		report_warning(login->ws->report, "%s", e.text);
	if (!readable)
		return;

	versions.just_pulled =
		login->pulled_ms && clock_steady_ms() - login->pulled_ms < REFRESH_LONGEST_MS;

	enum login_move move = login_reconcile(&scratch, &login->shape, &versions, &next);
	if (move == LOGIN_TO_RUN && replace_copy(&scratch, login, next)) {
		login->pulled_ms = clock_steady_ms();
		agree_on(login, next);
	} else if (move == LOGIN_TO_USER &&
		   fs_replace_via(aside, login->real_path, next, PRIVATE_MODE, &e)) {
		agree_on(login, next);
	} else if (move == LOGIN_TO_USER) {
		report_warning(login->ws->report, "a refreshed login was not saved: %s", e.text);
	}
}

void login_close(struct login *login)
{
	if (!login->ws)
		return;
	login_keep(login);
	login_end_turn(login);
	fd_close(&login->watch);
	fd_close(&login->private_dir);
	arena_free(&login->memory);
	*login = (struct login){0};
}
