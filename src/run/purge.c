#include "run/purge.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/id.h"
#include "base/path.h"
#include "base/redactor.h"
#include "git/snapshot.h"

enum {
	CHUNK_BYTES = 64 * 1024,
	MARKER_RANDOM_LENGTH = 8,
};

struct purge {
	const struct checkout *checkout;
	const struct secrets *secrets;
	const char
		*marker; /* for names. Random, so that no link can be waiting under the new one */
};

static void write_copy(void *file, struct str bytes)
{
	fwrite(bytes.ptr, 1, bytes.len, file);
}

/* Counts the secrets in a file, and writes it without them to `copy`, which may be NULL. */
static bool read_through(const struct purge *p, const char *path, FILE *copy, size_t *found,
			 struct err *e)
{
	auto_arena struct arena scratch = {0};
	auto_close int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct redactor r = {{&scratch}, p->secrets, copy ? write_copy : NULL, copy, MATCH_WHOLE};
	char chunk[CHUNK_BYTES];
	ssize_t got = -1;

	while (fd >= 0 && (got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0)
		redactor_add(&r, (struct str){chunk, (size_t)got});
	if (got < 0)
		return err_errno(e, "cannot search a file of the agent's for secrets");
	redactor_end(&r);
	*found = r.found;
	return true;
}

static bool holds_secret(const struct purge *p, const char *text)
{
	struct str found;

	return secrets_find(p->secrets, MATCH_WHOLE, str_of(text), &found);
}

static const char *without_secrets(struct arena *a, const struct purge *p, const char *text)
{
	return secrets_replace(a, p->secrets, MATCH_WHOLE, str_of(text), p->marker).ptr;
}

/* Leaves st->st_mode 0 for what is gone, or lies behind a link, which may lead anywhere. */
static void look_at(struct arena *a, const struct purge *p, const char *relative, struct stat *st)
{
	const char *path = path_join(a, fs_realpath(a, p->checkout->tree), relative);
	const char *dir = path_dir(a, path);

	if (!str_equal(fs_realpath(a, dir), dir) || lstat(path, st) < 0)
		*st = (struct stat){0};
}

static bool search(struct arena *a, const struct purge *p, const char *path, mode_t mode,
		   bool *found, struct err *e)
{
	size_t count = 0;

	if (S_ISREG(mode) && !read_through(p, path, NULL, &count, e))
		return false;
	*found = count || (S_ISLNK(mode) && holds_secret(p, fs_readlink(a, path)));
	return true;
}

static bool copy_redacted(const struct purge *p, const char *path, mode_t mode, const char *to,
			  struct err *e)
{
	FILE *copy = fopen(to, "wxe");
	size_t count;

	if (!copy)
		return err_errno(e, "cannot create %s", to);

	bool copied = read_through(p, path, copy, &count, e);
	bool written = !ferror(copy) && fchmod(fileno(copy), mode & ACCESSPERMS) == 0;
	if (fclose(copy) != 0 || !written)
		return err_errno(e, "cannot write %s", to);
	return copied;
}

static bool redact_content(struct arena *a, const struct purge *p, const char *path, mode_t mode,
			   struct err *e)
{
	const char *aside = path_join(a, p->checkout->dir, "redacted");

	if (!fs_remove_tree(aside, e) || (S_ISREG(mode) && !copy_redacted(p, path, mode, aside, e)))
		return false;
	if (S_ISLNK(mode) && symlink(without_secrets(a, p, fs_readlink(a, path)), aside) < 0)
		return err_errno(e, "cannot create %s", aside);
	return rename(aside, path) == 0 || err_errno(e, "cannot put %s in its place", aside);
}

static bool redact_name(struct arena *a, const struct purge *p, const char **relative,
			struct err *e)
{
	const char *tree = p->checkout->tree;
	const char *from = path_join(a, tree, *relative);
	const char *plain = without_secrets(a, p, *relative);

	*relative = plain;
	for (int n = 2; fs_exists(path_join(a, tree, *relative)); n++)
		*relative = str_format(a, "%s.%d", plain, n);

	const char *to = path_join(a, tree, *relative);
	return fs_mkdirs(path_dir(a, to), e) &&
	       (rename(from, to) == 0 || err_errno(e, "cannot create %s", to));
}

static bool purge_path(const struct purge *p, const char *relative, strv *purged, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct arena *lasting = p->checkout->repo->arena;
	const char *path = path_join(&scratch, p->checkout->tree, relative);
	bool in_name = holds_secret(p, relative);
	bool in_content;
	struct stat st;

	look_at(&scratch, p, relative, &st);
	if (!S_ISREG(st.st_mode) && !S_ISLNK(st.st_mode))
		return true;
	if (!search(&scratch, p, path, st.st_mode, &in_content, e) ||
	    (in_content && !redact_content(&scratch, p, path, st.st_mode, e)) ||
	    (in_name && !redact_name(&scratch, p, &relative, e)))
		return false;
	if (in_name || in_content)
		strv_push(lasting, purged, str_dup(lasting, str_of(relative)));
	return true;
}

/* The usual case, which is settled without asking git what it ignores. */
static bool is_plainly_clean(const struct purge *p, const struct touched *touched)
{
	if (touched->too_much)
		return false;
	vec_each (file, &touched->files) {
		auto_arena struct arena scratch = {0};
		struct err unreadable;
		bool found;

		if (holds_secret(p, file->path) ||
		    !search(&scratch, p, file->path, file->mode, &found, &unreadable) || found)
			return false;
	}
	return true;
}

bool purge_secrets(const struct checkout *c, const struct touched *touched,
		   const struct secrets *secrets, strv *purged, struct err *e)
{
	struct arena *a = c->repo->arena;
	struct purge p = {c, secrets};
	strv paths;

	if (is_plainly_clean(&p, touched))
		return true;
	if (!checkout_unsaved(c, &paths, e))
		return false;
	p.marker = str_format(a, "redacted-%s", id_random(a, MARKER_RANDOM_LENGTH));
	vec_each (path, &paths)
		if (!purge_path(&p, *path, purged, e))
			return false;
	return true;
}
